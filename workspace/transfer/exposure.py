"""Whoever has a project file has seen its votes and links, and is never asked those pairs or documents."""

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q

from annotation.core.exposure import exposed_to, given_away_to, note_links_seen, same_documents
from annotation.core.predictions import note_predictions_seen
from annotation.core.reservations import expose
from annotation.core.results import open_answers
from annotation.core.rule import Rule
from annotation.core.tasks import exclude_from
from annotation.models import Annotator, Pair, PairQuerySet, TaskSlot, Vote
from annotation.models.comparisons import SUBMITTED
from common.transactions import batches, let_others_write
from corpora.models import Member, Project
from corpora.projects import lock_project

_HAS_VOTES = Q(Exists(Vote.objects.filter(pair=OuterRef("pk"))))


def open_with_votes(member: Member) -> PairQuerySet:
    return Pair.with_retired.filter(_HAS_VOTES, project=member.project).open()


def count_unfinished_by_others(member: Member) -> int:
    """The document pairs that others have begun, and that could still do with this member's submission."""
    comparisons = member.project.comparisons
    own = comparisons.filter(annotator__user=member.user)
    others = comparisons.exclude(pk__in=own).exclude(same_documents(own.exclude(finished_at=None)))
    rows = others.values("a", "b").annotate(done=Count("pk", filter=SUBMITTED))
    return rows.filter(done__lt=Rule.of(member.project).people).count()


def holds_predictions(project: Project) -> bool:
    return project.automatic_versions.exists() or project.own_models.exists()


def note_votes_seen(member: Member) -> None:
    """Also for a lead who doesn't annotate, as they may start to."""
    open_answers(member)
    reader = Annotator.objects.of(member)
    with transaction.atomic():
        lock_project(member.project_id)
        note_links_seen(reader)
        of_others = TaskSlot.objects.counted().filter(task=OuterRef("pk")).exclude(annotator=reader)
        exclude_from(reader, member.project.tasks.open().filter(Exists(of_others)))
        if holds_predictions(member.project):
            note_predictions_seen(reader)
    seen = Pair.with_retired.filter(_HAS_VOTES | given_away_to(reader), project=member.project)
    expose_in_batches(reader, seen)


def expose_in_batches(annotator: Annotator, pairs: PairQuerySet) -> None:
    unseen = pairs.exclude(exposed_to(annotator))
    for batch in batches(list(unseen.values_list("pk", flat=True))):
        with transaction.atomic():
            lock_project(annotator.project_id)
            expose(annotator, batch)
        let_others_write()
