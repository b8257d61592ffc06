"""Whoever has a project file has seen its votes, and is never asked those pairs."""

from django.db import transaction
from django.db.models import Exists, OuterRef

from annotation.core.queue import release
from annotation.core.results import open_results
from annotation.models import Annotator, Pair, PairQuerySet, Sighting, Vote
from common.transactions import batches, let_others_write
from corpora.models import Member
from corpora.projects import lock_project


def open_with_votes(member: Member) -> PairQuerySet:
    return _with_votes(member).open()


def note_votes_seen(member: Member) -> None:
    """Also for a lead who doesn't annotate, as they may start to."""
    open_results(member)
    reader = Annotator.objects.of(member)
    note_sightings(reader, _with_votes(member).exclude(completed_at__lte=reader.results_seen_at))


def note_sightings(annotator: Annotator, pairs: PairQuerySet) -> None:
    unseen = pairs.exclude(Exists(annotator.sightings.filter(pair=OuterRef("pk"))))
    for batch in batches(list(unseen.values_list("pk", flat=True))):
        with transaction.atomic():
            lock_project(annotator.project_id)
            sightings = (Sighting(pair_id=pk, annotator=annotator) for pk in batch)
            Sighting.objects.bulk_create(sightings, ignore_conflicts=True)
            release(annotator.assignments.reserved().filter(pair__in=batch))
        let_others_write()


def _with_votes(member: Member) -> PairQuerySet:
    return Pair.with_retired.filter(Exists(Vote.objects.filter(pair=OuterRef("pk"))), project=member.project)
