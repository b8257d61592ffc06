"""The shapes of the judging and results routes' replies, for the schema. No reply passes through them."""

import datetime
from typing import Annotated, Literal, TypedDict
from uuid import UUID

from annotation.models import SettledBy, VerdictKind

Label = Literal["similar", "partial", "not", "unsure"]
Outcome = Literal["similar", "partial", "not", "disputed"]


class PassageDocument(TypedDict):
    id: int
    name: str
    title: str
    side: str
    source: str
    date: datetime.date | None


class Passage(TypedDict):
    segment: int
    name: str
    text: str
    shared: Annotated[list[tuple[int, int]], "Where the words are that both passages have, in code points."]
    own: Annotated[list[tuple[int, int]], "The words that only this passage has."]
    telling: Annotated[list[tuple[int, int]], "The names and numbers that only this passage has."]
    document: PassageDocument


class ShownPair(TypedDict):
    id: int
    a: Passage
    b: Passage


class DealtPair(ShownPair):
    sequence: Annotated[int, "The highest that you have used on this pair."]


class Progress(TypedDict):
    judged: int
    left: int


class WhyEmpty(TypedDict):
    code: str
    message: str


class GuidelinesNews(TypedDict):
    version: int
    read: Annotated[int, "The last version that you have read."]
    summaries: list[str]


class News(TypedDict):
    calibration: Annotated[list[int], "The pairs held that belong to a calibration round."]
    guidelines: GuidelinesNews


class Hand(TypedDict):
    held: Annotated[list[int], "The pairs reserved for you, in the order to judge them."]
    pairs: Annotated[list[DealtPair], "Those of them that `have` did not list."]
    progress: Annotated[Progress | None, "Null only if the call asked to leave it out."]
    empty: Annotated[WhyEmpty | None, "Why there is nothing to judge, and what happens next."]
    news: News


class _OwnVote(TypedDict):
    uuid: UUID
    sequence: int
    label: Label | None
    note: str
    tags: list[str]
    surplus: Annotated[bool, "It came after the pair had gone to others, so it is kept but not counted."]


class CastVote(_OwnVote):
    pair: int


class OwnVote(_OwnVote):
    pair: DealtPair


class SeenVote(TypedDict):
    annotator: str
    label: Label
    note: str


class TaggedVote(SeenVote):
    tags: list[str]


class VerdictReply(TypedDict):
    id: int
    pair: int
    label: Annotated[Label | None, "Null takes the verdict before it back."]
    kind: VerdictKind
    author: str
    reason: str
    time: datetime.datetime


class Result(ShownPair):
    outcome: Outcome
    settled_by: SettledBy | None
    votes: list[TaggedVote]
    verdicts: Annotated[list[VerdictReply], "Oldest first; the last one stands."]
    imported: Annotated[list[SeenVote], "Imported votes, then imported gold."]


class Outcomes(TypedDict):
    complete: int
    aligned: int
    rejected: int
    disputed: int
