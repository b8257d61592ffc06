from django.urls import path

from annotation.candidates.ranking import api, views

pages = [
    path("candidates/", views.candidates, name="candidates"),
    path("candidates/paper/", views.paper_protocol, name="paper-protocol"),
    path("candidates/select/", views.select, name="select"),
    path("candidates/withdraw/", views.withdraw, name="withdraw"),
]
calls = [
    path("candidates/", api.CandidatesView.as_view(), name="api-candidates"),
    path("rankings/", api.RankingsView.as_view(), name="api-rankings"),
    path("rankings/paper/", api.PaperProtocolView.as_view(), name="api-paper-protocol"),
    path("rankings/<int:ranking_id>/", api.RankingView.as_view(), name="api-ranking"),
    path("selections/", api.SelectionsView.as_view(), name="api-selections"),
    path("selections/withdraw/", api.WithdrawView.as_view(), name="api-withdraw"),
    path("selections/<int:selection_id>/", api.SelectionView.as_view(), name="api-selection"),
]
