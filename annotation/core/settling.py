"""A pair's state follows from its votes and verdicts. Callers hold the project's lock."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import QuerySet, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.labels import UNSURE
from annotation.models import (
    DISPUTED,
    Annotator,
    Assignment,
    Audit,
    Pair,
    SettledBy,
    Sighting,
    Verdict,
    VerdictKind,
    Vote,
    VoteStatus,
)
from common.prepared import prepared
from common.transactions import batches


def write_summary(votes: Iterable[tuple[int, str]]) -> str:
    return " ".join(f"{annotator_id}:{label}" for annotator_id, label in sorted(votes))


def read_summary(ballot: str) -> list[tuple[int, str]]:
    return [
        (int(annotator_id), label) for annotator_id, label in (vote.split(":") for vote in ballot.split())
    ]


def outcome_of(labels: Iterable[str]) -> str:
    distinct = set(labels)
    return distinct.pop() if len(distinct) == 1 and UNSURE not in distinct else DISPUTED


def settle(pair: Pair, votes: list[tuple[int, str]] | None = None) -> None:
    """A caller who has the votes that count, as annotator and label, saves a query by giving them."""
    if pair.votes_needed == 0:
        take_as_imported([pair.pk])
        pair.refresh_from_db()
        return
    if votes is None:
        votes = _counted_votes(pair.pk).rows()
    if len(votes) >= pair.votes_needed:
        _complete(pair, votes)
    elif pair.completed_at is not None:
        reopen_all(pair.project_id, [pair.pk])
        pair.refresh_from_db()


def settle_all(pair_ids: list[int]) -> None:
    """As `settle`, in a few queries, for a batch of pairs that have each gained or changed a vote."""
    pairs = Pair.objects.filter(pk__in=pair_ids)
    for pair in pairs.filter(verdicts__isnull=False).distinct():
        settle(pair)
    votes, by_ballot = defaultdict(list), defaultdict(list)
    slots = Assignment.objects.voted().filter(pair__in=pair_ids)
    for pair_id, annotator_id, label in slots.values_list("pair", "annotator", "vote__label"):
        votes[pair_id].append((annotator_id, label))
    for pair_id, needed in pairs.filter(verdicts=None).values_list("pk", "votes_needed"):
        if len(votes[pair_id]) >= needed:
            by_ballot[write_summary(votes[pair_id])].append(pair_id)
    for ballot, ids in by_ballot.items():
        outcome = outcome_of(label for _annotator, label in read_summary(ballot))
        Pair.objects.filter(pk__in=ids).update(
            completed_at=Coalesce("completed_at", Value(timezone.now())),
            ballot=ballot,
            outcome=outcome,
            settled_by="" if outcome == DISPUTED else SettledBy.VOTES,
        )


def take_as_imported(pair_ids: Iterable[int]) -> None:
    """These need no vote of the team's. Its verdict settles each, or else gold, or else imported votes."""
    now = timezone.now()
    for batch in batches(pair_ids):
        settled = dict.fromkeys(batch, (DISPUTED, ""))
        settled |= {
            pair_id: (
                outcome := outcome_of(given.values()),
                "" if outcome == DISPUTED else SettledBy.IMPORTED,
            )
            for pair_id, given in imported_votes(Vote.objects.filter(pair__in=batch)).items()
        }
        verdicts = Verdict.objects.filter(pair__in=batch).order_by("pk").values_list("pair", "label", "kind")
        latest = {(kind != VerdictKind.IMPORTED, pair_id): (label, kind) for pair_id, label, kind in verdicts}
        settled |= {
            pair_id: verdict for (_is_teams, pair_id), verdict in sorted(latest.items()) if verdict[0]
        }
        alike = defaultdict(list)
        for pair_id, result in settled.items():
            alike[result].append(pair_id)
        for (outcome, settled_by), ids in alike.items():
            Pair.objects.filter(pk__in=ids).update(
                votes_needed=0,
                free_slots=0,
                completed_at=Coalesce("completed_at", Value(now)),
                outcome=outcome,
                settled_by=settled_by,
            )


def imported_votes(votes: QuerySet) -> dict[int, dict[int, str]]:
    """By pair, each author's label. A later import's takes the place of an earlier one's."""
    by_pair: dict[int, dict[int, str]] = defaultdict(dict)
    imported = votes.filter(standing=VoteStatus.IMPORTED).order_by("pk")
    for pair_id, author_id, label in imported.values_list("pair", "author", "label").iterator():
        by_pair[pair_id][author_id] = label
    return by_pair


def _complete(pair: Pair, votes: list[tuple[int, str]]) -> None:
    verdict = _teams_verdicts(pair.pk).first()
    pair.completed_at = pair.completed_at or timezone.now()
    pair.ballot = write_summary(votes)
    if verdict is not None and verdict.label:
        pair.outcome, pair.settled_by = verdict.label, verdict.kind
    else:
        pair.outcome = outcome_of(label for _annotator, label in votes)
        pair.settled_by = "" if pair.outcome == DISPUTED else SettledBy.VOTES.value
    _stored(pair.pk).update(
        completed_at=pair.completed_at, outcome=pair.outcome, settled_by=pair.settled_by, ballot=pair.ballot
    )


@prepared
def _counted_votes(pair_id: int) -> QuerySet[Assignment, tuple]:
    return Assignment.objects.voted().filter(pair=pair_id).values_list("annotator", "vote__label")


@prepared
def _teams_verdicts(pair_id: int) -> QuerySet[Verdict]:
    return Verdict.objects.filter(pair=pair_id).exclude(kind=VerdictKind.IMPORTED).order_by("-pk")


@prepared
def _stored(pair_id: int) -> QuerySet[Pair]:
    return Pair.with_retired.filter(pk=pair_id)


def reopen_all(project_id: int, pair_ids: list[int]) -> None:
    """The time of completion is about to go, so note who has fetched results or drawn an audit since."""
    pairs = Pair.with_retired.complete().filter(pk__in=pair_ids)
    annotators = Annotator.objects.filter(project=project_id).exclude(results_seen_at=None)
    readers = list(annotators.values_list("pk", "results_seen_at"))
    sightings = [
        Sighting(pair_id=pair_id, annotator_id=reader)
        for pair_id, completed_at in pairs.values_list("pk", "completed_at")
        for reader, seen_at in readers
        if seen_at and completed_at and seen_at >= completed_at
    ]
    Sighting.objects.bulk_create(sightings, ignore_conflicts=True)
    for audit in Audit.objects.filter(project=project_id, drawn_at__isnull=False):
        audit.reopened.add(*pairs.filter(completed_at__lte=audit.drawn_at).values_list("pk", flat=True))
    pairs.update(completed_at=None, outcome="", settled_by="", ballot="")
