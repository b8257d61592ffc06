"""A release keeps votes and answers that may be asked for again. Whoever takes it has seen those too."""

from typing import Any

from django.db import transaction
from django.dispatch import receiver

from annotation.core.answers import group_reopening
from annotation.core.reservations import expose
from annotation.core.settling import reopening
from annotation.core.tasks import exclude_from
from annotation.models import Annotator, Pair, PairQuerySet, Release, Task
from corpora.projects import lock_project


@receiver(reopening)
def note_reopened_pairs(project_id: int, pairs: PairQuerySet, **_signal: Any) -> None:
    for release in Release.objects.filter(project=project_id).only("frozen_at"):
        held = pairs.filter(completed_at__lte=release.frozen_at) if release.frozen_at else pairs
        release.reopened_pairs.add(*held.values_list("pk", flat=True))


@receiver(group_reopening)
def note_reopened_group(task: Task, **_signal: Any) -> None:
    for release in (
        Release.objects.filter(project=task.project_id).exclude(frozen_at__lt=task.completed_at).only("pk")
    ):
        release.reopened_groups.add(task)


@transaction.atomic
def note_release_seen(reader: Annotator, release: Release) -> None:
    lock_project(reader.project_id)
    noted = Release.reopened_pairs.through.objects.filter(release=release).values("pair")
    expose(reader, list(Pair.with_retired.filter(pk__in=noted).open().values_list("pk", flat=True)))
    exclude_from(reader, Task.objects.filter(pk__in=release.reopened_groups.values("pk")).open())
