from django.urls import path

from annotation.candidates.automatic import api, views

pages = [path("goal/", views.goal, name="goal"), path("start/", views.start, name="start")]
calls = [path("goal/", api.GoalView.as_view(), name="api-goal")]
