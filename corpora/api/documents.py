"""Topics, documents and segments."""

from typing import Any

from django.db.models import Count, Q, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from common.api.describing import described
from common.api.fields import Id
from corpora.access import ProjectAPIView, require_lead
from corpora.counts import with_segment_counts
from corpora.models import Document, Project, Segment, Topic
from corpora.restricting import documents_matching, restrict_documents
from corpora.search import MAX_QUERY_CHARACTERS, search_documents, search_segments


class TopicQuery(serializers.Serializer):
    name = serializers.CharField(required=False, help_text="The whole name.")


class TopicReply(serializers.ModelSerializer):
    documents = serializers.IntegerField(source="document_count")

    class Meta:
        model = Topic
        fields = ["id", "name", "documents"]


class _SearchQuery(serializers.Serializer):
    name = serializers.CharField(required=False, help_text="The whole name.")
    search = serializers.CharField(
        required=False,
        max_length=MAX_QUERY_CHARACTERS,
        help_text="Words that the text has, in any inflection. Those in quotes stand next to each other.",
    )


class DocumentQuery(_SearchQuery):
    topic = Id(required=False)
    upload = Id(required=False)
    side = serializers.CharField(required=False, allow_blank=True)
    restricted = serializers.BooleanField(required=False)
    date_from = serializers.DateField(required=False, source="date__gte")
    date_to = serializers.DateField(required=False, source="date__lte")
    q = serializers.CharField(
        default="", allow_blank=True, help_text="A part of the name, title, topic, side, source or licence."
    )


class ListedDocument(serializers.ModelSerializer):
    topic_name = serializers.CharField(source="topic.name")
    segments = serializers.IntegerField(source="segment_count")

    class Meta:
        model = Document
        fields = [
            *("id", "name", "title", "topic", "topic_name", "side", "date", "source", "licence"),
            *("restricted", "upload", "path", "checksum", "segments"),
        ]
        extra_kwargs = {
            "restricted": {"help_text": "Not to be passed on: exports leave its text out."},
            "checksum": {"help_text": "SHA-256 of the text as UTF-8."},
        }


class DocumentReply(ListedDocument):
    extra = serializers.DictField(child=serializers.CharField(), help_text="Its row's other columns.")

    class Meta(ListedDocument.Meta):
        fields = [*ListedDocument.Meta.fields, "extra", "text"]


class DocumentChange(serializers.Serializer):
    restricted = serializers.BooleanField(required=False, help_text="Not to be passed on.")


class SegmentQuery(_SearchQuery):
    document = Id(required=False)
    topic = Id(required=False, source="document__topic")


class SegmentReply(serializers.ModelSerializer):
    class Meta:
        model = Segment
        fields = ["id", "name", "document", "start", "end", "content_words", "retired", "text"]
        extra_kwargs = {
            "name": {"help_text": "The id that exports use."},
            "start": {"help_text": "In code points, into the document's text."},
            "retired": {"help_text": "It has been resegmented. Lists leave it out."},
        }


def _topics(project: Project) -> QuerySet[Topic]:
    published = Count("documents", filter=Q(documents__upload__published_at__isnull=False))
    return project.topics.published().annotate(document_count=published)


def listed_documents(ids: list[int]) -> Any:
    documents = Document.objects.filter(pk__in=ids).select_related("topic").defer("text", "extra")
    return ListedDocument(with_segment_counts(documents.order_by("pk")), many=True).data


class TopicsView(ProjectAPIView):
    @described(page_of=TopicReply, query=TopicQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """The topics, oldest first."""
        topics = _topics(self.member.project).filter(**self.query(TopicQuery))
        return self.page(topics.order_by("pk"), TopicReply)


class TopicView(ProjectAPIView):
    @described(TopicReply)
    def get(self, request: Request, project_id: int, topic_id: int) -> Response:
        """One topic."""
        return Response(TopicReply(get_object_or_404(_topics(self.member.project), pk=topic_id)).data)


class DocumentsView(ProjectAPIView):
    @described(page_of=ListedDocument, query=DocumentQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """The documents, oldest first, without their text."""
        project, wanted = self.member.project, self.query(DocumentQuery)
        words = wanted.pop("search", None)
        documents = documents_matching(project, wanted.pop("q")).filter(**wanted)
        if words is not None:
            return self.page(search_documents(project, words, documents), listed_documents)
        return self.page(documents.order_by("pk").values_list("pk", flat=True), listed_documents)


class StoredDocumentView(ProjectAPIView):
    def shown(self, document_id: int) -> Response:
        document = get_object_or_404(Document.objects.of(self.member.project), pk=document_id)
        return Response(DocumentReply(with_segment_counts([document])[0]).data)

    @described(DocumentReply)
    def get(self, request: Request, project_id: int, document_id: int) -> Response:
        """A document, with its text."""
        return self.shown(document_id)

    @described(DocumentReply, body=DocumentChange)
    def patch(self, request: Request, project_id: int, document_id: int) -> Response:
        """Mark a document as not to be passed on, or unmark it. For leads."""
        require_lead(self.member)
        get_object_or_404(Document.objects.of(self.member.project).only("pk"), pk=document_id)
        if change := self.body(DocumentChange):
            restrict_documents(project=self.member.project, document_ids=[document_id], **change)
        return self.shown(document_id)


class SegmentsView(ProjectAPIView):
    @described(page_of=SegmentReply, query=SegmentQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """The segments, in reading order."""
        project, wanted = self.member.project, self.query(SegmentQuery)
        words = wanted.pop("search", None)
        segments = Segment.objects.of(project).current().filter(**wanted)
        if words is not None:
            return self.page(search_segments(project, words, segments if wanted else None), self.shown)
        return self.page(segments.in_reading_order().values_list("pk", flat=True), self.shown)

    def shown(self, ids: list[int]) -> Any:
        return SegmentReply(Segment.objects.filter(pk__in=ids).in_reading_order(), many=True).data


class SegmentView(ProjectAPIView):
    @described(SegmentReply)
    def get(self, request: Request, project_id: int, segment_id: int) -> Response:
        """One segment."""
        segment = get_object_or_404(Segment.objects.of(self.member.project), pk=segment_id)
        return Response(SegmentReply(segment).data)
