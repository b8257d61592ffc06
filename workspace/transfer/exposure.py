"""Whoever has a project file has seen its votes, and is never asked those pairs."""

from django.db import transaction
from django.db.models import Exists, OuterRef

from annotation.core.exposure import exposed_to
from annotation.core.reservations import expose
from annotation.core.results import open_results
from annotation.models import Annotator, Pair, PairQuerySet, Vote
from common.transactions import batches, let_others_write
from corpora.models import Member
from corpora.projects import lock_project


def open_with_votes(member: Member) -> PairQuerySet:
    return _with_votes(member).open()


def note_votes_seen(member: Member) -> None:
    """Also for a lead who doesn't annotate, as they may start to."""
    open_results(member)
    reader = Annotator.objects.of(member)
    expose_in_batches(reader, _with_votes(member))


def expose_in_batches(annotator: Annotator, pairs: PairQuerySet) -> None:
    unseen = pairs.exclude(exposed_to(annotator))
    for batch in batches(list(unseen.values_list("pk", flat=True))):
        with transaction.atomic():
            lock_project(annotator.project_id)
            expose(annotator, batch)
        let_others_write()


def _with_votes(member: Member) -> PairQuerySet:
    return Pair.with_retired.filter(Exists(Vote.objects.filter(pair=OuterRef("pk"))), project=member.project)
