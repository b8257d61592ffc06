from rest_framework import serializers

from common.api.fields import Id
from corpora.search import MAX_QUERY_CHARACTERS
from jobs.models import State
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
