"""The shapes of the judging routes' replies, for the schema. No reply passes through them."""

from datetime import datetime
from typing import Annotated, Literal, TypedDict
from uuid import UUID

from annotation.display.api import Label, ShownPair


class DealtPair(ShownPair):
    sequence: Annotated[int, "The highest that you have used on this pair."]


class Progress(TypedDict):
    judged: int
    left: int


class WhyEmpty(TypedDict):
    code: str
    message: str


class WhySurplus(TypedDict):
    code: Literal[
        "retired", "round_closed", "archived", "set_aside", "restored", "exposed", "no_slot", "unknown"
    ]
    message: str


class GuidelinesNews(TypedDict):
    version: int
    read: Annotated[int, "The last version that you have read."]
    summaries: list[str]


class News(TypedDict):
    calibration: Annotated[list[int], "The pairs held that belong to a calibration round."]
    guidelines: GuidelinesNews


# An annotator's batch. This name and `DealtPair` stay, as the released schema has them.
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
    surplus: Annotated[bool, "It is kept but not counted."]
    why_surplus: WhySurplus | None


class CastVote(_OwnVote):
    pair: int


class OwnVote(_OwnVote):
    pair: DealtPair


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
    why_surplus: WhySurplus | None
    earlier: list[EarlierVote]


class Neighbours(TypedDict):
    before: list[str]
    after: list[str]
