"""The archive's files that let a reader recompute the figures which its pairs and votes don't give."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, cast

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When

from annotation.core.results import known_tasks, without_open_keeps
from annotation.core.submitted import implied_summaries
from annotation.exports.contents import Contents
from annotation.exports.tables import Rows
from annotation.exports.unlinked import UNLINKED
from annotation.labels import NOT, POSITIVE, read_summary
from annotation.models import (
    Answer,
    Audit,
    Pair,
    PrecisionCheck,
    RecallCheck,
    SetAside,
    SettledBy,
    TaskSlot,
    Vote,
)
from annotation.reports.precision.findings import marks_of, sampled_links
from annotation.reports.recall.check.lists import read_lists
from annotation.reports.recall.estimates import alignments_covered
from common.lines import json_cell

FATES = ("judged_again", "kept_their_verdict")


def left_out_rows(contents: Contents) -> Rows:
    """For an archive of alignments: the other judged pairs, counted by all that is alike in them."""
    fields = ("outcome", "settled_by", "origin")
    yield (*fields, "calibration_round", "votes", "imported_votes", "pairs")

    def cell(votes: Iterable[tuple[int, str]]) -> str:
        return json_cell(dict(sorted((contents.names.by_id[author], label) for author, label in votes)))

    pairs, alike = contents.results.exclude(outcome__in=POSITIVE), Counter[tuple]()
    imported = Vote.objects.filter(pair__in=pairs).imported_labels()
    for pk, *kind, number, summary in pairs.values_list(
        "pk", *fields, "calibration__number", "ballot"
    ).iterator():
        votes = cell(read_summary(summary)), cell(imported.get(pk, {}).items())
        alike[(*kind, str(number or ""), *votes)] += 1
    for summary, count in implied_summaries(contents.submitted_documents).items():
        alike[NOT, UNLINKED, "", "", cell(read_summary(summary)), "{}"] += count
    yield from ((*kind, count) for kind, count in sorted(alike.items()))


def pairs_set_aside(contents: Contents, decision: SetAside) -> QuerySet:
    """The complete pairs that lost a vote by this decision, retired ones too, each with its `fate`."""
    fate = Case(
        When(completed_at__gt=decision.created_at, then=Value(FATES[0])),
        When(~Q(settled_by__in=("", SettledBy.VOTES)), then=Value(FATES[1])),
        default=Value(""),
    )
    shown = Q(retired=True) | Q(Exists(contents.results.filter(pk=OuterRef("pk"))))
    return (
        Pair.with_retired.filter(shown, pk__in=decision.votes.values("pair")).complete().annotate(fate=fate)
    )


def set_aside_rows(contents: Contents, decisions: Iterable[SetAside]) -> Rows:
    yield ("decision", "a", "b", "fate")
    for number, decision in enumerate(decisions, 1):
        pairs = pairs_set_aside(contents, decision)
        chosen = pairs if contents.options.pairs == "judged" else pairs.filter(outcome__in=POSITIVE)
        yield from ((number, a, b, *rest) for a, b, _withheld, rest in contents.named(chosen, ["fate"]))


def audit_rows(contents: Contents, audit: Audit) -> Rows:
    """The complete pairs of the sample, and the other alignments that its estimate of recall counts."""
    yield ("a", "b", "outcome", "role", "stratum")
    strata = dict(audit.sample.values_list("pair", "stratum"))
    before, today = alignments_covered(audit, contents.results)
    pairs = contents.chosen.filter(Q(outcome__in=POSITIVE) | Q(pk__in=audit.sample.values("pair")))
    for a, b, _withheld, (pk, outcome) in contents.named(pairs, ["pk", "outcome"]):
        if pk in strata:
            yield (a, b, outcome, "sample", strata[pk] + 1)
        elif pk in today:
            yield (a, b, outcome, "before" if pk in before else "since", None)


def check_rows(contents: Contents, checks: Iterable[PrecisionCheck]) -> Rows:
    """The sampled links of the finished checks of precision. An archive of alignments names only those."""
    yield ("check", "a", "b", "counted_as")
    for number, check in enumerate(checks, 1):
        marks, links = marks_of(check, contents.results), sampled_links(check)
        for a, b, _withheld, (pk,) in contents.named(
            contents.chosen.filter(pk__in=links.values("pk")), ["pk"]
        ):
            yield (number, a, b, marks.pop(pk))
        yield from ((number, None, None, mark) for mark in sorted(marks.values()))


def recall_check_rows(contents: Contents, checks: Iterable[RecallCheck]) -> Rows:
    """Every pair that the finished checks of recall showed. Only those that the archive holds are named."""
    yield ("check", "passage", "a", "b", "weight", "before", "kept", "counted_as")
    for number, check in enumerate(checks, 1):
        passages = check.tasks.values("passage")
        touching = contents.chosen.filter(Q(a__in=passages) | Q(b__in=passages))
        names = {pk: (a, b) for a, b, _withheld, (pk,) in contents.named(touching, ["pk"])}
        for passage, read in enumerate(read_lists(check, contents.results), 1):
            for pair in read.pairs:
                ends = names.get(pair.pk, (None, None))
                facts = str(pair.weight), pair.before, "yes" if pair.is_kept else "no", pair.counted_as
                yield (number, passage, *ends, *facts)


def screening_records(contents: Contents) -> Iterator[dict[str, Any]]:
    """The answers that count. A taker who judges gets none that would tell who kept an open pair."""
    tasks = known_tasks(contents.taker) if contents.taker else contents.project.tasks.current()
    if contents.is_public:
        tasks = without_open_keeps(tasks)
    slots = TaskSlot.objects.counted().filter(task__in=tasks.exclude(screening=None))
    for slot in slots.select_related("task", "answer").order_by("task", "annotator").iterator(200):
        task, answer = slot.task, cast(Answer, slot.answer)
        yield {
            "list": task.pk,
            "passage": contents.segment_names([task.passage_id])[0],
            "candidates": contents.segment_names(task.candidates),
            "kept": contents.segment_names(answer.kept),
            "screener": contents.names.by_id[slot.annotator_id],
            "note": "" if contents.withheld else contents.names.within(answer.note),
            "duration_ms": answer.duration_ms,
        }
