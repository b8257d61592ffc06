from django.urls import path

from annotation.exports import api, views

pages = [
    path("export/", views.export, name="export"),
    path("export/restricted/", views.restricted, name="restricted"),
    path("export/<slug:name>/", views.download, name="download"),
]
calls = [
    path("exports/", api.ExportsView.as_view(), name="api-exports"),
    path("exports/<slug:name>/", api.ExportView.as_view(), name="api-export"),
    path("restricted-documents/", api.RestrictedView.as_view(), name="api-restricted"),
]
