"""Clearing away the candidates of a ranking that failed or was cancelled."""

from django.db import transaction

from annotation.models import TopicCandidates
from corpora.models import Project
from corpora.projects import lock_project


def clear_unused_candidates() -> None:
    unused = TopicCandidates.objects.filter(rankings=None)
    for project in Project.objects.filter(pk__in=unused.values("topic__project")):
        if project.jobs.active().exists():
            continue
        with transaction.atomic():
            # With the locks, no ranking is tried again or started in the meantime.
            list(project.jobs.filter(kind="rank").select_for_update())
            lock_project(project.pk)
            if not project.jobs.active().exists():
                unused.filter(topic__project=project).delete()
