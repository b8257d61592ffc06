from django.urls import path

from annotation.reports.precision import api, views

pages = [
    path("precision/", views.precision, name="precision"),
    path("precision/<int:check_id>/abandon/", views.abandon_check, name="abandon-check"),
]
calls = [
    path("precision-checks/", api.ChecksView.as_view(), name="api-precision-checks"),
    path("precision-checks/costs/", api.CheckCostsView.as_view(), name="api-precision-check-costs"),
    path("precision-checks/<int:check_id>/", api.CheckView.as_view(), name="api-precision-check"),
    path(
        "precision-checks/<int:check_id>/abandon/", api.AbandonCheckView.as_view(), name="api-abandon-check"
    ),
]
