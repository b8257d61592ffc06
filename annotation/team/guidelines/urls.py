from django.urls import path

from annotation.team.guidelines import api, views

pages = [
    path("guidelines/", views.guidelines, name="guidelines"),
    path("guidelines/panel/", views.panel, name="guidelines-panel"),
    path("guidelines/edit/", views.edit, name="edit-guidelines"),
    path("guidelines/examples/<int:example_id>/unpin/", views.unpin, name="unpin-example"),
    path("labels/", views.labels, name="labels"),
]
calls = [
    path("guidelines/", api.GuidelinesView.as_view(), name="api-guidelines"),
    path("guidelines/read/", api.ReadView.as_view(), name="api-guidelines-read"),
    path("guidelines/examples/", api.ExamplesView.as_view(), name="api-examples"),
    path("guidelines/examples/<int:example_id>/unpin/", api.UnpinView.as_view(), name="api-unpin"),
    path("labels/", api.LabelsView.as_view(), name="api-labels"),
]
