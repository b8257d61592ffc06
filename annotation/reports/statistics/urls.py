from django.urls import path

from annotation.reports.statistics import api, pairs_api, views

pages = [
    path("trends/", views.trends, name="trends"),
    path("annotators/", views.annotators, name="annotators"),
    path("map/", views.document_map, name="document-map"),
    path("contradictions/", views.contradictions, name="contradictions"),
    path("quick-votes/", views.quick, name="quick-votes"),
    path("pairs/", views.pairs, name="pairs"),
    path("catch-up/", views.catch_up, name="catch-up"),
]
calls = [
    path("catch-up/", api.CatchUpView.as_view(), name="api-catch-up"),
    path("trends/", api.TrendsView.as_view(), name="api-trends"),
    path("annotators/", api.AnnotatorsView.as_view(), name="api-annotators"),
    path("annotators/habits/", api.HabitsView.as_view(), name="api-habits"),
    path("annotators/set-asides/", api.SetAsidesView.as_view(), name="api-set-asides"),
    path("document-ties/", api.TiesView.as_view(), name="api-ties"),
    path("contradictions/", api.ContradictionsView.as_view(), name="api-contradictions"),
    path("quick-votes/", api.QuickVotesView.as_view(), name="api-quick-votes"),
    path("status/", api.StatusView.as_view(), name="api-status"),
    path("pairs/", pairs_api.PairsView.as_view(), name="api-pairs"),
]
