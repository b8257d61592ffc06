"""The shapes of the side-by-side routes' replies, for the schema. No reply passes through them."""

from typing import Annotated, Literal, TypedDict


class Line(TypedDict):
    id: int
    name: str
    text: str


class ComparedDocument(TypedDict):
    id: int
    name: str
    title: str
    side: str
    segments: list[Line]


class Link(TypedDict):
    a: int
    b: int
    label: str


class QueueVote(Link):
    final: bool


class Work(TypedDict):
    state: Literal["draft", "finished", "reopened", "final"]
    revision: int
    links: list[Link]
    unsubmitted: Annotated[list[Link], "Your changes since reopening. Once final, they never count."]
    decided: Annotated[list[int], "The segments that you have made a choice for."]
    votes: Annotated[list[QueueVote], "Your votes in the queue on pairs of these two documents."]
    surplus: Annotated[bool, "Enough others submitted before you."]


class Comparison(TypedDict):
    documents: list[ComparedDocument]
    work: Work | None


class Links(TypedDict):
    links: list[Link]


class Suggestion(TypedDict):
    partner: int
    ticked: bool
    shared: list[tuple[int, int]]


class Suggestions(TypedDict):
    suggestions: list[Suggestion]
