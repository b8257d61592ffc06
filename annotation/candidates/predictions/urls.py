from django.urls import path

from annotation.candidates.predictions import api, views

pages = [
    path("predictions/", views.predictions, name="predictions"),
    path("predictions/to-score/", views.to_score, name="pairs-to-score"),
    path("predictions/<int:upload_id>/", views.preview, name="predictions-preview"),
    path("imports/<int:upload_id>/as-predictions/", views.as_predictions, name="as-predictions"),
    path("own-models/<int:model_id>/change/", views.change, name="change-own-model"),
    path("own-models/<int:model_id>/queue/", views.queue, name="queue-by-model"),
    path("own-models/<int:model_id>/remove/", views.remove, name="remove-own-model"),
]
calls = [
    path("predictions/", api.TablesView.as_view(), name="api-prediction-tables"),
    path("predictions/to-score/", api.ToScoreView.as_view(), name="api-pairs-to-score"),
    path("predictions/<int:upload_id>/", api.TableView.as_view(), name="api-prediction-table"),
    path(
        "predictions/<int:upload_id>/confirm/", api.ConfirmTableView.as_view(), name="api-confirm-predictions"
    ),
    path("own-models/", api.OwnModelsView.as_view(), name="api-own-models"),
    path("own-models/<int:model_id>/", api.OwnModelView.as_view(), name="api-own-model"),
    path("own-models/<int:model_id>/queue/", api.ModelQueueView.as_view(), name="api-queue-by-model"),
]
