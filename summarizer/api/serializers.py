from typing import Any

from rest_framework import serializers

from common.api.fields import Id
from corpora.search import MAX_QUERY_CHARACTERS
from jobs.models import State
from summarizer.editing import ACTIONS, Named
from summarizer.methods import METHODS, UNITS
from summarizer.models import Source, StoredSummary, SummaryJob


class SummaryRequest(serializers.Serializer):
    source = serializers.ChoiceField(Source.choices)  # type: ignore[assignment]
    topic = serializers.CharField(default="", help_text="Its name. Not needed in a project with one topic.")
    documents = serializers.ListField(child=Id(), default=list, help_text="Their ids.")
    query = serializers.CharField(default="", max_length=MAX_QUERY_CHARACTERS)
    settings = serializers.DictField(
        default=dict,
        help_text=f"Any of method ({', '.join(METHODS)}), length, unit ({', '.join(UNITS)}), "
        "alpha, lambda and link_threshold.",
    )


class SummaryFilter(serializers.Serializer):
    job = Id(required=False)
    topic = serializers.CharField(required=False)
    latest = serializers.BooleanField(default=False, help_text="Only each topic's latest summary.")
    briefing = serializers.BooleanField(default=False, help_text="Only each topic's briefing.")


class SummaryEditRequest(serializers.Serializer):
    action = serializers.ChoiceField(list(ACTIONS), help_text="`undo` takes back the edit of this sentence.")
    document = Id(help_text="The id of the sentence's document.")
    start = serializers.IntegerField(min_value=0, help_text="Where the sentence starts in it.")
    replaces_document = Id(required=False, help_text="For `swap`: the sentence that goes.")
    replaces_start = serializers.IntegerField(min_value=0, default=0)
    seen = serializers.CharField(
        required=False, help_text="The `version` that you read. A later one refuses the edit."
    )


def edit_arguments(data: dict[str, Any]) -> dict[str, Any]:
    """For `edit_summary`."""
    replaces = (
        Named(data["replaces_document"], data["replaces_start"]) if "replaces_document" in data else None
    )
    return {
        "action": data["action"],
        "sentence": Named(data["document"], data["start"]),
        "replaces": replaces,
        "seen": data.get("seen"),
    }


class SummaryLinksRequest(serializers.Serializer):
    confirm = serializers.BooleanField(
        default=False, help_text="Give up checking the model in this summary's topics."
    )


class SummaryJobSerializer(serializers.ModelSerializer):
    settings = serializers.DictField(source="options")
    documents = serializers.ListField(child=serializers.IntegerField(), source="document_ids")
    topic = serializers.CharField(source="topic.name", default=None, allow_null=True)
    started_by = serializers.CharField(source="started_by.username", default=None, allow_null=True)
    state = serializers.ChoiceField(State.choices)
    progress = serializers.FloatField(source="job.overall_progress", default=1)
    step = serializers.CharField(source="job.step", default="")
    error = serializers.CharField(source="job.error", default="")

    class Meta:
        model = SummaryJob
        fields = (
            *("id", "title", "source", "topic", "documents", "query", "settings"),
            *("state", "progress", "step", "error", "started_by", "created_at"),
        )


class ListedSummarySerializer(serializers.ModelSerializer):
    job = serializers.IntegerField(source="summary_job_id")

    class Meta:
        model = StoredSummary
        fields = ("id", "job", "title", "error", "sentence_count", "document_count", "created_at")
