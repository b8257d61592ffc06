"""Folders as topics, or as sides."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from common.errors import InputError
from corpora.documents import DEFAULT_TOPIC, SourceDocument
from corpora.readers.dates import leading_date
from corpora.readers.drafts import Draft
from corpora.readers.files import split_extension
from corpora.readers.options import ReadOptions
from corpora.readers.reports import listing

_FIRST = re.compile(r"\b(orig|source|src|complex|standard|normal|before|old|quell|fonte|fuente)")
_LAST = re.compile(r"\b(rewrit|simpl|plain|easy|target|tgt|dst|susp|after|new\b|revis|leicht|einfach|facil)")


def place(drafts: Sequence[Draft], options: ReadOptions) -> str:
    """Give documents the name, topic, side and date that their paths imply. Returns the folders' meaning."""
    stems = _without_wrapper([split_extension(draft.file.path)[0] for draft in drafts])
    folders = options.folders
    if folders == "auto":
        folders = "sides" if _look_like_sides(stems) else "topics"
    for draft, stem in zip(drafts, stems, strict=True):
        side, topic = _side_and_name(stem) if folders == "sides" else ("", posixpath.dirname(stem))
        own = options.by_file.get(draft.file.path, {})
        side, topic = own.get("side") or side, own.get("topic") or topic
        date = leading_date(posixpath.basename(stem))
        is_table = bool(draft.report.columns)
        for number, document in enumerate(draft.documents, 1):
            document.name = document.name or (f"{stem}-{number}" if is_table or number > 1 else stem).strip()
            document.topic = document.topic or topic.strip() or (options.topic or "").strip() or DEFAULT_TOPIC
            document.side = document.side or side.strip()
            document.date = document.date or date
    return folders


def _without_wrapper(paths: list[str]) -> list[str]:
    """Drop a folder that holds everything, as long as there are folders under it."""
    parts = [path.split("/") for path in paths]
    shared = len(posixpath.commonprefix([folders[:-1] for folders in parts]))
    if all(len(folders) == shared + 1 for folders in parts):
        shared = max(shared - 1, 0)
    return ["/".join(folders[shared:]) for folders in parts]


def _side_and_name(stem: str) -> tuple[str, str]:
    side, slash, name = stem.partition("/")
    return (side, name) if slash else ("", stem)


def _look_like_sides(stems: list[str]) -> bool:
    placed = {_side_and_name(stem) for stem in stems if "/" in stem}
    sides = {side for side, _ in placed}
    shared = {name: count for name, count in Counter(name for _, name in placed).items() if count > 1}
    if not shared:
        return False
    if len({_rank(side) for side in sides}) > 1 and len(sides) <= 3:
        return True
    # Many topics of a few files each, named 1.txt and 2.txt or by newspaper, share names too.
    return sum(shared.values()) >= len(placed) / 2 and (len(sides) == 2 or len(shared) > 2 * len(sides))


def _rank(side: str) -> int:
    words = side.lower().replace("_", " ")
    return bool(_LAST.search(words)) - bool(_FIRST.search(words))


def ordered_sides(documents: Sequence[SourceDocument], first: str | None) -> list[str]:
    sides = sorted(dict.fromkeys(document.side for document in documents if document.side), key=_rank)
    if not first or not sides:
        return sides
    if first.casefold() not in map(str.casefold, sides):
        raise InputError(f"There is no side named {first!r}. The sides found are: {listing(sides)}.")
    return sorted(sides, key=lambda side: side.casefold() != first.casefold())


def unpartnered(documents: Sequence[SourceDocument]) -> list[str]:
    """Where there are sides, the files whose topic has only one."""
    sides = defaultdict(set)
    for document in documents:
        sides[document.topic].add(document.side)
    if not any(document.side for document in documents):
        return []
    per_file = Counter(document.path for document in documents)
    return [
        document.path if per_file[document.path] == 1 else f"{document.path}: {document.name}"
        for document in documents
        if len(sides[document.topic] - {""}) < 2
    ]
