"""Splitting, joining and excluding segments. None is ever changed: it retires, with its pairs and votes."""

import re
from collections.abc import Sequence
from itertools import accumulate, count, islice, pairwise

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from annotation.core.pairs import retire
from annotation.models import Annotator, Pair, PairQuerySet, Ranking, Recut, ResegmentKind
from annotation.team.resegmenting.flags import close_flags, require_current
from annotation.team.resegmenting.partners import pair_anew, waiting_partners
from common.errors import InputError, Refused
from corpora.models import Member, Segment
from corpora.projects import lock_project
from corpora.text.terms import analyzer_for

MAX_PARTS = 200
_PART_NUMBER = re.compile(r"~\d+$")


@transaction.atomic
def split_segment(*, member: Member, segment: Segment, at: Sequence[int]) -> Recut:
    """`at` holds offsets into the segment's text, in code points."""
    if not all(0 < offset < len(segment.text) for offset in at):
        raise InputError(_("A cut must lie inside the segment, which has %d characters.") % len(segment.text))
    edges = pairwise([0, *sorted(set(at)), len(segment.text)])
    parts = [_trimmed(segment.start + start, segment.text[start:end]) for start, end in edges]
    parts = [(start, text) for start, text in parts if text]
    if not 2 <= len(parts) <= MAX_PARTS:
        raise InputError(_("Cut the segment into at least 2 parts, and at most %d.") % MAX_PARTS)
    return _replace(member, ResegmentKind.SPLIT, [segment], parts)


def cuts_marked_in(segment: Segment, marked: str) -> list[int]:
    """The offsets at which `marked`, the segment's text as a lead has edited it, has an empty line."""
    parts = ["".join(part.split()) for part in re.split(r"\n\s*\n", marked)]
    if "".join(parts) != "".join(segment.text.split()):
        raise InputError(_("Only add empty lines. The words are the document's, and can't be changed here."))
    visible = [offset for offset, character in enumerate(segment.text) if not character.isspace()]
    return [visible[length] for length in accumulate(map(len, parts)) if 0 < length < len(visible)]


@transaction.atomic
def join_segments(*, member: Member, segment: Segment, other: Segment) -> Recut:
    first, second = sorted((segment, other), key=lambda each: each.start)
    between = first.document.text[first.end : second.start]
    if first.document_id != second.document_id or first.end > second.start or between.strip():
        raise Refused(_("Only two segments with no other text between them can be joined."), "not_adjacent")
    return _replace(
        member, ResegmentKind.JOIN, [first, second], [(first.start, first.text + between + second.text)]
    )


@transaction.atomic
def exclude_segment(*, member: Member, segment: Segment) -> Recut:
    return _replace(member, ResegmentKind.EXCLUDE, [segment], [])


@transaction.atomic
def restore_segment(*, member: Member, segment: Segment) -> Recut:
    """Brings an excluded text back as a new segment. The old one's votes stay retired."""
    lock_project(member.project_id)
    if not is_excluded(segment):
        raise Refused(_("This text is part of the corpus already."), "not_excluded")
    return _record(member, ResegmentKind.RESTORE, [segment], [(segment.start, segment.text)], {})


def is_excluded(segment: Segment) -> bool:
    overlapping = Q(document=segment.document_id, start__lt=segment.end, end__gt=segment.start)
    return not Segment.objects.current().filter(overlapping).exists()


def adjacent_to(segment: Segment) -> tuple[Segment | None, Segment | None]:
    others = Segment.objects.current().filter(document=segment.document_id).order_by("start")
    return others.filter(end__lte=segment.start).last(), others.filter(start__gte=segment.end).first()


def pairs_with(segments: Sequence[Segment]) -> PairQuerySet:
    return Pair.objects.filter(Q(a__in=segments) | Q(b__in=segments))


def awaits_ranking(ranking: Ranking | None) -> bool:
    """Whether the segments have changed since it began."""
    return ranking is not None and ranking.project.recuts.filter(created_at__gt=ranking.created_at).exists()


def _trimmed(start: int, text: str) -> tuple[int, str]:
    return start + len(text) - len(text.lstrip()), text.strip()


def _replace(member: Member, kind: str, old: list[Segment], parts: list[tuple[int, str]]) -> Recut:
    lock_project(member.project_id)
    for segment in old:
        require_current(segment)
        close_flags(segment=segment)
    old_ids = [segment.pk for segment in old]
    waiting = waiting_partners(old_ids)
    retire(member.project_id, pairs_with(old))
    Segment.objects.filter(pk__in=old_ids).update(retired=True)
    return _record(member, kind, old, parts, waiting)


def _record(
    member: Member, kind: str, old: list[Segment], parts: list[tuple[int, str]], waiting: dict[int, int]
) -> Recut:
    project, terms = member.project, analyzer_for(member.project.language).terms
    new = Segment.objects.bulk_create(
        Segment(
            project=project,
            document_id=old[0].document_id,
            name=name,
            start=start,
            end=start + len(text),
            text=text,
            content_words=len(terms(text)),
        )
        for name, (start, text) in zip(_new_names(old[0], len(parts)), parts, strict=True)
    )
    change = project.recuts.create(kind=kind, author=Annotator.objects.of(member))
    change.old.set(old)
    change.new.set(new)
    if new:
        pair_anew(project, new, waiting)
    return change


def _new_names(parent: Segment, wanted: int) -> list[str]:
    """`report:3~1`, `report:3~2` and so on: no name is ever used for another text."""
    stem = _PART_NUMBER.sub("", parent.name)
    kin = Segment.objects.filter(project=parent.project_id, name__startswith=f"{stem}~")
    taken = set(kin.values_list("name", flat=True))
    return list(islice((name for number in count(1) if (name := f"{stem}~{number}") not in taken), wanted))
