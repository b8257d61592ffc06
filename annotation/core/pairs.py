"""Adding pairs, moving them in the queue and taking them out. Call these with the project's lock held."""

from collections.abc import Collection, Mapping, Sequence

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.core.exposure import note_given_away
from annotation.core.pair_ids import Ends, give_ids, ids_of
from annotation.core.rule import Rule
from annotation.core.settling import settle
from annotation.models import Assignment, Pair, PairQuerySet, Verdict, Vote
from common.columns import as_subquery
from common.errors import InputError, Refused
from common.transactions import batches, upsert
from corpora.models import Project, Segment
from corpora.projects import lock_project

# A pair's place in the queue, and what the ranking says of it.
_PLACE = ("position", "serial", "selection", "method", "score", "rank")


def add_pairs(project: Project, pairs: Collection[Pair], votes_needed: int | None = None) -> dict[Ends, int]:
    """Stores those that are not pairs yet, and gives the id of each, unless one of its segments has gone."""
    lock_project(project.pk)
    rule, ids = Rule.of(project), ids_of([pair.ends for pair in pairs], Pair.with_retired.all())
    # One that was shelved comes back with its past.
    retired = Pair.with_retired.filter(pk__in=as_subquery(list(ids.values())), retired=True)
    shelved = {ends: ids.pop(ends) for ends in retired.values_list("a", "b")}
    for batch in batches({pair.ends: pair for pair in pairs if pair.ends not in ids}.values()):
        segments = Segment.objects.current().filter(pk__in={end for pair in batch for end in pair.ends})
        current = set(segments.values_list("pk", flat=True))
        new = [pair for pair in batch if current.issuperset(pair.ends)]
        give_ids(new)
        for pair in new:
            pair.votes_needed = pair.free_slots = votes_needed or rule.for_pair(*pair.ends)
            ids[pair.ends] = pair.pk = shelved.get(pair.ends, pair.pk)
        upsert(new, [*_PLACE, "retired", "origin", "votes_needed", "free_slots"])
        new_ids = [pair.pk for pair in new]
        note_given_away(project.pk, new_ids)
        settle(project.pk, new_ids)
    return ids


def check_room(project: Project, more: int) -> None:
    if project.pairs.count() + more > settings.MAX_QUEUE_PAIRS:
        message = _("The queue would hold more than %s pairs, the limit set by MONALIGN_MAX_QUEUE_PAIRS.")
        raise Refused(message % f"{settings.MAX_QUEUE_PAIRS:,}", "queue_too_long")


def pair_in(project: Project, pair_id: int) -> Pair:
    pair = Pair.with_retired.filter(project=project, pk=pair_id).first()
    if pair is None:
        raise InputError(_("This project has no such pair. A lead may have deleted its document."))
    return pair


def require_not_retired(pair: Pair) -> None:
    if pair.retired:
        raise Refused(
            _("A lead has resegmented one of these passages, so the pair has retired."), "pair_retired"
        )


def reorder(pairs: Sequence[Pair]) -> None:
    """Saves the new places of these stored pairs."""
    upsert(pairs, _PLACE)


def bring_forward(pair_ids: Collection[int]) -> None:
    """As pairs that someone has begun, they come before the rest and are never withdrawn."""
    Pair.objects.filter(pk__in=pair_ids).update(begun=True)


def ask_for_votes(project_id: int, numbers: Mapping[int, int]) -> None:
    """By pair. One that needs no vote is settled by its verdict, its gold or its imported votes."""
    settle(project_id, numbers, numbers)


def withdraw(pairs: PairQuerySet) -> int:
    """Takes those out that only a ranking wanted and nobody was shown, and says how many."""
    return pairs.withdrawable().only("pk").delete()[1].get(Pair._meta.label, 0)


def retire(project_id: int, pairs: PairQuerySet) -> None:
    """For pairs whose segment retires. One that someone has held stays, as a vote may still be on its way."""
    pairs.filter(begun=False, votes=None, verdicts=None).only("pk").delete()
    pair_ids = list(pairs.values_list("pk", flat=True))
    pairs.update(retired=True)
    settle(project_id, pair_ids)


def shelve(pair_ids: Collection[int]) -> None:
    """Retires pairs that nobody has begun, until they are added again. Settle them afterwards."""
    Pair.objects.filter(pk__in=pair_ids).update(retired=True)


def delete_with_judgments(pairs: PairQuerySet) -> None:
    """Only for a deletion whose loss the lead has confirmed."""
    for model in (Assignment, Vote, Verdict):
        model.objects.filter(pair__in=pairs).only("pk").delete()
    pairs.only("pk").delete()


def adopt(project: Project, pair_ids: Collection[int]) -> None:
    """For pairs from a project file. Their server's clock may have been ahead, which would hide results."""
    now = timezone.now()
    Pair.with_retired.filter(pk__in=pair_ids, completed_at__gt=now).update(completed_at=now)
    project.annotators.filter(results_seen_at__gt=now).update(results_seen_at=now)
    settle(project.pk, pair_ids)
