"""What follows when somebody stops judging: they were removed, deactivated, or now only lead."""

from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from annotation.core.reservations import release
from annotation.core.rounds import keep_up
from annotation.models import Assignment, TaskSlot
from corpora.models import Project
from corpora.projects import team_changed


@receiver(team_changed)
def stop_waiting_for_them(project_id: int, **_signal: Any) -> None:
    project = Project.objects.only("archived_at").get(pk=project_id)
    # A submission may take a freed slot, so an archived project waits until it is restored.
    if not project.archived_at:
        gone = project.annotators.exclude(user__in=project.members.judging().values("user"))
        release(project_id, Assignment.objects.reserved().filter(annotator__in=gone))
        TaskSlot.objects.held().filter(annotator__in=gone).update(expires_at=timezone.now())
        keep_up(project_id)
