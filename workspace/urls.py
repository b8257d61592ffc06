from django.urls import include, path

from workspace import views

_project = [
    path("", views.project, name="project"),
    path("archive/", views.archive, name="archive-project"),
    path("delete/", views.delete_project, name="delete-project"),
    path("documents/<int:document_id>/delete/", views.delete_document, name="delete-document"),
    path("uploads/<int:upload_id>/delete/", views.delete_upload, name="delete-upload"),
]

urlpatterns = [
    path("", views.projects, name="projects"),
    path("projects/new/", views.new_project, name="new-project"),
    path("projects/<int:project_id>/", include(_project)),
    path("", include("workspace.transfer.urls")),
]
