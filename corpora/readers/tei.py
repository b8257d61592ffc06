"""TEI: the paragraphs of the body in their edited reading, and the header's details."""

import html
import re
from typing import Any

from lxml import etree

from common.errors import InputError
from corpora.readers.dates import leading_date
from corpora.readers.drafts import Draft
from corpora.readers.hyphens import rejoined
from corpora.readers.raised import raised
from corpora.readers.reports import refusing_damage

_BLOCKS = frozenset(
    {"p", "ab", "head", "u", "lg", "item", "cell", "div", "sp", "opener", "closer", "trailer", "byline"}
    | {"dateline", "salute", "signed", "epigraph", "argument", "postscript", "list", "addrLine"}
)
# An editor's notes, a page's furniture, what was struck out, and annotation.
_UNSEEN = frozenset(
    {"note", "fw", "del", "figure", "speaker", "desc", "rdg", "rdgGrp", "rt", "linkGrp", "spanGrp", "fs"}
    | {"index", "am"}
)
# These may also stand within a sentence.
_BLOCKS_BETWEEN_PARAGRAPHS = frozenset({"quote", "q", "said", "stage", "label", "bibl"})
# Two of these in a row are two words, though no space is written between them.
_WORDS = frozenset({"s", "w", "forename", "surname", "roleName", "nameLink"})
_SIGNS = {"gap": "[…]", "space": " "}
_AS_IN_THE_SOURCE = ("sic", "orig", "abbr")
# Older files take named characters from a DTD, which is never fetched.
_NAMED_CHARACTER = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)[A-Za-z]\w*;")
# These stand where no space may be, and where a printed line ends. XML allows neither character.
_JOIN, _LINE_END = "\0", "\1"


def add_tei(draft: Draft, text: str) -> None:
    text = _NAMED_CHARACTER.sub(lambda name: html.unescape(name[0]), text.lstrip())
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    with refusing_damage("well-formed XML"):
        root = etree.fromstring(text.encode(), parser)
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2]
    works = root.xpath("descendant-or-self::*[self::TEI or self::TEI.2][text]")
    if not works:
        raise InputError("It is TEI, but has no <text>.")
    for work in works:
        body = "\n\n".join(map(_shown, work.xpath("text//body[not(ancestor::body)]")))
        body = re.sub(r"[-¬\u00ad] ?\0\0 ?| ?\0+ ?", "", re.sub(" +", " ", body))
        body = rejoined(re.sub(" ?\1[ \1]*", "\n", body).replace("¬\n", "\u00ad\n"), draft.options.language)
        author = _field(work, "titleStmt/author")
        draft.add(
            re.split(r"\n\s*\n", body),
            work.get("{http://www.w3.org/XML/1998/namespace}id", "") if len(works) > 1 else "",
            title=_field(work, "titleStmt/title"),
            date=leading_date(_field(work, "sourceDesc//date/@when")),
            source=_field(work, "sourceDesc//publisher"),
            licence=_field(work, "licence/@target") or _field(work, "licence"),
            extra={"author": author} if author else {},
        )


def _field(work: Any, path: str) -> str:
    return work.xpath(f"normalize-space(teiHeader//{path})")


def _shown(element: Any) -> str:
    name, join = element.tag, element.get("join")
    if name in _UNSEEN:
        return ""
    if name in _SIGNS:
        return _SIGNS[name]
    if name in ("lb", "pb", "cb"):
        return 2 * _JOIN if element.get("break") == "no" else _LINE_END * (name == "lb")
    if name == "choice" and len(element):
        return _shown(min(element, key=lambda reading: reading.tag in _AS_IN_THE_SOURCE))
    text = _spaced(element.text) + "".join(_shown(child) + _spaced(child.tail) for child in element)
    if name in _BLOCKS or (
        name in _BLOCKS_BETWEEN_PARAGRAPHS and element.getparent().tag.startswith(("div", "body"))
    ):
        return f"\n\n{text}\n\n"
    if position := re.search(r"\b(sup|sub)(er|erscript|script)?\b", element.get("rend", "")):
        return raised(text, position[1])
    text = _JOIN * (join in ("left", "both")) + text + _JOIN * (join in ("right", "both"))
    following = element.getnext()
    is_listed = (
        following is not None
        and not element.tail
        and (
            {name, following.tag} <= _WORDS
            or (name in ("seg", "pc") and text.endswith(tuple(".,;:!?")) and following.tag != "pc")
        )
    )
    return text + (_LINE_END if name == "l" else " " * is_listed)


def _spaced(text: str | None) -> str:
    return re.sub(r"[ \t\r\n]+", " ", text or "")
