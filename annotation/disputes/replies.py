"""The shapes of the results routes' replies, for the schema. No reply passes through them."""

import datetime
from typing import Annotated, TypedDict

from annotation.display.api import Label, Outcome, ShownPair
from annotation.models import SettledBy, VerdictKind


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
    author: Annotated[str, "Who entered it. An undo repeats the verdict before, under its own author."]
    reason: str
    time: datetime.datetime
    entered_by_one: Annotated[bool | None, "Of a joint verdict: false if each voter confirmed it."]
    undone_by: Annotated[str | None, "On an undo: who took back the verdict that stood."]


class SeenObjection(TypedDict):
    annotator: str
    note: str


class Result(ShownPair):
    outcome: Outcome
    settled_by: SettledBy | None
    votes: list[TaggedVote]
    verdicts: Annotated[list[VerdictReply], "Oldest first; the last one stands."]
    imported: Annotated[list[SeenVote], "Imported votes, then imported gold."]
    objections: Annotated[list[SeenObjection], "Reviewers who called its group wrong, which disputed it."]
