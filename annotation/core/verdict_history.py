"""Which of a pair's verdicts count, after its undos."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from django.db.models import QuerySet

from annotation.models import Verdict


def _replay(verdicts: Iterable[Verdict]) -> Iterator[tuple[Verdict, list[Verdict]]]:
    """Each of the team's rows, oldest first, with the verdicts in force on its pair just after it."""
    by_pair: dict[int, list[Verdict]] = defaultdict(list)
    for row in verdicts:
        before = by_pair[row.pair_id]
        by_pair[row.pair_id] = before[:-1] if row.is_undo else [*before, row]
        yield row, by_pair[row.pair_id]


def verdicts_in_force(pairs: Collection[int] | QuerySet) -> dict[int, list[Verdict]]:
    """By pair, those that have not been undone, the one that counts last."""
    rows = Verdict.objects.filter(pair__in=pairs).of_the_team()
    return defaultdict(list, {row.pair_id: in_force for row, in_force in _replay(rows)})


def restated(verdicts: Iterable[Verdict]) -> dict[int, Verdict]:
    """By an undo's id, the earlier verdict that it repeats, and which is still its own author's."""
    return {row.pk: in_force[-1] for row, in_force in _replay(verdicts) if row.is_undo and in_force}
