from datetime import datetime
from functools import partial
from typing import Literal, TypedDict

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.describing import described
from accounts.api.fields import Id
from annotation.api.fields import SearchQuery
from annotation.api.replies import Label, ShownPair
from annotation.history import entries_for, own_votes
from annotation.queue import judging_annotator
from corpora.access import ProjectAPIView


class HistoryQuery(SearchQuery):
    label = serializers.CharField(
        max_length=20, required=False, allow_blank=True, help_text="A label's code, or surplus."
    )  # type: ignore[assignment]
    before = Id(required=False, help_text="Only votes with a lower id.")


class EarlierVote(TypedDict):
    id: int
    sequence: int
    label: Label | None
    tags: list[str]
    note: str
    guidelines_version: int | None
    time: datetime


class HistoryEntry(EarlierVote):
    pair: ShownPair
    state: Literal["revisable", "retired", "set_aside", "surplus", "final"]
    earlier: list[EarlierVote]


class HistoryView(ProjectAPIView):
    @described(page_of=HistoryEntry, query=HistoryQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """Your last word on each pair, newest first. To revise one, cast a vote with a higher sequence."""
        annotator, query = judging_annotator(self.member), self.asked(HistoryQuery)
        before = query.pop("before", None)
        votes = own_votes(annotator, **query)
        return self.page(votes.filter(pk__lt=before) if before else votes, partial(entries_for, annotator))
