"""What became of each pair that a check of recall has shown."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import F, Q

from annotation.core.answers import pairs_of
from annotation.core.results import retired_results
from annotation.labels import NOT, POSITIVE
from annotation.models import CheckedPassage, PairQuerySet, RecallCheck, TaskSlot
from annotation.reports.precision.findings import NOT_BLIND, marks_among


class ShownPair(NamedTuple):
    # Of a complete pair.
    pk: int | None
    weight: float
    was_known: bool
    is_link: bool
    is_kept: bool
    is_aligned: bool
    is_rejected: bool
    # It is aligned only by the verdict of someone who had opened the predictions.
    not_blind: bool

    @property
    def is_hit(self) -> bool:
        return self.weight > 0 and self.is_aligned

    @property
    def is_doubtful(self) -> bool:
        return self.weight > 0 and self.is_kept and not self.is_aligned and not self.is_rejected

    @property
    def was_missed(self) -> bool:
        """Doubt counts against recall, so that nothing done after the draw can flatter it."""
        return self.is_hit or self.is_doubtful

    @property
    def before(self) -> str:
        return "verified" if self.was_known else "automatic" if self.is_link else ""

    @property
    def counted_as(self) -> str:
        if self.is_hit:
            return NOT_BLIND if self.is_link and self.not_blind else "aligned"
        return "doubtful" if self.is_doubtful else ""


class ReadList(NamedTuple):
    pairs: list[ShownPair]
    checks_model: bool
    read_by_screener: bool


def read_lists(check: RecallCheck, results: PairQuerySet) -> list[ReadList]:
    slots, kept = TaskSlot.objects.counted().filter(task__recall_check=check), defaultdict[int, set[int]](set)
    for task_id, ids in slots.values_list("task", "answer__kept"):
        kept[task_id].update(ids)
    by_screeners = set(slots.filter(task__drawn__screened_by=F("annotator")).values_list("task", flat=True))
    touching = Q(a__in=check.tasks.values("passage")) | Q(b__in=check.tasks.values("passage"))
    outcomes = {
        (a, b): (pk, outcome)
        for pairs in (results, retired_results(check.project))
        for pk, a, b, outcome in pairs.filter(touching).values_list("pk", "a", "b", "outcome")
    }
    marks, lists = marks_among(results.filter(touching)) if check.links else {}, []
    read = CheckedPassage.objects.filter(task__in=slots.values("task"))
    for drawn in read.select_related("task").order_by("pk"):
        task, pairs = drawn.task, []
        for place, (ends, weight) in enumerate(zip(pairs_of(task), drawn.weights, strict=False)):
            pk, outcome = outcomes.get(ends, (None, ""))
            pairs.append(
                ShownPair(
                    pk=pk,
                    weight=weight,
                    was_known=place in drawn.known,
                    is_link=place in drawn.automatic,
                    is_kept=task.candidates[place] in kept[task.pk],
                    is_aligned=outcome in POSITIVE,
                    is_rejected=outcome == NOT,
                    not_blind=pk in marks and marks[pk] == NOT_BLIND,
                )
            )
        lists.append(ReadList(pairs, drawn.checks_model, task.pk in by_screeners))
    return lists
