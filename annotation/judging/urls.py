from django.urls import path

from annotation.judging import api, views

pages = [
    path("judge/", views.judge, name="judge"),
    path("history/", views.history, name="history"),
    path("history/<int:pair_id>/", views.revise, name="revise-vote"),
]
calls = [
    path("votes/", api.VotesView.as_view(), name="api-votes"),
    path("queue/", api.QueueView.as_view(), name="api-queue"),
    path("neighbours/", api.NeighboursView.as_view(), name="api-neighbours"),
    path("queue/put-off/", api.PutOffView.as_view(), name="api-put-off"),
    path("votes/surplus/", api.SurplusView.as_view(), name="api-surplus"),
    path("history/", api.HistoryView.as_view(), name="api-history"),
]
