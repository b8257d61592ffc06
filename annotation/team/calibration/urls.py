from django.urls import path

from annotation.team.calibration import api, views

pages = [
    path("calibration/", views.rounds, name="calibration"),
    path("calibration/start/", views.start, name="start-round"),
    path("calibration/<int:round_id>/", views.report, name="calibration-round"),
    path("calibration/<int:round_id>/close/", views.close, name="close-round"),
]
calls = [
    path("calibration/", api.RoundsView.as_view(), name="api-rounds"),
    path("calibration/<int:round_id>/", api.RoundView.as_view(), name="api-round"),
    path("calibration/<int:round_id>/close/", api.CloseRoundView.as_view(), name="api-close-round"),
]
