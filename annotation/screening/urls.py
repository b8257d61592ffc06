from django.urls import URLPattern, path

from annotation.screening import api

pages: list[URLPattern] = []
calls = [
    path("screen/", api.TasksView.as_view(), name="api-screen"),
    path("screen/answers/", api.AnswersView.as_view(), name="api-answers"),
]
