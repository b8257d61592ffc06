"""A pair's state follows from its slots, verdicts and imported votes, and only `settle` writes it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from django.db.models import Value
from django.db.models.functions import Coalesce
from django.dispatch import Signal
from django.utils import timezone

from annotation.core.exposure import keep_exposure
from annotation.core.slots import apply_submissions
from annotation.labels import DISPUTED, outcome_of, write_summary
from annotation.models import Assignment, Pair, SettledBy, Verdict, VerdictKind, Vote
from common.transactions import batches

# Sent with `project_id` and `pairs`, a queryset, while they still have their time of completion.
reopening = Signal()


class _State(NamedTuple):
    """Columns of a pair."""

    votes_needed: int
    free_slots: int
    begun: bool
    retired: bool
    outcome: str
    settled_by: str
    ballot: str  # The vote summary.


def settle(project_id: int, pair_ids: Iterable[int], votes_needed: Mapping[int, int] | None = None) -> bool:
    """Brings these pairs up to date, and says if any changed. Call with the project's lock held.

    `votes_needed` gives some of them a new number, though never fewer than they have votes.
    """
    changed = False
    for batch in batches(pair_ids):
        changed |= _write_states(project_id, batch, votes_needed or {})
        if apply_submissions(project_id, batch):
            changed |= _write_states(project_id, batch, {})
    return changed


def _write_states(project_id: int, pair_ids: list[int], votes_needed: Mapping[int, int]) -> bool:
    rows = Pair.with_retired.filter(pk__in=pair_ids).values_list("pk", *_State._fields)
    stored = {pk: _State(*columns) for pk, *columns in rows}
    wanted = {pk: votes_needed.get(pk, state.votes_needed) for pk, state in stored.items()}
    facts, changes = _Facts(wanted), defaultdict(list)
    for pk, before in stored.items():
        if (state := facts.state_of(pk, before)) != before:
            changes[state].append(pk)
    if facts.spare_reservations:
        Assignment.objects.filter(pk__in=facts.spare_reservations).delete()
    for state, ids in changes.items():
        _write(project_id, ids, state, was_complete=any(stored[pk].outcome for pk in ids))
    return bool(changes)


def _write(project_id: int, pair_ids: list[int], state: _State, *, was_complete: bool) -> None:
    pairs = Pair.with_retired.filter(pk__in=pair_ids)
    if was_complete and not state.outcome:
        keep_exposure(project_id, pairs.complete())
        reopening.send(Pair, project_id=project_id, pairs=pairs.complete())
    completed_at = Coalesce("completed_at", Value(timezone.now())) if state.outcome else None
    pairs.update(completed_at=completed_at, **state._asdict())


class _Facts:
    """All that is recorded of some pairs. `wanted` has the number of votes that each is to get."""

    def __init__(self, wanted: dict[int, int]) -> None:
        self._wanted = wanted
        self.spare_reservations: list[int] = []
        self._votes, self._reservations = defaultdict(list), defaultdict(list)
        slots = Assignment.objects.filter(pair__in=wanted).order_by("pk")
        for pk, pair_id, annotator_id, label in slots.values_list("pk", "pair", "annotator", "vote__label"):
            if label:
                self._votes[pair_id].append((annotator_id, label))
            else:
                self._reservations[pair_id].append(pk)
        self._verdicts: dict[int, tuple[str, str]] = {}
        self._gold: dict[int, tuple[str, str]] = {}
        verdicts = Verdict.objects.filter(pair__in=wanted).order_by("pk")
        for pair_id, label, kind in verdicts.values_list("pair", "label", "kind"):
            (self._gold if kind == VerdictKind.IMPORTED else self._verdicts)[pair_id] = (label, kind)
        unasked = [pk for pk, number in wanted.items() if number == 0]
        self._imported = Vote.objects.filter(pair__in=unasked).imported_labels() if unasked else {}

    def state_of(self, pk: int, before: _State) -> _State:
        votes, reservations = self._votes[pk], self._reservations[pk]
        needed = max(self._wanted[pk], min(len(votes), before.votes_needed))
        room = 0 if before.retired else needed - len(votes)
        self.spare_reservations += reservations[room:]
        state = before._replace(
            votes_needed=needed,
            free_slots=room - len(reservations[:room]),
            begun=before.begun or bool(votes or reservations),
        )
        if len(votes) < needed:
            return state._replace(outcome="", settled_by="", ballot="")
        outcome, settled_by = self._result(pk)
        return state._replace(outcome=outcome, settled_by=settled_by, ballot=write_summary(votes))

    def _result(self, pk: int) -> tuple[str, str]:
        """The team's verdict, or else its votes. Only where it was not asked: gold, or imported votes."""
        if (verdict := self._verdicts.get(pk)) and verdict[0]:
            return verdict
        if votes := self._votes[pk]:
            return _by_votes([label for _annotator, label in votes], SettledBy.VOTES)
        return self._gold.get(pk) or _by_votes(self._imported.get(pk, {}).values(), SettledBy.IMPORTED)


def _by_votes(labels: Iterable[str], settled_by: str) -> tuple[str, str]:
    outcome = outcome_of(labels)
    return outcome, "" if outcome == DISPUTED else settled_by
