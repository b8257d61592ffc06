"""The review in the exports: the settled values of each group, and each reviewer's own."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Count, Q
from django.utils.translation import gettext as _

from annotation.core.results import is_blind
from annotation.exports.contents import Contents, Passage
from annotation.exports.joining import joined_text
from annotation.exports.tables import iso_time
from annotation.models import Answer, GroupVerdict, ReviewedGroup, ReviewedGroupQuerySet, TaskSlot
from annotation.review.edits import Place, Span
from annotation.review.following import Key, stored_key
from annotation.review.outcomes import verdicts_in_force
from annotation.review.schemes.questions import CHOICE, EDITS, RATING, SEVERAL, Question
from annotation.review.schemes.versions import Schemes
from annotation.review.tallies import disputed_in
from annotation.review.texts import maker_of, segment_ids, type_of
from annotation.review.values import Values
from common.errors import Refused
from common.transactions import batches

Record = dict[str, Any]
_ENDS = ("source", "target")
_EDIT = {
    "label": "string",
    **{
        f"{end}_{name}": kind
        for end in _ENDS
        for name, kind in (("start", "int64"), ("end", "int64"), ("text", "string"))
    },
    "places": {"segment": "string", "start": "int64", "end": "int64"},
}
_TYPES = {CHOICE: "string", SEVERAL: "strings", RATING: "float64", EDITS: _EDIT}


class Halves(NamedTuple):
    a: list[Passage]
    b: list[Passage]


class _Settled(NamedTuple):
    values: Values
    reviewers: int


class ReviewColumns:
    """Those that a group's row gains in a project that reviews."""

    def __init__(self, contents: Contents) -> None:
        self._contents, self.questions = contents, Schemes(contents.project.pk).merged

    def types(self) -> dict[str, Any]:
        of_questions = {f"review_{each.id}": _TYPES[each.kind] for each in self.questions}
        return {"reviewers": "int64", **of_questions} if self.questions else {}

    def of_group(self, key: Key, halves: Halves) -> Record:
        if not self.questions:
            return {}
        settled = self._settled.get(key, _Settled({}, 0))
        return {"reviewers": settled.reviewers, **self.of_values(settled.values, halves)}

    def of_values(self, values: Values, halves: Halves) -> Record:
        return {f"review_{each.id}": _cell(each, values.get(each.id), halves) for each in self.questions}

    @cached_property
    def _settled(self) -> dict[Key, _Settled]:
        rows = _with_reviewers(self._contents.reviewed.up_to_date()).values_list(
            "links", "settled", "reviewers"
        )
        return {stored_key(links): _Settled(*rest) for links, *rest in rows.iterator()}


def _with_reviewers(groups: ReviewedGroupQuerySet) -> Any:
    counts = Q(task__slots__excluded=False, task__slots__answer__is_objection=False)
    return groups.annotate(reviewers=Count("task__slots", filter=counts))


def _cell(question: Question, value: Any, halves: Halves) -> Any:
    if value is None or question.kind != EDITS:
        return value
    return [{"label": each["label"], **_place(each, halves)} for each in value]


def _place(place: Place, halves: Halves) -> Record:
    record: Record = {}
    spans = list(zip((place["a"], place["b"]), halves, strict=True))
    for end, (span, passages) in zip(_ENDS, spans, strict=True):
        start, stop = (span[0], span[1]) if span else (None, None)
        text = joined_text(passages)
        record |= {
            f"{end}_start": start,
            f"{end}_end": stop,
            f"{end}_text": span and text and text[start:stop],
        }
    return record | {
        "places": [each for span, passages in spans if span for each in _in_documents(span, passages)]
    }


def _in_documents(span: Span, passages: list[Passage]) -> Iterator[Record]:
    """The part in each segment, by the document's offsets, as the segments need not be neighbours."""
    begins = 0
    for passage in passages:
        length = passage.end - passage.start
        start, end = max(span[0] - begins, 0), min(span[1] - begins, length)
        if start < end:
            yield {"segment": passage.name, "start": passage.start + start, "end": passage.start + end}
        begins += length + 1


class ReviewRows:
    """A group's number is the same in all the files of one export."""

    def __init__(self, contents: Contents, *, with_text: bool) -> None:
        self._contents, self._with_text, self._columns = contents, with_text, ReviewColumns(contents)
        self._schemes = Schemes(contents.project.pk)

    def settled(self) -> Iterator[Record]:
        for batch in self._batches(self._contents.reviewed.up_to_date()):
            verdicts = verdicts_in_force([group.task_id for group, _halves in batch])
            for group, halves in batch:
                decided = verdicts[group.task_id]
                yield {
                    **self._about(group, halves),
                    **(dict(zip(_ENDS, map(joined_text, halves), strict=True)) if self._with_text else {}),
                    "in_sample": group.in_sample,
                    "reviewers": group.reviewers,
                    "settled_by": decided[-1].kind if decided else "answers",
                    "disputed": disputed_in(group.tally),
                    **self._columns.of_values(group.settled, halves),
                }

    def answers(self) -> Iterator[Record]:
        names = self._contents.names
        for batch in self._batches(self._with_a_past):
            of_task = {group.task_id: (group, halves) for group, halves in batch}
            slots = TaskSlot.objects.filter(task__in=of_task, answer__isnull=False)
            set_aside = dict(slots.values_list("answer", "excluded"))
            for answer in Answer.objects.filter(task__in=of_task).order_by("task", "pk"):
                group, halves = of_task[answer.task_id]
                yield {
                    **self._about(group, halves),
                    "reviewer": names.by_id[answer.author_id],
                    "status": _status(answer, group, set_aside.get(answer.pk)),
                    "wrong": answer.is_objection,
                    "scheme": answer.scheme_version,
                    **self._columns.of_values(answer.values, halves),
                    "proposed": [_place(each, halves) for each in answer.proposed],
                    "note": self._words(answer.note),
                    "milliseconds": answer.duration_ms,
                    "time": iso_time(answer.created_at),
                }

    def verdicts(self) -> Iterator[Record]:
        for batch in self._batches(self._with_a_past):
            of_task = {group.task_id: halves for group, halves in batch}
            counting = {each[-1].pk for each in verdicts_in_force(of_task).values() if each}
            for verdict in GroupVerdict.objects.filter(task__in=of_task).order_by("task", "pk"):
                yield {
                    "group": self._numbers[verdict.task_id],
                    "author": self._contents.names.by_id[verdict.author_id],
                    "kind": verdict.kind,
                    "status": "undo"
                    if verdict.is_undo
                    else "counted"
                    if verdict.pk in counting
                    else "superseded",
                    **self._columns.of_values(verdict.values, of_task[verdict.task_id]),
                    "reason": self._words(verdict.reason),
                    "time": iso_time(verdict.created_at),
                }

    def schemes(self) -> Iterator[Record]:
        for scheme in self._contents.project.schemes.order_by("number"):
            yield {
                "version": scheme.number,
                "time": iso_time(scheme.created_at),
                "summary": self._contents.names.within(scheme.summary),
                "questions": list(map(asdict, self._schemes.versions[scheme.number])),
            }

    @cached_property
    def _with_a_past(self) -> ReviewedGroupQuerySet:
        """An outdated group that is not complete may come back, so its answers are kept from who reviews."""
        contents, every = self._contents, ReviewedGroup.objects.of(self._contents.project)
        if contents.is_public or (contents.taker and is_blind(contents.taker)):
            return contents.reviewed
        answered = Answer.objects.filter(task__project=contents.project).values("task")
        outdated = Q(outdated_at__isnull=False, task__in=answered)
        return every.filter(Q(pk__in=contents.reviewed.values("pk")) | outdated)

    @cached_property
    def _numbers(self) -> dict[int, int]:
        ids = self._allowed(self._with_a_past).order_by("task").values_list("task", flat=True)
        return {pk: number for number, pk in enumerate(ids, 1)}

    def _allowed(self, groups: ReviewedGroupQuerySet) -> ReviewedGroupQuerySet:
        return groups if self._contents.version else groups.filter(is_automatic=False)

    def _batches(self, groups: ReviewedGroupQuerySet) -> Iterator[list[tuple[Any, Halves]]]:
        for batch in batches(_with_reviewers(self._allowed(groups)).order_by("task").iterator(500), 500):
            found = self._contents.passages(segment_ids(batch), with_text=self._with_text)
            yield [
                (each, Halves([found[pk] for pk in each.a], [found[pk] for pk in each.b])) for each in batch
            ]

    def _about(self, group: ReviewedGroup, halves: Halves) -> Record:
        record = {"group": self._numbers[group.task_id], "topic": halves.a[0].source.topic}
        record |= {"type": type_of(group), "made_by": maker_of(group)}
        for end, passages in zip(_ENDS, halves, strict=True):
            record |= {
                f"{end}_document": passages[0].source.name,
                f"{end}_ids": [each.name for each in passages],
            }
        return record

    def _words(self, note: str) -> str:
        """A note may quote the documents."""
        return "" if self._contents.withheld else self._contents.names.within(note)


def _status(answer: Answer, group: ReviewedGroup, is_set_aside: bool | None) -> str:
    """`is_set_aside` is None where the answer fills no slot."""
    if is_set_aside is None:
        return "retraction" if answer.is_undo else "superseded"
    return "set-aside" if is_set_aside else "outdated" if group.outdated_at else "counted"


def check(contents: Contents) -> list[str]:
    """In English, as its warning goes into a header."""
    groups = contents.reviewed.up_to_date()
    left_out = 0 if contents.version else groups.filter(is_automatic=True).count()
    if groups.count() > left_out:
        return [f"{left_out:,} reviewed groups are automatic, and need the option automatic=all."] * bool(
            left_out
        )
    if left_out:
        raise Refused(_("Every reviewed group is automatic. Export with the automatic links."), "no_groups")
    raise Refused(_("No group has all its reviewers' answers yet."), "no_groups")
