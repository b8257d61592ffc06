"""What the side-by-side screen calls. No reply tells which pairs are rows, or what anyone else linked."""

from functools import cached_property
from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.core.eligibility import judging_annotator
from annotation.core.results import open_results
from annotation.display.api import OwnRequest, as_own
from annotation.models import Annotator
from annotation.side_by_side import replies
from annotation.side_by_side.document_pairs import MAX_SEGMENTS, DocumentPair, document_pair_in
from annotation.side_by_side.drafts import Choice, save_choices
from annotation.side_by_side.proposals import propose_pair
from annotation.side_by_side.state import own_work, results_between, shown_documents
from annotation.side_by_side.submitting import reopen, submit
from annotation.side_by_side.suggestions import suggest
from common.api.describing import described
from common.api.fields import Id
from corpora.access import ProjectAPIView

MAX_PARTNERS = 100
MAX_CHOICES = 500


class PartnerChoice(serializers.Serializer):
    segment = Id()
    label = serializers.CharField(max_length=20, default="similar", help_text="similar or partial.")  # type: ignore[assignment]


class SegmentChoice(serializers.Serializer):
    segment = Id()
    partners = serializers.ListField(
        child=PartnerChoice(), max_length=MAX_PARTNERS, help_text="Empty for none."
    )


class ChoicesRequest(OwnRequest):
    choices = serializers.ListField(child=SegmentChoice(), max_length=MAX_CHOICES)


class FinishRequest(OwnRequest):
    revision = serializers.IntegerField(min_value=0, help_text="Of the draft that you last saw.")
    change_votes = serializers.BooleanField(
        default=False, help_text="Whether your votes in the queue are to change where the links differ."
    )


class SuggestionsRequest(OwnRequest):
    segment = Id()
    links = serializers.ListField(
        child=serializers.ListField(child=Id(), min_length=2, max_length=2),
        max_length=4 * MAX_SEGMENTS,
        default=list,
        help_text="Your links so far, to learn from.",
    )
    decided = serializers.ListField(child=Id(), max_length=2 * MAX_SEGMENTS, default=list)


class ProposedPairRequest(serializers.Serializer):
    a = Id()
    b = Id()


class _DocumentPairView(ProjectAPIView):
    @cached_property
    def document_pair(self) -> DocumentPair:
        return document_pair_in(self.member.project, self.kwargs["document_id"], self.kwargs["other_id"])

    def read(self, shape: type[OwnRequest]) -> tuple[Annotator, DocumentPair, dict[str, Any]]:
        annotator, document_pair = judging_annotator(self.member), self.document_pair
        return annotator, document_pair, as_own(self.body(shape), self.user.pk)


class ComparisonView(_DocumentPairView):
    @described(replies.Comparison)
    def get(self, request: Request, **ids: int) -> Response:
        """Two documents of one topic, and your own work on them if you judge."""
        work = own_work(judging_annotator(self.member), self.document_pair) if self.member.annotates else None
        return Response({"documents": shown_documents(self.document_pair), "work": work})


class LinksView(_DocumentPairView):
    @described(replies.Links)
    def get(self, request: Request, **ids: int) -> Response:
        """The alignments and disputes between two documents. Like all results, it makes your votes final."""
        return Response({"links": results_between(self.document_pair, open_results(self.member))})


class ChoicesView(_DocumentPairView):
    @described(replies.Work, body=ChoicesRequest)
    def post(self, request: Request, **ids: int) -> Response:
        """Save choices to your draft. Each replaces all links of its segment."""
        annotator, document_pair, data = self.read(ChoicesRequest)
        choices = [
            Choice(each["segment"], {partner["segment"]: partner["label"] for partner in each["partners"]})
            for each in data["choices"]
        ]
        save_choices(annotator=annotator, document_pair=document_pair, choices=choices)
        return Response(own_work(annotator, document_pair))


class SuggestionsView(_DocumentPairView):
    @described(replies.Suggestions, body=SuggestionsRequest)
    def post(self, request: Request, **ids: int) -> Response:
        """A segment's likeliest partners, given the choices that you send. Nothing is stored."""
        _annotator, document_pair, data = self.read(SuggestionsRequest)
        return Response({"suggestions": suggest(document_pair, **data)})


class SubmitView(_DocumentPairView):
    @described(replies.Work, body=FinishRequest)
    def post(self, request: Request, **ids: int) -> Response:
        """Make your draft your judgment of every pair between the two documents."""
        annotator, document_pair, data = self.read(FinishRequest)
        submit(annotator=annotator, document_pair=document_pair, **data)
        return Response(own_work(annotator, document_pair))


class ReopenView(_DocumentPairView):
    @described(replies.Work, body=OwnRequest)
    def post(self, request: Request, **ids: int) -> Response:
        """Make your links a draft again. Your submission counts until you submit again."""
        annotator, document_pair, _data = self.read(OwnRequest)
        reopen(annotator=annotator, document_pair=document_pair)
        return Response(own_work(annotator, document_pair))


class ProposalsView(ProjectAPIView):
    @described(body=ProposedPairRequest)
    def post(self, request: Request, project_id: int) -> Response:
        """Ask for a pair of segments to be judged. The reply is the same if it is a pair already."""
        propose_pair(member=self.member, **self.body(ProposedPairRequest))
        return Response(status=204)
