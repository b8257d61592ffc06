"""What must hold between the rows of a project that came from a file, beyond the database's constraints."""

from collections.abc import Iterator
from itertools import groupby

from django.db.models import Count, F, Q
from django.utils.translation import gettext as _

from annotation.candidates.predictions.arrays import is_sound
from annotation.core.rule import Rule
from annotation.labels import DISPUTED, NOT, POSITIVE, UNSURE, outcome_of, read_summary
from annotation.models import Assignment, Comparison, OwnPredictions, Pair, SettledBy, Verdict, Vote
from common.errors import InputError
from corpora.models import Project
from corpora.storing import checksum
from corpora.text.languages import language_names
from workspace.transfer.reading import damaged
from workspace.transfer.reviews import faults_in_releases, faults_in_review

_LABELS = ("", *POSITIVE, NOT)


def check_project(project: Project) -> None:
    for faults in (
        _in_settings,
        _in_texts,
        _in_work,
        _in_outcomes,
        _in_own_models,
        faults_in_review,
        faults_in_releases,
    ):
        if fault := next(faults(project), None):
            raise damaged(fault)


def _in_settings(project: Project) -> Iterator[str]:
    if project.language not in language_names():
        yield _("its language is unknown")
    try:
        Rule.of(project)
    except InputError:
        yield _("its number of votes for a pair is impossible")
    for options in project.uploads.values_list("options", flat=True):
        by_file = options.get("by_file", {})
        if not isinstance(by_file, dict) or not all(isinstance(each, dict) for each in by_file.values()):
            yield _("an upload's options can't be read")
    if project.uploads.filter(published_at=None).exists():
        yield _("an upload is unfinished")


def _in_texts(project: Project) -> Iterator[str]:
    segments = project.segments.in_reading_order().values_list("document", "start", "end", "text").iterator()
    segment = next(segments, None)
    documents = project.documents.order_by("pk").values_list("pk", "name", "checksum", "text")
    for pk, name, digest, text in documents.iterator(100):
        if checksum(text) != digest:
            yield _("the document %r differs from its checksum") % name[:60]
        while segment and segment[0] == pk:
            if segment[2] > len(text) or text[segment[1] : segment[2]] != segment[3]:
                yield _("a segment of %r differs from the text at its offsets") % name[:60]
            segment = next(segments, None)


def _in_work(project: Project) -> Iterator[str]:
    pairs, here = Pair.with_retired.filter(project=project), Q(pair__project=project)
    own_vote = Q(vote__pair=F("pair"), vote__author=F("annotator"))
    filled = pairs.annotate(filled=Count("assignments"))
    submitted = Comparison.objects.filter(project=project).submitted()
    suspects = (
        (
            _("a pair crosses topics"),
            pairs.exclude(a__document__topic=F("topic"), b__document__topic=F("topic")),
        ),
        (_("a vote has an unknown label"), Vote.objects.filter(here).exclude(label__in=(*_LABELS, UNSURE))),
        (_("a verdict has an unknown label"), Verdict.objects.filter(here).exclude(label__in=_LABELS)),
        (_("a slot holds another's vote"), Assignment.objects.filter(here & (~own_vote | Q(vote__label="")))),
        (
            _("a pair has more slots than it needs"),
            filled.filter(free_slots__gt=F("votes_needed") - F("filled")),
        ),
        (
            _("a comparison lacks its submission"),
            submitted.filter(Q(finish=None) | ~Q(finish__comparison=F("pk"))),
        ),
    )
    return (fault for fault, rows in suspects if rows.exists())


def _in_outcomes(project: Project) -> Iterator[str]:
    fields = (
        "pk",
        "completed_at",
        "outcome",
        "settled_by",
        "ballot",
        "assignments__annotator",
        "assignments__vote__label",
    )
    rows = Pair.with_retired.filter(project=project).order_by("pk").values_list(*fields).iterator()
    for (_pk, completed_at, outcome, settled_by, summary), slots in groupby(rows, lambda row: row[:5]):
        votes = sorted(slot[5:] for slot in slots if slot[5])
        if (
            outcome not in (*_LABELS, DISPUTED)
            or bool(outcome) != bool(completed_at)
            or (summary and read_summary(summary) != votes)
            or (settled_by == SettledBy.VOTES and outcome != outcome_of(label for _author, label in votes))
        ):
            yield _("a pair's outcome doesn't follow from its votes")


def _in_own_models(project: Project) -> Iterator[str]:
    if not all(map(is_sound, OwnPredictions.objects.filter(model__project=project).iterator(20))):
        yield _("a model's predictions can't be read")
