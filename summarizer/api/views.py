"""Leads start and steer summary jobs; every member reads them."""

from django.http import HttpResponse
from rest_framework.request import Request
from rest_framework.response import Response

from common.api.describing import described
from corpora.access import FileAPIView, LeadAPIView, ProjectAPIView, require_lead
from summarizer import downloads, starting
from summarizer.api.replies import BriefingsChosen, SummaryReply, summary_reply
from summarizer.api.serializers import (
    ListedSummarySerializer,
    SummaryEditRequest,
    SummaryFilter,
    SummaryJobSerializer,
    SummaryLinksRequest,
    SummaryRequest,
    edit_arguments,
)
from summarizer.briefings import choose_briefings
from summarizer.editing import edit_summary
from summarizer.models import StoredSummary
from summarizer.reading import open_automatic_links
from summarizer.views import summary_job_of, summary_of


class SummaryJobsView(ProjectAPIView):
    @described(page_of=SummaryJobSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """The project's summary jobs, newest first."""
        jobs = self.member.project.summary_jobs.select_related("job", "topic", "started_by")
        return self.page(jobs.order_by("-pk"), SummaryJobSerializer)

    @described(SummaryJobSerializer, body=SummaryRequest, status=202)
    def post(self, request: Request, project_id: int) -> Response:
        """Start a summary job. For leads."""
        require_lead(self.member)
        data, project = self.body(SummaryRequest), self.member.project
        started = starting.start_summary(
            project=project,
            user=self.member.user,
            source=data["source"],
            topic=starting.topic_named(project, data["topic"]),
            document_ids=data["documents"],
            query=data["query"],
            options=data["settings"],
        )
        return Response(SummaryJobSerializer(started).data, status=202)


class SummaryJobView(ProjectAPIView):
    @described(SummaryJobSerializer)
    def get(self, request: Request, project_id: int, summary_job_id: int) -> Response:
        """A summary job's settings, state and progress."""
        return Response(SummaryJobSerializer(summary_job_of(self.member, summary_job_id)).data)

    @described()
    def delete(self, request: Request, project_id: int, summary_job_id: int) -> Response:
        """Delete a summary job and its summaries. For leads."""
        require_lead(self.member)
        starting.delete_summary_job(summary_job=summary_job_of(self.member, summary_job_id))
        return Response(status=204)


class CancelView(LeadAPIView):
    @described(SummaryJobSerializer)
    def post(self, request: Request, project_id: int, summary_job_id: int) -> Response:
        """Stop a summary job. The topics that it has finished stay."""
        starting.cancel_summary(summary_job=summary_job_of(self.member, summary_job_id))
        return Response(SummaryJobSerializer(summary_job_of(self.member, summary_job_id)).data)


class RetryView(LeadAPIView):
    @described(SummaryJobSerializer)
    def post(self, request: Request, project_id: int, summary_job_id: int) -> Response:
        """Queue a failed or cancelled summary job again."""
        starting.retry_summary(summary_job=summary_job_of(self.member, summary_job_id))
        return Response(SummaryJobSerializer(summary_job_of(self.member, summary_job_id)).data)


class SummariesView(ProjectAPIView):
    @described(page_of=ListedSummarySerializer, query=SummaryFilter)
    def get(self, request: Request, project_id: int) -> Response:
        """The project's summaries, newest first, without their sentences."""
        wanted = self.query(SummaryFilter)
        rows = StoredSummary.objects.of(self.member.project).without_content()
        if "job" in wanted:
            rows = rows.filter(summary_job=wanted["job"])
        if "topic" in wanted:
            rows = rows.filter(topic__name=wanted["topic"])
        rows = rows.latest_of_topics() if wanted["latest"] else rows
        rows = rows.briefings() if wanted["briefing"] else rows
        return self.page(rows.order_by("-pk"), ListedSummarySerializer)


class SummaryView(ProjectAPIView):
    @described(SummaryReply)
    def get(self, request: Request, project_id: int, summary_id: int) -> Response:
        """A summary with its evidence. Reading it makes no vote final."""
        return Response(summary_reply(self.member, summary_of(self.member, summary_id)))


class EditsView(LeadAPIView):
    @described(SummaryReply, body=SummaryEditRequest)
    def post(self, request: Request, project_id: int, summary_id: int) -> Response:
        """Strike, pin or swap a sentence. The rest of the summary fills again."""
        stored = summary_of(self.member, summary_id)
        edited = edit_summary(stored=stored, **edit_arguments(self.body(SummaryEditRequest)))
        return Response(summary_reply(self.member, edited))


class LinksView(ProjectAPIView):
    @described(SummaryReply, body=SummaryLinksRequest)
    def post(self, request: Request, project_id: int, summary_id: int) -> Response:
        """Open the automatic links in a summary's topics. Your votes on complete pairs become final."""
        stored = summary_of(self.member, summary_id)
        open_automatic_links(self.member, stored, confirmed=self.body(SummaryLinksRequest)["confirm"])
        return Response(summary_reply(self.member, stored))


class BriefingView(LeadAPIView):
    @described(BriefingsChosen)
    def post(self, request: Request, project_id: int, summary_id: int) -> Response:
        """Make a summary its topic's briefing."""
        summaries = StoredSummary.objects.filter(pk=summary_of(self.member, summary_id).pk)
        return Response({"briefings": choose_briefings(summaries)})


class JobBriefingsView(LeadAPIView):
    @described(BriefingsChosen)
    def post(self, request: Request, project_id: int, summary_job_id: int) -> Response:
        """Make each of a job's summaries its topic's briefing."""
        summaries = StoredSummary.objects.filter(summary_job=summary_job_of(self.member, summary_job_id))
        return Response({"briefings": choose_briefings(summaries)})


class SummaryFileView(FileAPIView):
    @described(files=downloads.CONTENT_TYPES.values(), choices={"extension": downloads.CONTENT_TYPES})
    def get(self, request: Request, project_id: int, summary_id: int, extension: str) -> HttpResponse:
        """A summary as `txt`, `md` or `json`."""
        return downloads.summary_file(self.member, summary_of(self.member, summary_id), extension)


class SummaryJobFileView(FileAPIView):
    @described(files=downloads.CONTENT_TYPES.values(), choices={"extension": downloads.CONTENT_TYPES})
    def get(self, request: Request, project_id: int, summary_job_id: int, extension: str) -> HttpResponse:
        """All of a job's summaries as `txt`, `md` or `json`."""
        return downloads.job_file(self.member, summary_job_of(self.member, summary_job_id), extension)
