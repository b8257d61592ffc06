"""A summary's reply, and its shape for the schema."""

import datetime
from dataclasses import replace
from typing import Annotated, Any, NotRequired, TypedDict

from corpora.models import Member
from summarizer.api.serializers import ListedSummarySerializer
from summarizer.downloads import as_json
from summarizer.methods.results import LeftOut, TreeNode, WeightedWord, Wording
from summarizer.models import StoredSummary
from summarizer.reading import Reader
from summarizer.settled import Echo


class AlignedPassage(TypedDict):
    document: str
    document_id: int
    segment: str
    text: str
    label: str


class QuotedSentence(TypedDict):
    text: str
    document: str
    document_id: int
    document_index: Annotated[int, "Its place in the summary's `documents`."]
    date: datetime.date | None
    start: int
    end: int
    aligned_with: list[AlignedPassage]
    edit: Annotated[str, "`pinned` or `swapped`, where a lead has put it in."]
    verified_documents: Annotated[int, "The other documents that report it, by people's word."]
    automatic_documents: Annotated[int, "Those that report it by the aligner's word alone."]
    support: list[Wording]


class SummaryEdit(TypedDict):
    kind: Annotated[str, "`struck`, `pinned` or `swapped`."]
    document_id: int
    start: int
    end: int


class BriefingsChosen(TypedDict):
    briefings: int


class SummarySection(TypedDict):
    keywords: list[str]
    sentences: list[QuotedSentence]
    document_indexes: list[int]


class SummaryReply(TypedDict):
    """A topic that could not be summarized has an `error`, no sections, and none of the optional fields."""

    id: int
    job: int
    title: str
    topic: str
    error: str
    sentence_count: int
    document_count: int
    created_at: datetime.datetime
    document_ids: Annotated[list[int | None], "Null for a document that has been deleted."]
    sections: list[SummarySection]
    is_briefing: bool
    version: Annotated[str, "It changes with every edit."]
    withholds_links: Annotated[bool, "Automatic links are only counted, until you open them."]
    edits: Annotated[list[SummaryEdit], "For leads."]
    left_out: NotRequired[list[LeftOut]]
    documents: NotRequired[list[str]]
    length: NotRequired[int]
    budget: NotRequired[int]
    settings: NotRequired[dict[str, Any]]
    lambda_used: NotRequired[float | None]
    words: NotRequired[list[WeightedWord]]
    tree: NotRequired[TreeNode]
    notices: NotRequired[list[str]]


def summary_reply(member: Member, stored: StoredSummary) -> dict[str, Any]:
    reading, ids = Reader(member).read(stored), stored.document_ids
    content = as_json(replace(stored.result, summary=reading.summary), stored.deletion_notice)
    sentences = [each for section in content["sections"] for each in section["sentences"]]
    for sentence, echoes in zip(sentences, reading.echoes, strict=True):
        sentence |= {
            "document_id": ids[sentence["document_index"]],
            "aligned_with": list(map(_aligned, echoes)),
        }
    edits = [(edit.kind, *edit.sentence) for edit in stored.decided] if member.is_lead else []
    return {
        **ListedSummarySerializer(stored).data,
        **content,
        "document_ids": ids,
        "is_briefing": stored.is_briefing,
        "version": stored.version,
        "withholds_links": reading.withholds_links,
        "edits": [
            SummaryEdit(kind=kind, document_id=ids[index], start=start, end=end)
            for kind, index, start, end in edits
        ],
    }


def _aligned(echo: Echo) -> AlignedPassage:
    segment = echo.segment
    return {
        "document": segment.document.name,
        "document_id": segment.document_id,
        "segment": segment.name,
        "text": segment.text,
        "label": echo.label,
    }
