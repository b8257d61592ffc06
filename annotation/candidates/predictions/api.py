"""Own models. Their tables go through the same steps as uploads of documents."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.candidates.imports.options import LABELS
from annotation.candidates.predictions.changing import change_model, remove_model
from annotation.candidates.predictions.importing import start_predictions
from annotation.candidates.predictions.options import PredictionOptions
from annotation.candidates.predictions.queueing import queue_by_model
from annotation.candidates.predictions.to_score import (
    DEFAULT_PER_SEGMENT,
    FORMATS,
    WHICH,
    Wanted,
    pairs_to_score,
)
from annotation.candidates.ranking.api import RankingReply
from annotation.models import OwnModel
from annotation.models.own_models import LONGEST_MODEL_NAME
from common.api.describing import described
from common.api.fields import Id, Number
from common.downloads import Download, attachment
from common.ids import LARGEST_ID
from corpora.access import FileAPIView, LeadAPIView
from corpora.api import uploads
from corpora.models import Member, Upload


def model_in(member: Member, model_id: int) -> OwnModel:
    return get_object_or_404(member.project.own_models.with_figures(), pk=model_id)


class TableOptions(uploads.Options):
    model = serializers.CharField(
        max_length=LONGEST_MODEL_NAME,
        required=False,
        help_text="Its name. Otherwise the table's `model` column, or the file's name.",
    )
    replace = serializers.BooleanField(
        required=False, help_text="All its earlier predictions go, and not only those for the table's pairs."
    )
    labels = serializers.DictField(
        child=serializers.ChoiceField(LABELS), required=False, help_text="What the table's own labels mean."
    )
    skip_bad_rows = serializers.BooleanField(required=False)

    def validate(self, attrs: dict) -> dict:
        PredictionOptions(**attrs).check()
        return attrs


class PredictionsRequest(uploads.PreviewChoice):
    file = serializers.FileField(allow_empty_file=True)
    options = TableOptions(required=False)


class PredictionsChange(serializers.Serializer):
    options = TableOptions(help_text="They replace the earlier ones.")


class OwnModelReply(serializers.ModelSerializer):
    predictions = serializers.IntegerField(help_text="How many were brought in.")
    lowest = serializers.FloatField(help_text="A label is the score 0 or 1.")
    highest = serializers.FloatField()
    aligns_from = serializers.FloatField(help_text="The cutoff, or else the middle of its scale.")

    class Meta:
        model = OwnModel
        fields = [
            *("id", "name", "kind", "predictions", "lowest", "highest"),
            *("cutoff", "aligns_from", "feeds_aligner", "changed_at"),
        ]


class OwnModelChange(serializers.Serializer):
    name = serializers.CharField(max_length=LONGEST_MODEL_NAME)
    cutoff = Number(allow_null=True, help_text="The score from which it aligns a pair.")
    feeds_aligner = serializers.BooleanField()


class ModelQueueRequest(serializers.Serializer):
    """With neither `count` nor `at_least`, all the pairs that it aligns."""

    count = serializers.IntegerField(
        min_value=1, max_value=LARGEST_ID, required=False, help_text="At most so many, the best first."
    )
    at_least = Number(required=False, help_text="The lowest score, on the model's own scale.")
    keep_queue = serializers.BooleanField(
        default=False, help_text="Otherwise they replace the ranked pairs that nobody has begun."
    )


class ToScoreQuery(serializers.Serializer):
    pairs = serializers.ChoiceField(WHICH, default="unjudged", help_text="Judged ones come without labels.")
    per_segment = serializers.IntegerField(
        min_value=1, max_value=10**6, default=DEFAULT_PER_SEGMENT, help_text="Each segment's best candidates."
    )
    count = serializers.IntegerField(
        min_value=1, max_value=LARGEST_ID, required=False, help_text="Of those, the best so many."
    )
    new_to = Id(required=False, help_text="Leaves out the pairs that this model has a prediction for.")
    restricted = serializers.BooleanField(
        default=False, help_text="Includes the documents that are not to be passed on."
    )
    type = serializers.ChoiceField(list(FORMATS), default="tsv")
    confirm = serializers.BooleanField(
        default=False, help_text="Heeds the warning `predictions_unopened`, where a model made the ranking."
    )


def file_to_score(member: Member, query: dict[str, Any]) -> Download:
    file_type, confirmed, model_id = query.pop("type"), query.pop("confirm"), query.pop("new_to", None)
    wanted = Wanted(new_to=model_in(member, model_id) if model_id else None, **query)
    return pairs_to_score(member, wanted, file_type, confirmed=confirmed)


class _OfPredictions(uploads.UploadsBase):
    def uploads(self) -> QuerySet[Upload]:
        return self.member.project.uploads.of_predictions()


class TablesView(_OfPredictions, uploads.UploadsView):
    @described(uploads.UploadReply, body=PredictionsRequest, status=202)
    def post(self, request: Request, project_id: int) -> Response:
        """Send a model's scores or labels as multipart form data, then poll as for any import."""
        body = self.body(PredictionsRequest)
        body["file"] = (body["file"].name, body["file"])
        return self.accepted(start_predictions(project=self.member.project, **body))


class TableView(_OfPredictions, uploads.UploadView):
    @described(uploads.UploadReply, body=PredictionsChange, status=202)
    def put(self, request: Request, project_id: int, upload_id: int) -> Response:
        """Read the same table again with other options, for a new preview."""
        return self.read_again(PredictionsChange)


class ConfirmTableView(_OfPredictions, uploads.ConfirmView):
    pass


class ToScoreView(FileAPIView, LeadAPIView):
    @described(files=FORMATS.values(), query=ToScoreQuery)
    def get(self, request: Request, project_id: int) -> HttpResponseBase:
        """Pairs with their texts, for a model to score."""
        return attachment(file_to_score(self.member, self.query(ToScoreQuery)))


class OwnModelsView(LeadAPIView):
    @described(page_of=OwnModelReply)
    def get(self, request: Request, project_id: int) -> Response:
        """The models whose predictions were brought in."""
        return self.page(self.member.project.own_models.with_figures(), OwnModelReply)


class OwnModelView(LeadAPIView):
    @described(OwnModelReply)
    def get(self, request: Request, project_id: int, model_id: int) -> Response:
        """One model."""
        return Response(OwnModelReply(model_in(self.member, model_id)).data)

    @described(OwnModelReply, body=OwnModelChange)
    def patch(self, request: Request, project_id: int, model_id: int) -> Response:
        """Rename it, set its cutoff, or say whether the aligner uses it."""
        model = model_in(self.member, model_id)
        change_model(model=model, **self.body(OwnModelChange))
        return Response(OwnModelReply(model).data)

    @described()
    def delete(self, request: Request, project_id: int, model_id: int) -> Response:
        """Remove it with its predictions. The pairs that it queued stay."""
        remove_model(model=model_in(self.member, model_id))
        return Response(status=204)


class ModelQueueView(LeadAPIView):
    @described(RankingReply, body=ModelQueueRequest, status=202)
    def post(self, request: Request, project_id: int, model_id: int) -> Response:
        """Rank by its predictions. A second job then queues its best pairs."""
        ranking = queue_by_model(model=model_in(self.member, model_id), **self.body(ModelQueueRequest))
        return Response(RankingReply(ranking).data, status=202)
