from django.urls import path

from annotation.reports.recall import api, views
from annotation.reports.recall.running.api import RecallOutlookView

pages = [
    path("recall/", views.recall, name="recall"),
    path("recall/rank/", views.rank_for_check, name="rank-for-check"),
    path("recall/audits/", views.audit, name="audit"),
    path("recall/methods/", views.method_comparison, name="pilot"),
]
calls = [
    path("yield/", api.YieldView.as_view(), name="api-yield"),
    path("recall/", RecallOutlookView.as_view(), name="api-recall"),
    path("audits/", api.AuditsView.as_view(), name="api-audits"),
    path("audits/costs/", api.AuditCostsView.as_view(), name="api-audit-costs"),
    path("audits/<int:audit_id>/", api.AuditView.as_view(), name="api-audit"),
    path("pilots/", api.MethodComparisonsView.as_view(), name="api-pilots"),
    path("pilots/<int:pilot_id>/", api.MethodComparisonView.as_view(), name="api-pilot"),
]
