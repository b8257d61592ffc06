from django.urls import path

from annotation.team.planning import api, views

pages = [
    path("votes-needed/", views.votes_needed, name="votes-needed"),
    path("topics/", views.topics, name="topics"),
    path("annotators/<int:annotator_id>/set-aside/", views.set_aside, name="set-aside"),
    path("annotators/set-asides/<int:set_aside_id>/restore/", views.restore, name="restore-votes"),
]
calls = [
    path("votes-needed/", api.VotesNeededView.as_view(), name="api-votes-needed"),
    path("topics/plan/", api.TopicPlanView.as_view(), name="api-topic-plan"),
    path("annotators/<int:annotator_id>/set-aside/", api.SetAsideView.as_view(), name="api-set-aside"),
    path(
        "annotators/set-asides/<int:set_aside_id>/restore/",
        api.RestoreView.as_view(),
        name="api-restore-votes",
    ),
]
