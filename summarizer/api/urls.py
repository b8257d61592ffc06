from django.urls import URLPattern, URLResolver, include, path

from summarizer.api import views

_job = [
    path("", views.SummaryJobView.as_view(), name="api-summary-job"),
    path("cancel/", views.CancelView.as_view(), name="api-summary-job-cancel"),
    path("briefings/", views.JobBriefingsView.as_view(), name="api-summary-job-choose"),
    path("retry/", views.RetryView.as_view(), name="api-summary-job-retry"),
    path("download.<slug:extension>", views.SummaryJobFileView.as_view(), name="api-summary-job-download"),
]
_summary = [
    path("", views.SummaryView.as_view(), name="api-summary"),
    path("edits/", views.EditsView.as_view(), name="api-summary-edit"),
    path("briefing/", views.BriefingView.as_view(), name="api-summary-choose"),
    path("automatic-links/", views.LinksView.as_view(), name="api-summary-links"),
    path("download.<slug:extension>", views.SummaryFileView.as_view(), name="api-summary-download"),
]
_project: list[URLPattern | URLResolver] = [
    path("summary-jobs/", views.SummaryJobsView.as_view(), name="api-summary-jobs"),
    path("summary-jobs/<int:summary_job_id>/", include(_job)),
    path("summaries/", views.SummariesView.as_view(), name="api-summaries"),
    path("summaries/<int:summary_id>/", include(_summary)),
]

urlpatterns = [path("projects/<int:project_id>/", include(_project))]
