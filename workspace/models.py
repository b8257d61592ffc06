from django.conf import settings
from django.db import models

from accounts.models import User
from common.chunks import Chunk
from corpora.models import Project
from jobs.models import Job


class ProjectImportQuerySet(models.QuerySet["Arrival"]):
    def of(self, user: User) -> "ProjectImportQuerySet":
        """Once its project is deleted, an import is of no more interest."""
        return self.filter(user=user).exclude(finished=True, project=None).select_related("job", "project")


class Arrival(models.Model):
    """A project import: a project file on its way to becoming a project."""

    # Who will lead it. The command line may name no one.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="+")
    finished = models.BooleanField(default=False)

    objects = ProjectImportQuerySet.as_manager()

    def __str__(self) -> str:
        return f"project import {self.pk}"


class ArrivalChunk(Chunk):
    """A piece of a project import's file."""

    arrival = models.ForeignKey(Arrival, models.CASCADE, related_name="chunks")
