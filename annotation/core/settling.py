"""A pair's state follows from its slots, verdicts, imports and objections, and only `settle` writes it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet, Value
from django.db.models.functions import Coalesce
from django.dispatch import Signal
from django.utils import timezone

from annotation.core.exposure import keep_exposure
from annotation.core.slots import apply_submissions
from annotation.core.verdict_history import verdicts_in_force
from annotation.labels import DISPUTED, POSITIVE, outcome_of, write_summary
from annotation.models import Assignment, Objection, Pair, SettledBy, Verdict, VerdictKind, Vote
from common.transactions import batches

# Sent with `project_id` and `pairs`, a queryset of complete pairs, just before they reopen.
reopening = Signal()
# Sent with `project_id` and `pair_ids`, of pairs that are or were complete and may have another outcome now.
results_changed = Signal()
_EVER_DECIDED = Exists(Verdict.objects.filter(pair=OuterRef("pk")))
_OBJECTED = Exists(Objection.objects.filter(pair=OuterRef("pk"), disputes=True))


class _State(NamedTuple):
    """Columns of a pair."""

    votes_needed: int
    free_slots: int
    begun: bool
    retired: bool
    outcome: str
    settled_by: str
    ballot: str  # The vote summary.


def settle(project_id: int, pair_ids: Iterable[int], votes_needed: Mapping[int, int] | None = None) -> None:
    """Brings these pairs up to date. Call with the project's lock held.

    `votes_needed` gives some of them a new number, though never fewer than they have votes.
    """
    for batch in batches(pair_ids):
        with_room = _write_states(project_id, batch, votes_needed or {})
        if apply_submissions(project_id, with_room):
            _write_states(project_id, with_room, {})


def _write_states(project_id: int, pair_ids: list[int], votes_needed: Mapping[int, int]) -> list[int]:
    """Gives the ids of those that have a slot free."""
    facts = _Facts(pair_ids, votes_needed)
    states = {pk: facts.state_of(pk) for pk in facts.stored}
    if facts.spare_reservations:
        Assignment.objects.filter(pk__in=facts.spare_reservations).delete()
    changes = defaultdict(list)
    for pk, state in states.items() - facts.stored.items():
        changes[state].append(pk)
    for state, ids in changes.items():
        _write(project_id, ids, state, was_complete=any(facts.stored[pk].outcome for pk in ids))
    if results := [pk for pk, state in states.items() if state.outcome or facts.stored[pk].outcome]:
        results_changed.send(Pair, project_id=project_id, pair_ids=results)
    return [pk for pk, state in states.items() if state.free_slots]


def _write(project_id: int, pair_ids: list[int], state: _State, *, was_complete: bool) -> None:
    pairs = Pair.with_retired.filter(pk__in=pair_ids)
    if was_complete and not state.outcome:
        keep_exposure(project_id, pairs.complete())
        reopening.send(Pair, project_id=project_id, pairs=pairs.complete())
    completed_at = Coalesce("completed_at", Value(timezone.now())) if state.outcome else None
    pairs.update(completed_at=completed_at, **state._asdict())


class _Facts:
    """All that is recorded of some pairs. Verdicts and imports are read only where they can matter."""

    def __init__(self, pair_ids: list[int], votes_needed: Mapping[int, int]) -> None:
        self.stored: dict[int, _State] = {}
        self.spare_reservations: list[int] = []
        self._ever_decided: set[int] = set()
        self._objected: set[int] = set()
        self._wanted, self._votes, self._reservations = votes_needed, defaultdict(list), defaultdict(list)
        slots = ("assignments", "assignments__annotator", "assignments__vote__label")
        rows = Pair.with_retired.filter(pk__in=pair_ids).values_list(
            "pk", _EVER_DECIDED, _OBJECTED, *slots, *_State._fields
        )
        for pk, ever_decided, objected, slot_id, annotator_id, label, *columns in rows:
            self.stored[pk] = _State(*columns)
            if ever_decided:
                self._ever_decided.add(pk)
            if objected:
                self._objected.add(pk)
            if label:
                self._votes[pk].append((annotator_id, label))
            elif slot_id:
                self._reservations[pk].append(slot_id)

    @cached_property
    def _verdicts(self) -> dict[tuple[int, bool], tuple[str, str]]:
        """The latest label and kind, by pair and by whether it is imported gold."""
        rows = (
            Verdict.objects.filter(pair__in=self.stored).order_by("pk").values_list("pair", "label", "kind")
        )
        latest = {(pk, kind == VerdictKind.IMPORTED): (label, kind) for pk, label, kind in rows}
        return {key: verdict for key, verdict in latest.items() if verdict[0]}

    @cached_property
    def _imported(self) -> dict[int, dict[int, str]]:
        return Vote.objects.filter(pair__in=self.stored).imported_labels()

    def state_of(self, pk: int) -> _State:
        before = self.stored[pk]
        votes, reservations = self._votes[pk], sorted(self._reservations[pk])
        needed = max(self._wanted.get(pk, before.votes_needed), min(len(votes), before.votes_needed))
        # While a verdict stands, the votes that the pair has lost are not asked for again.
        missing = 0 if self._team_verdict(pk) else needed - len(votes)
        room = 0 if before.retired else missing
        self.spare_reservations += reservations[room:]
        state = before._replace(
            votes_needed=needed,
            free_slots=room - len(reservations[:room]),
            begun=before.begun or bool(votes or reservations),
        )
        if missing > 0:
            return state._replace(outcome="", settled_by="", ballot="")
        outcome, settled_by = self._result(pk)
        if pk in self._objected and outcome in POSITIVE and standing_objections(pk).exists():
            outcome, settled_by = DISPUTED, ""
        return state._replace(outcome=outcome, settled_by=settled_by, ballot=write_summary(votes))

    def _team_verdict(self, pk: int) -> tuple[str, str] | None:
        return self._verdicts.get((pk, False)) if pk in self._ever_decided else None

    def _result(self, pk: int) -> tuple[str, str]:
        """The team's verdict, or else its votes. Only where it was not asked: gold, or imported votes."""
        if verdict := self._team_verdict(pk):
            return verdict
        if votes := self._votes[pk]:
            return _by_votes([label for _annotator, label in votes], SettledBy.VOTES)
        return self._verdicts.get((pk, True)) or _by_votes(self._imported[pk].values(), SettledBy.IMPORTED)


def standing_objections(pair_id: int) -> QuerySet[Objection]:
    """Those that dispute this pair, as they were made after the verdict that counts."""
    objections = Objection.objects.filter(pair=pair_id, disputes=True)
    verdict = next(reversed(verdicts_in_force([pair_id])[pair_id]), None)
    return (
        objections.filter(answer__created_at__gt=verdict.created_at)
        if verdict and verdict.label
        else objections
    )


def _by_votes(labels: Iterable[str], settled_by: str) -> tuple[str, str]:
    outcome = outcome_of(labels)
    return outcome, "" if outcome == DISPUTED else settled_by
