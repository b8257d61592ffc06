from django.urls import path

from annotation.candidates.imports import api, views

pages = [
    path("imports/", views.imports, name="imports"),
    path("imports/ask/", views.ask, name="ask-the-team"),
    path("imports/<int:upload_id>/", views.preview, name="import-preview"),
    path("imports/<int:upload_id>/undo/", views.undo, name="undo-import"),
]
calls = [
    path("imports/", api.ImportsView.as_view(), name="api-imports"),
    path("imports/ask/", api.AskView.as_view(), name="api-ask-the-team"),
    path("imports/<int:upload_id>/", api.ImportView.as_view(), name="api-import"),
    path("imports/<int:upload_id>/confirm/", api.ConfirmImportView.as_view(), name="api-confirm-import"),
    path("imports/<int:upload_id>/undo/", api.UndoImportView.as_view(), name="api-undo-import"),
]
