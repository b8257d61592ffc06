"""What the names of files and folders say of sides: `original/`, `Flood-adv.txt`, `test.simp.0`."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Container, Sequence

from corpora.readers.naming import Spellings

_FIRST = (
    r"orig|origina(?:l|ls|les?|is)|originaux|sources?|src|comp|complex[eo]?|komplex|standard|norm|normal"
    r"|before|old|quellen?|fontes?|fuentes?|adv|advanced"
)
_MIDDLE = "int|intermediate"
_LAST = (
    r"rewrit(?:es?|ten)|simp|simples?|simplif[^\W\d_]+|plain|easy|targets?|tgt|trg|dst|susp|suspicious|after"
    r"|new|revised|leichte?|einfache?|f[aá]cile?|ele|elementary"
)
_SIDE = rf"{_FIRST}|{_MIDDLE}|{_LAST}"
# A folder named `sources` or `new` may as well hold one topic, so alone it is no side.
_VAGUE = "source|src|standard|norm|before|old|quell|f[ou]e?nte|target|after|new"
_SIDE_FOLDER = re.compile(rf"(?i)(?:{_SIDE})(?:[-_. ]*(?:te?xt[es]?|docs|files|version|language|sprache))?")
# A side's word with its number, if it has one, or Newsela's language and level.
_MARK = re.compile(
    rf"(?i)(?<![^-_.])(?:{_SIDE})(?:[-_.]?\d{{1,2}}$|(?![^-_.]))|(?<= )(?:{_SIDE})$|(?<=\.)[a-z]{{2}}\.\d$"
)
_LOOSELY_FIRST = re.compile(rf"\b(orig|source|src|complex|standard|normal|quell|(?:{_FIRST})\b)")
_LOOSELY_LAST = re.compile(rf"\b(rewrit|simpl|target|tgt|susp|revis|leicht|einfach|facil|(?:{_LAST})\b)")
_SEPARATORS = "-_. "


def rank(side: str) -> int:
    """-1 for a side that is named like a source, and 1 for one that is named like a rewrite."""
    words = side.lower().replace("_", " ")
    return bool(_LOOSELY_LAST.search(words)) - bool(_LOOSELY_FIRST.search(words))


def is_side_name(name: str) -> bool:
    return bool(_SIDE_FOLDER.fullmatch(name))


def is_side_even_alone(name: str) -> bool:
    return is_side_name(name) and not re.match(_VAGUE, name, re.IGNORECASE)


def sides_in_names(stems: Sequence[str], any_ending: bool) -> list[tuple[str, str]]:
    """A side and a topic for each path, from a mark in its file's name. The side is empty without one."""
    marked = [_marked(stem, any_ending=False) for stem in stems]
    if any_ending and not any(side for side, _ in marked):
        marked = [_marked(stem, any_ending=True) for stem in stems]
    topics = {topic for side, topic in marked if side}
    # Beside test.norm and test.simp, test.turk.0 is one more side.
    return [
        (side, topic) if side else _under(stem, topics)
        for stem, (side, topic) in zip(stems, marked, strict=True)
    ]


def _marked(stem: str, any_ending: bool) -> tuple[str, str]:
    folder, name = posixpath.split(stem)
    marks = list(_MARK.finditer(name)) or list(re.finditer(r"(?<=[-_.])[^-_.]+$", name) if any_ending else ())
    if not marks:
        return "", stem
    before, after = name[: marks[-1].start()], name[marks[-1].end() :]
    rest = (before.rstrip(_SEPARATORS) + after).strip(_SEPARATORS)
    return marks[-1][0], posixpath.join(folder, rest).rstrip("/")


def _under(stem: str, topics: Container[str]) -> tuple[str, str]:
    ends = (end for end in range(len(stem) - 1, 0, -1) if stem[end] == "." and stem[:end] in topics)
    return next(((stem[end + 1 :], stem[:end]) for end in ends), ("", stem))


def sides_in_folders(stems: Sequence[str], topics: Spellings) -> list[tuple[str, str]]:
    """The first folder is the side. The topic is the rest, less a mark that only repeats the side."""
    placed = [
        (stem.partition("/")[0], stem.partition("/")[2]) if "/" in stem else ("", stem) for stem in stems
    ]
    shortened = [_marked(name, any_ending=True) for _, name in placed]
    marks: dict[str, Counter[str]] = defaultdict(Counter)
    for (side, _), (mark, _) in zip(placed, shortened, strict=True):
        marks[side][mark.lower()] += 1
    uses, short_uses = Counter(name for _, name in placed), Counter(short for _, short in shortened)

    def topic(side: str, name: str, mark: str, short: str) -> str:
        if not (side and mark and short) or uses[name] > 1 or name in topics:
            return name
        is_usual = marks[side][mark.lower()] > marks[side].total() / 2
        has_partner = short in uses or short in topics or short_uses[short] > 1
        is_named = is_side_name(mark) and rank(mark) == rank(side) and is_side_name(side)
        return short if is_named or (is_usual and has_partner) else name

    return [(side, topic(side, name, *short)) for (side, name), short in zip(placed, shortened, strict=True)]
