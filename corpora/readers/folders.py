"""Folders as topics, or as sides."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from common.errors import InputError
from corpora.documents import DEFAULT_TOPIC, SourceDocument
from corpora.readers.dates import leading_date
from corpora.readers.drafts import Draft
from corpora.readers.files import split_extension
from corpora.readers.naming import Spellings
from corpora.readers.options import ReadOptions
from corpora.readers.reports import listing

_FIRST = re.compile(r"\b(orig|source|src|complex|standard|normal|before|old|quell|fonte|fuente)")
_LAST = re.compile(r"\b(rewrit|simpl|plain|easy|target|tgt|dst|susp|after|new\b|revis|leicht|einfach|facil)")


@dataclass(frozen=True)
class Layout:
    """The topics and sides that a project has already, which later files follow."""

    topics: Spellings = field(default_factory=Spellings)
    sides: Spellings = field(default_factory=Spellings)

    def has_side_of(self, path: str) -> bool:
        return _side_and_name(path)[0] in self.sides

    def has_topic_of(self, path: str) -> bool:
        return posixpath.dirname(path) in self.topics


def place(drafts: Sequence[Draft], options: ReadOptions, layout: Layout, notices: list[str]) -> str:
    """Give documents the name, topic, side and date that their paths imply. Returns the folders' meaning."""
    stems = _without_wrapper([split_extension(draft.file.path)[0] for draft in drafts], layout)
    folders, given = options.folders, (options.topic or "").strip()
    if folders == "auto":
        undecided = [stem for stem in stems if "/" in stem or not given]
        folders = "sides" if _are_sides(undecided, layout) else "topics"
    for draft, stem in zip(drafts, stems, strict=True):
        side, topic = _side_and_name(stem) if folders == "sides" else ("", posixpath.dirname(stem))
        own = options.by_file.get(draft.file.path, {})
        side, topic = own.get("side") or side, own.get("topic") or topic
        date = leading_date(posixpath.basename(stem))
        is_table = bool(draft.report.columns)
        for number, document in enumerate(draft.documents, 1):
            document.has_made_up_name = not document.name and (is_table or len(draft.documents) > 1)
            document.name = document.name or (f"{stem}-{number}" if is_table or number > 1 else stem).strip()
            document.topic = document.topic or topic.strip() or given
            document.side = document.side or side.strip()
            document.date = document.date or date
    _place_loose(drafts, list(layout.topics.names) if options.folders == "auto" else [], notices)
    return folders


def _place_loose(drafts: Sequence[Draft], topics: list[str], notices: list[str]) -> None:
    topic = topics[0] if len(topics) == 1 else DEFAULT_TOPIC
    loose = [document for draft in drafts for document in draft.documents if not document.topic]
    for document in loose:
        document.topic = topic
    if loose and topic != DEFAULT_TOPIC:
        notices.append(f"Put into the project's only topic, {topic}: {listing([d.name for d in loose])}.")


def _without_wrapper(paths: list[str], layout: Layout) -> list[str]:
    """Drop a folder that holds everything, if there are folders under it and the project doesn't know it."""
    parts = [path.split("/") for path in paths]
    shared = len(posixpath.commonprefix([folders[:-1] for folders in parts]))
    if all(len(folders) == shared + 1 for folders in parts):
        shared = max(shared - 1, 0)
    ways = [["/".join(folders[depth:]) for folders in parts] for depth in range(shared, -1, -1)]
    known = (way for has in (layout.has_side_of, layout.has_topic_of) for way in ways if any(map(has, way)))
    return next(known, ways[0])


def _side_and_name(stem: str) -> tuple[str, str]:
    side, slash, name = stem.partition("/")
    return (side, name) if slash else ("", stem)


def _are_sides(stems: list[str], layout: Layout) -> bool:
    if any(map(layout.has_side_of, stems)):
        return True
    if any(map(layout.has_topic_of, stems)):
        return False
    if layout.sides.names and any(_side_and_name(stem)[1] in layout.topics for stem in stems):
        return True
    placed = {_side_and_name(stem) for stem in stems if "/" in stem}
    sides = {side for side, _ in placed}
    shared = {name: count for name, count in Counter(name for _, name in placed).items() if count > 1}
    if not shared:
        return False
    if len({_rank(side) for side in sides}) > 1 and len(sides) <= 3:
        return True
    if layout.topics.names and not layout.sides.names:
        return False
    # Many topics of a few files each, named 1.txt and 2.txt or by newspaper, share names too.
    return sum(shared.values()) >= len(placed) / 2 and (len(sides) == 2 or len(shared) > 2 * len(sides))


def _rank(side: str) -> int:
    words = side.lower().replace("_", " ")
    return bool(_LAST.search(words)) - bool(_FIRST.search(words))


def ordered_sides(documents: Sequence[SourceDocument], first: str | None, stored: Spellings) -> list[str]:
    found = sorted(dict.fromkeys(document.side for document in documents if document.side), key=_rank)
    sides = list(stored.names | dict.fromkeys(found))
    if first and found and first not in Spellings(sides):
        raise InputError(f"There is no side named {first!r}. The sides found are: {listing(sides)}.")
    first = Spellings(sides).of(first or "")
    return sorted(found, key=lambda side: (side != first, sides.index(side)))


def unpartnered(documents: Sequence[SourceDocument], stored: Iterable[tuple[str, str]] = ()) -> list[str]:
    """The files that have no side, or whose topic has only one. `stored` is more topics and sides."""
    sides = defaultdict(set)
    for topic, side in (*stored, *((document.topic, document.side) for document in documents)):
        sides[topic].add(side)
    per_file = Counter(document.path for document in documents)
    return [
        document.path if per_file[document.path] == 1 else f"{document.path}: {document.name}"
        for document in documents
        if not document.side or len(sides[document.topic] - {""}) < 2
    ]
