"""Folders as topics, as sides, or as one source and the texts that it is compared with."""

import posixpath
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
from corpora.readers.sides import is_side_even_alone, is_side_name, rank, sides_in_folders, sides_in_names
from corpora.readers.source import OTHERS, SOURCE, source_and_others

# A file's name, side and topic.
_Place = tuple[str, str, str]


@dataclass(frozen=True)
class Layout:
    """The topics and sides that a project has already, which later files follow."""

    topics: Spellings = field(default_factory=Spellings)
    sides: Spellings = field(default_factory=Spellings)

    @property
    def has_source(self) -> bool:
        return list(self.sides.names) == [SOURCE, OTHERS] and len(self.topics.names) == 1

    def has_side_of(self, path: str) -> bool:
        return "/" in path and path.partition("/")[0] in self.sides

    def has_topic_of(self, path: str) -> bool:
        return posixpath.dirname(path) in self.topics


def place(drafts: Sequence[Draft], options: ReadOptions, layout: Layout, notices: list[str]) -> str:
    """Give documents the name, topic, side and date that their paths imply. Returns the folders' meaning."""
    paths = _without_wrapper([draft.file.path for draft in drafts], layout)
    stems = [split_extension(path)[0] for path in paths]
    folders, given = options.folders, (options.topic or "").strip()
    named = _named_sides(paths, layout, is_asked=folders == "sides")
    sided = named or [
        (stem, *place) for stem, place in zip(stems, sides_in_folders(stems, layout.topics), strict=True)
    ]
    undecided = [place for place in sided if place[1] or not given]
    are_sides = bool(named) or _are_sides(undecided, layout)
    sides = {side for _, side, _ in sided if side}
    if folders is None:
        folders = "sides" if not (given or layout.topics.names) and _are_named_twice(sided) else "topics"
        if folders == "sides":
            notices.append(
                f"The folders are read as sides, as their files are named so: {listing(sorted(sides))}. "
                "Otherwise say that folders are topics (--folders topics)."
            )
    if folders == "auto":
        folders = "source" if layout.has_source else "sides" if are_sides else "topics"
    elif folders == "topics" and are_sides and len({rank(side) for side in sides}) > 1:
        notices.append(
            f"These look like sides, but were not read so: {listing(sorted(sides))}. "
            "To pair files by their names, say that folders are sides (--folders sides)."
        )
    if folders == "source":
        around = source_and_others(stems, options.first_side, layout.has_source)
        places = [(stem, side, "") for stem, side in zip(stems, around, strict=True)]
    else:
        places = sided if folders == "sides" else [(stem, "", posixpath.dirname(stem)) for stem in stems]
    for draft, (stem, side, topic) in zip(drafts, places, strict=True):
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
    follows = options.folders in ("auto", "source")
    _place_loose(drafts, list(layout.topics.names) if follows else [], notices)
    return folders


def _are_named_twice(places: list[_Place]) -> bool:
    """As in `Adv-Txt/Flood-adv.txt`. Read as topics, such folders would part each file from its partners."""
    sizes = Counter(topic for _, _, topic in places)
    return (
        len({rank(side) for _, side, _ in places}) > 1
        and all(is_side_name(side) and stem.startswith(f"{side}/") for stem, side, _ in places)
        and sum(sizes[topic] > 1 and stem != f"{side}/{topic}" for stem, side, topic in places)
        > len(places) / 2
    )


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


def _named_sides(paths: list[str], layout: Layout, is_asked: bool) -> list[_Place]:
    """Where the files' own names give their sides, as in `test.orig` beside `test.simp`."""
    stems = [path if _ends_in_side(path, is_asked) else split_extension(path)[0] for path in paths]
    folders = {posixpath.dirname(stem) for stem in stems}
    if any(map(layout.has_side_of, stems)) or (len(folders) == 1 and is_side_name(min(folders))):
        return []
    names = [posixpath.basename(stem) for stem in stems] if len(folders) == 1 else stems
    marked = sides_in_names(names, any_ending=is_asked and folders == {""})
    sizes = Counter(topic for side, topic in set(marked) if side)
    paired = sum(sizes[topic] > 1 or (topic in layout.topics and bool(side)) for side, topic in marked)
    if not is_asked and layout.topics.names and not layout.sides.names:
        return []
    # One side may come first and alone.
    is_one_side = all(is_side_even_alone(split_extension(path)[1]) for path in paths)
    if paired <= len(paths) / 2 and not is_one_side:
        return []
    return [(stem, *place) for stem, place in zip(stems, marked, strict=True)]


def _ends_in_side(path: str, is_asked: bool) -> bool:
    extension = split_extension(path)[1]
    return is_side_name(extension) or (is_asked and len(extension) == 2 and extension != "md")


def _are_sides(places: list[_Place], layout: Layout) -> bool:
    if any(side in layout.sides for _, side, _ in places):
        return True
    if any(layout.has_topic_of(stem) for stem, _, _ in places):
        return False
    if layout.sides.names and any(topic in layout.topics for _, _, topic in places):
        return True
    placed = {(side, topic) for _, side, topic in places if side}
    sides = {side for side, _ in placed}
    shared = {name: count for name, count in Counter(name for _, name in placed).items() if count > 1}
    has_only_topics = bool(layout.topics.names and not layout.sides.names)
    if len(sides) == 1 and len(placed) == len(places) and not has_only_topics:
        # The first side, whose partners come with a later upload.
        return is_side_even_alone(min(sides))
    if not shared:
        return False
    if len({rank(side) for side in sides}) > 1 and len(sides) <= 3:
        return True
    if has_only_topics:
        return False
    # Many topics of a few files each, named 1.txt and 2.txt or by newspaper, share names too.
    is_pair = len(sides) == 2 and all(stem == f"{side}/{topic}" for stem, side, topic in places if side)
    return sum(shared.values()) >= len(placed) / 2 and (is_pair or len(shared) > 2 * len(sides))


def ordered_sides(documents: Sequence[SourceDocument], first: str | None, stored: Spellings) -> list[str]:
    found = sorted(dict.fromkeys(document.side for document in documents if document.side), key=rank)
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
