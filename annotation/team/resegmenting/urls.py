from django.urls import path

from annotation.team.resegmenting import api, views

pages = [
    path("flags/", views.flags, name="flags"),
    path("segments/<int:segment_id>/recut/", views.resegment, name="recut"),
]
calls = [
    path("flags/", api.FlagsView.as_view(), name="api-flags"),
    path("segments/<int:segment_id>/flag/", api.FlagView.as_view(), name="api-flag"),
    path("segments/<int:segment_id>/recut/", api.ResegmentView.as_view(), name="api-recut"),
]
