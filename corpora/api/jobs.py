"""Background jobs: a project's for its leads, and all of them for admins."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import AccountAPIView
from common.api.describing import described
from common.errors import Refused
from corpora.access import ProjectAPIView
from corpora.archiving import retry_unless_archived
from jobs import control
from jobs.models import Job, Process, State


class JobReply(serializers.ModelSerializer):
    progress = serializers.FloatField(source="overall_progress", help_text="From 0 to 1.")
    active = serializers.BooleanField(source="is_active", help_text="Poll until it is false.")
    lacks_worker = serializers.BooleanField(help_text="It is active, but no worker is running.")

    class Meta:
        model = Job
        fields = [
            *("id", "kind", "title", "subject", "state", "active", "progress", "step", "error", "attempts"),
            *("lacks_worker", "created_at", "started_at", "finished_at"),
        ]
        extra_kwargs = {"subject": {"help_text": "What it works on, such as `project:7`."}}


class JobQuery(serializers.Serializer):
    state = serializers.ChoiceField(State.values, required=False)
    kind = serializers.CharField(required=False)
    active = serializers.BooleanField(default=False, help_text="Only those that have not ended.")


class ProcessReply(serializers.ModelSerializer):
    class Meta:
        model = Process
        fields = ["name", "duty", "seen_at"]


class _Jobs(AccountAPIView):
    def jobs(self) -> QuerySet[Job]:
        raise NotImplementedError

    def job(self) -> Job:
        return get_object_or_404(self.jobs(), pk=self.kwargs["job_id"])


class _OfProject(ProjectAPIView, _Jobs):
    leads_only = True

    def jobs(self) -> QuerySet[Job]:
        return self.member.project.jobs


class _OfServer(_Jobs):
    admins_only = True

    def jobs(self) -> QuerySet[Job]:
        return Job.objects.filter(parent=None)


class _List(_Jobs):
    @described(page_of=JobReply, query=JobQuery)
    def get(self, request: Request, **ids: int) -> Response:
        """The jobs, newest first."""
        wanted = self.query(JobQuery)
        jobs = self.jobs() & Job.objects.active() if wanted.pop("active") else self.jobs()
        return self.page(jobs.filter(**wanted).order_by("-pk"), JobReply)


class _Read(_Jobs):
    @described(JobReply)
    def get(self, request: Request, **ids: int) -> Response:
        """A job's state, progress and error."""
        return Response(JobReply(self.job()).data)


class _Cancel(_Jobs):
    @described(JobReply)
    def post(self, request: Request, **ids: int) -> Response:
        """Stop a job. It publishes nothing more."""
        if not control.cancel(self.job()):
            raise Refused(_("That job had already ended."), "job_ended")
        return Response(JobReply(self.job()).data)


class _Retry(_Jobs):
    @described(JobReply)
    def post(self, request: Request, **ids: int) -> Response:
        """Queue a failed or cancelled job again, unless it would replace a later one's result."""
        if not retry_unless_archived(self.job()):
            raise Refused(_("Only a job that failed or was cancelled can be tried again."), "not_failed")
        return Response(JobReply(self.job()).data)


class JobsView(_OfProject, _List): ...


class JobView(_OfProject, _Read): ...


class CancelJobView(_OfProject, _Cancel): ...


class RetryJobView(_OfProject, _Retry): ...


class AllJobsView(_OfServer, _List): ...


class AnyJobView(_OfServer, _Read): ...


class CancelAnyJobView(_OfServer, _Cancel): ...


class RetryAnyJobView(_OfServer, _Retry): ...


class ProcessesView(AccountAPIView):
    admins_only = True

    @described(page_of=ProcessReply)
    def get(self, request: Request) -> Response:
        """The workers and sweepers that are alive."""
        return self.page(Process.objects.alive().order_by("pk"), ProcessReply)
