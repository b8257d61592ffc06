from django.urls import path

from annotation.reports.own_models import api, views

_MODEL = "own-models/<int:model_id>/"

pages = [
    path(_MODEL, views.own_model, name="own-model"),
    path(f"{_MODEL}disagreements/", views.disagreements, name="own-model-disagreements"),
]
calls = [
    path(f"{_MODEL}comparison/", api.ModelComparisonView.as_view(), name="api-own-model-comparison"),
    path(f"{_MODEL}disagreements/", api.DisagreementsView.as_view(), name="api-own-model-disagreements"),
]
