from django.contrib import admin
from django.urls import include, path

from annotation import urls as annotation
from monalign.pages import health, jobs

admin.autodiscover()
admin.site.site_header = admin.site.site_title = "Monalign"

urlpatterns = [
    # Addresses are tried in order, and most requests are votes.
    path("api/v1/", include("monalign.api.urls")),
    path("", include("workspace.urls")),
    path("", include("summarizer.urls")),
    path("", include(annotation.pages)),
    path("", include("corpora.urls")),
    path("accounts/", include("accounts.urls")),
    path("admin/", admin.site.urls),
    path("jobs/", jobs.all_jobs, name="all-jobs"),
    path("jobs/<int:job_id>/cancel/", jobs.cancel_job, name="cancel-any-job"),
    path("jobs/<int:job_id>/retry/", jobs.retry_job, name="retry-any-job"),
    path("healthz", health.healthz, name="healthz"),
]
