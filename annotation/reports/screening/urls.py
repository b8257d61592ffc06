from django.urls import path

from annotation.reports.screening import api, views

pages = [
    path("screening/", views.screening, name="screening"),
    path("screening/<int:screening_id>/screeners/", views.screeners, name="screeners"),
    path("screening/<int:screening_id>/stop/", views.stop, name="stop-screening"),
    path("screening/annotators/<int:annotator_id>/set-aside/", views.set_aside, name="screening-aside"),
]
calls = [
    path("screenings/", api.ScreeningsView.as_view(), name="api-screenings"),
    path("screenings/figures/", api.ScreeningFiguresView.as_view(), name="api-screening-figures"),
    path("screenings/notes/", api.ScreenersNotesView.as_view(), name="api-screening-notes"),
    path("screenings/<int:screening_id>/screeners/", api.ScreenersView.as_view(), name="api-screeners"),
    path("screenings/<int:screening_id>/stop/", api.StopScreeningView.as_view(), name="api-stop-screening"),
    path(
        "screenings/annotators/<int:annotator_id>/set-aside/",
        api.ScreeningAsideView.as_view(),
        name="api-screening-aside",
    ),
]
