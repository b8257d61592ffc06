from django.urls import include, path

from workspace.api import projects

_project = [
    path("", projects.ProjectView.as_view(), name="api-project"),
    path("overview/", projects.OverviewView.as_view(), name="api-overview"),
    path("loss/", projects.LossView.as_view(), name="api-project-loss"),
    path("documents/<int:document_id>/", projects.DocumentView.as_view(), name="api-document"),
    path("documents/<int:document_id>/loss/", projects.LossView.as_view(), name="api-document-loss"),
    path("uploads/<int:upload_id>/loss/", projects.LossView.as_view(), name="api-upload-loss"),
    path(
        "uploads/<int:upload_id>/documents/",
        projects.UploadDocumentsView.as_view(),
        name="api-upload-documents",
    ),
]

urlpatterns = [path("projects/<int:project_id>/", include(_project))]
