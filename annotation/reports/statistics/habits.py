"""How each annotator judges: how fast, how readily they accept, and how often alone in their view."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Avg, Count

from annotation.candidates.pace import LONGEST_JUDGMENT_MS
from annotation.labels import POSITIVE, UNSURE, read_summary
from annotation.models import Annotator, PairQuerySet, Vote
from annotation.models.pairs import voted_on_by
from corpora.models import Project


@dataclass(frozen=True)
class Habits:
    id: int
    name: str
    # The mean over all their timed votes, breaks left out.
    seconds: float | None
    # The rest is of their votes on the results. A share is None where there is no vote to take it of.
    votes: int
    positive: float | None
    unsure: float | None
    # People get different pairs, so this is the fair comparison: the others' share on the same ones.
    others_positive: float | None
    # The share of the others' votes on those pairs that have the same label.
    same_label: float | None


def habits_of(project: Project, results: PairQuerySet, only: Annotator | None = None) -> list[Habits]:
    people = project.annotators.filter(pk=only.pk) if only else project.annotators.all()
    timed = Vote.objects.filter(author__in=people, duration_ms__lte=LONGEST_JUDGMENT_MS)
    pace = dict(timed.values_list("author").annotate(Avg("duration_ms")))
    tallies = _tally(results.filter(voted_on_by(only.pk)) if only else results)
    return [
        _habits(pk, name, pace.get(pk), tallies[pk])
        for pk, name in people.order_by("name").values_list("pk", "name")
        if pk in pace or pk in tallies
    ]


def _tally(results: PairQuerySet) -> dict[int, Counter[str]]:
    tallies: dict[int, Counter[str]] = defaultdict(Counter)
    for summary, count in results.values_list("ballot").annotate(Count("pk")):
        votes = read_summary(summary)
        for author, label in votes:
            others = [theirs for other, theirs in votes if other != author]
            tallies[author].update(
                votes=count,
                positive=count * (label in POSITIVE),
                unsure=count * (label == UNSURE),
                others=count * len(others),
                others_positive=count * sum(theirs in POSITIVE for theirs in others),
                same=count * others.count(label),
            )
    return tallies


def _habits(pk: int, name: str, milliseconds: float | None, tally: Counter[str]) -> Habits:
    def share(part: str, whole: str) -> float | None:
        return tally[part] / tally[whole] if tally[whole] else None

    return Habits(
        id=pk,
        name=name,
        seconds=None if milliseconds is None else milliseconds / 1000,
        votes=tally["votes"],
        positive=share("positive", "votes"),
        unsure=share("unsure", "votes"),
        others_positive=share("others_positive", "others"),
        same_label=share("same", "others"),
    )
