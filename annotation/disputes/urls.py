from django.urls import path

from annotation.disputes import api, views

pages = [
    path("disputes/", views.disputes, name="disputes"),
]
calls = [
    path("results/", api.ResultsView.as_view(), name="api-results"),
    path("verdicts/", api.VerdictsView.as_view(), name="api-verdicts"),
    path("verdicts/<int:verdict_id>/undo/", api.UndoVerdictView.as_view(), name="api-undo-verdict"),
    path("pairs/<int:pair_id>/discussion/", api.DiscussionView.as_view(), name="api-discussion"),
    path("pairs/<int:pair_id>/proposal/", api.ProposalView.as_view(), name="api-propose-label"),
]
