from django.urls import include, path

from workspace.transfer import api, views

_project = [
    path("project-file/", views.project_file, name="project-file"),
    path("earlier-annotators/", views.earlier_annotators, name="earlier-annotators"),
    path("earlier-annotators/<int:annotator_id>/", views.continue_annotator, name="continue-annotator"),
]
_api = [
    path("arrivals/", api.ProjectImportsView.as_view(), name="api-arrivals"),
    path("arrivals/<int:arrival_id>/", api.ProjectImportView.as_view(), name="api-arrival"),
    path("projects/<int:project_id>/project-file/", api.ProjectFileView.as_view(), name="api-project-file"),
    path(
        "projects/<int:project_id>/earlier-annotators/",
        api.EarlierAnnotatorsView.as_view(),
        name="api-earlier-annotators",
    ),
]

urlpatterns = [
    path("projects/bring-in/", views.bring_in, name="bring-in"),
    path("projects/bring-in/<int:arrival_id>/discard/", views.discard, name="discard-arrival"),
    path("projects/<int:project_id>/", include(_project)),
    path("api/v1/", include(_api)),
]
