from django.urls import include, path

from summarizer import editing_views, views

_summaries = [
    path("", views.summaries, name="summaries"),
    path("new/", views.new_summary, name="summary-new"),
    path("briefing/", views.briefing, name="summary-briefing"),
    path("<int:summary_id>/", views.summary, name="summary"),
    path("<int:summary_id>/source/<int:document_id>/<int:start>/", views.source, name="summary-source"),
    path("<int:summary_id>/sources/", editing_views.sources, name="summary-sources"),
    path("<int:summary_id>/edits/", editing_views.edit, name="summary-edit"),
    path("<int:summary_id>/briefing/", editing_views.choose_briefing, name="summary-choose"),
    path("<int:summary_id>/automatic-links/", views.open_links, name="summary-links"),
    path("jobs/<int:summary_job_id>/briefings/", editing_views.choose_job, name="summary-job-choose"),
    path("<int:summary_id>/download.<slug:extension>", views.download_summary, name="summary-download"),
    path("jobs/<int:summary_job_id>/", views.summary_job, name="summary-job"),
    path("jobs/<int:summary_job_id>/delete/", views.delete_summaries, name="summary-job-delete"),
    path(
        "jobs/<int:summary_job_id>/download.<slug:extension>", views.download_job, name="summary-job-download"
    ),
]

urlpatterns = [path("projects/<int:project_id>/summaries/", include(_summaries))]
