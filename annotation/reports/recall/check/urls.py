from django.urls import path

from annotation.reports.recall.check import api, views

pages = [
    path("recall/checks/", views.start, name="recall-check"),
    path("recall/checks/<int:recall_check_id>/abandon/", views.abandon_check, name="abandon-recall-check"),
    path("recall/checks/<int:recall_check_id>/open/", views.open_check, name="open-recall-check"),
]
_ONE = "recall-checks/<int:recall_check_id>/"
calls = [
    path("recall-checks/", api.RecallChecksView.as_view(), name="api-recall-checks"),
    path(_ONE, api.RecallCheckView.as_view(), name="api-recall-check"),
    path(f"{_ONE}abandon/", api.AbandonRecallCheckView.as_view(), name="api-abandon-recall-check"),
    path(f"{_ONE}open/", api.OpenRecallCheckView.as_view(), name="api-open-recall-check"),
]
