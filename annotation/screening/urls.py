from django.urls import path

from annotation.screening import api, views

pages = [path("screen/", views.screen, name="screen")]
calls = [
    path("screen/", api.TasksView.as_view(), name="api-screen"),
    path("screen/answers/", api.AnswersView.as_view(), name="api-answers"),
]
