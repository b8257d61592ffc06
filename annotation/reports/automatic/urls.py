from django.urls import path

from annotation.reports.automatic import api, views

_TWO = "automatic/documents/<int:document_id>/<int:other_id>/"

pages = [
    path("automatic/", views.automatic, name="automatic"),
    path("automatic/threshold/", views.threshold, name="automatic-threshold"),
    path("automatic/versions/<int:number>/freeze/", views.freeze, name="automatic-freeze"),
    path("automatic/versions/<int:number>/return/", views.return_to, name="automatic-return"),
    path("automatic/documents/", views.listing, name="automatic-list"),
    path(_TWO, views.documents, name="automatic-documents"),
]
calls = [
    path("automatic/", api.AutomaticView.as_view(), name="api-automatic"),
    path("automatic/versions/", api.VersionsView.as_view(), name="api-automatic-versions"),
    path("automatic/versions/<int:number>/freeze/", api.FreezeView.as_view(), name="api-freeze-version"),
    path("automatic/versions/<int:number>/return/", api.ReturnView.as_view(), name="api-return-to-version"),
    path("automatic/send/", api.SendingView.as_view(), name="api-send-to-people"),
    path(_TWO, api.DrawingView.as_view(), name="api-automatic-links"),
]
