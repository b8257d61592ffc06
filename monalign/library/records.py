"""The results: dicts of plain values, in lists."""

from collections.abc import Iterable
from typing import Any, TypeAlias, TypedDict, TypeVar

Record = TypeVar("Record")
# An int or a str, by the input: a position, a dict's key or an id. As a union, it could index no list.
Key: TypeAlias = Any


class Records(list[Record]):
    """A list of dicts. `notices` has what a command would have warned of."""

    def __init__(self, records: Iterable[Record] = (), notices: Iterable[str] = ()) -> None:
        super().__init__(records)
        self.notices: list[str] = list(notices)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """A notebook that shows the records shows the notices too, since nothing prints them."""
        for notice in self.notices:
            printer.text(f"# {notice}")
            printer.break_()
        printer.pretty(list(self))


class Segment(TypedDict):
    topic: str
    side: str | None
    document: str
    id: str
    date: str | None
    text: str


class Pair(TypedDict):
    topic: str
    document_a: Key
    a: Key
    document_b: Key
    b: Key
    text_a: str
    text_b: str


class Candidate(Pair):
    score: float


class Link(Pair):
    probability: float
    source: str


class Group(TypedDict):
    topic: str
    document_a: Key
    a: list[Key]
    document_b: Key
    b: list[Key]
    text_a: str
    text_b: str
    type: str
    probability: float
    source: str


class AnnotatorPair(TypedDict):
    annotator_a: str
    annotator_b: str
    items: int
    observed: float
    kappa: float | None
    kappa_low: float | None
    kappa_high: float | None
    positive_agreement: float | None


class Agreement(TypedDict):
    level: str
    annotators: int
    items: int
    left_out: int
    alpha: float | None
    kappa: float | None
    kappa_low: float | None
    kappa_high: float | None
    positive_agreement: float | None
    pairwise: list[AnnotatorPair]
    notices: list[str]


class SummarySentence(TypedDict):
    topic: str
    section: int
    keywords: str
    document: Key
    segment: Key
    date: str | None
    reported_by: int
    text: str
