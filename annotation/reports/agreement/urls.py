from django.urls import path

from annotation.reports.agreement import api, views

pages = [
    path("agreement/", views.agreement, name="agreement"),
]
calls = [
    path("agreement/", api.AgreementView.as_view(), name="api-agreement"),
    path("agreement/imported/", api.ImportedAgreementView.as_view(), name="api-imported-agreement"),
]
