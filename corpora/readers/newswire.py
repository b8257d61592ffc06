"""Newswire SGML as LDC and TREC ship it: many <DOC> to a file, and seldom well-formed XML."""

import datetime
import html
import re
from collections.abc import Iterator

from common.errors import InputError
from corpora.readers.dates import leading_date, written_date
from corpora.readers.decoding import storable
from corpora.readers.drafts import Draft
from corpora.readers.reports import listing

_TAG = re.compile(r"</?[A-Za-z][^<>]*>|<![^<>]*>")
_ATTRIBUTE = re.compile(r"""\b(\w+) ?= ?["']?([^"'\s>]*)""")
_PARAGRAPH = re.compile(r"</?P(?:\s[^<>]*)?>", re.IGNORECASE)
_ENTITIES = {"&hyph;": "-", "&blank;": " ", "&UR;": "", "&LR;": "", "&QL;": "", "&QC;": "", "&MD;": "—"}
_ENTITY = re.compile(r"&#?\w{1,10};")
_SHORT_DATE = re.compile(r"(\d{6})$")
_DATED_ID = re.compile(r"(?:AP|WSJ)(\d{6})-")


def add_newswire(draft: Draft, text: str) -> None:
    seen: dict[str, int] = {}
    empty = []
    # WikiExtractor and WMT put the text straight into each <doc>.
    is_bare = not re.search(r"<(?:TEXT|DOCNO|DOCID)[\s>]", text, re.IGNORECASE)
    for line, attributes, story in _stories(storable(text)):
        name = _field(story, "DOCNO", "DOCID") or attributes.get("id", "")
        if name in seen:
            raise InputError(f"The id {name!r} is on both line {seen[name]} and line {line}.")
        if name:
            seen[name] = line
        name = name or attributes.get("docid", "") * is_bare
        bodies = _contents(f"<DOC>{story}", "DOC") if is_bare else _contents(story, "TEXT")
        paragraphs = [paragraph for body in bodies for paragraph in _paragraphs(draft, body, is_bare)]
        if not paragraphs:
            empty.append(name or f"line {line}")
        extra = {
            "type": attributes.get("type") or _field(story, "DOCTYPE"),
            "dateline": _field(story, "DATELINE"),
        }
        draft.add(
            paragraphs,
            name,
            title=_field(story, "HEADLINE", "HEAD", "HL", "TITLE", "TI"),
            date=_date(story, name, draft.options.language),
            source=_field(story, "SOURCE", "SO", "PUB"),
            extra={key: value for key, value in extra.items() if value},
        )
    if not draft.documents:
        raise InputError("It holds no text: no <DOC> has any in a <TEXT>.")
    if empty:
        draft.notices.append(f"Left out for having no text in <TEXT>: {listing(empty)}.")


def _stories(text: str) -> Iterator[tuple[int, dict[str, str], str]]:
    """Each story's line, the attributes of its <DOC>, and what follows up to the next."""
    preamble, *parts = re.split(r"(<DOC(?:\s[^<>]*)?>)", text, flags=re.IGNORECASE)
    line = 1 + preamble.count("\n")
    for tag, story in zip(parts[::2], parts[1::2], strict=True):
        if not re.search("</DOC>", story, re.IGNORECASE):
            raise InputError(f"The <DOC> on line {line} is never closed: the file may be cut short.")
        yield line, {name.lower(): value for name, value in _ATTRIBUTE.findall(tag)}, story
        line += tag.count("\n") + story.count("\n")


def _contents(story: str, tag: str) -> list[str]:
    opened = re.split(rf"<{tag}(?:\s[^<>]*)?>", story, flags=re.IGNORECASE)[1:]
    return [re.split(f"</{tag}>", rest, maxsplit=1, flags=re.IGNORECASE)[0] for rest in opened]


def _field(story: str, *tags: str) -> str:
    values = (" ".join(_plain(content).split()) for tag in tags for content in _contents(story, tag))
    return next(filter(None, values), "")


def _paragraphs(draft: Draft, body: str, is_bare: bool) -> list[str]:
    if is_bare:
        return draft.paragraphs(_plain(_PARAGRAPH.sub("\n", body).replace("</seg>", "\n")), usual="lines")
    if not _PARAGRAPH.search(body):
        return draft.paragraphs(_plain(body))
    return [paragraph for part in _PARAGRAPH.split(body) if (paragraph := _plain(part).strip())]


def _plain(markup: str) -> str:
    return _ENTITY.sub(lambda match: _ENTITIES.get(match[0], html.unescape(match[0])), _TAG.sub("", markup))


def _date(story: str, name: str, language: str) -> datetime.date | None:
    """From the id where it holds one, as in APW19980601.0001 and AP880212-0001, or else from a date field."""
    written = _field(story, "DATE_TIME", "DATETIME", "DATE", "DD")
    if (match := re.search(r"(?<!\d)\d{8}(?!\d)", name)) and (date := leading_date(match[0])):
        return date
    if match := _SHORT_DATE.match(written) or _DATED_ID.match(name):
        return leading_date(("19" if match[1] >= "69" else "20") + match[1])
    if match := re.fullmatch(r"LA(\d{4})(\d\d)-\d+", name):
        return leading_date(f"19{match[2]}{match[1]}")
    return written_date(written, language)
