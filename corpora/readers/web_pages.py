"""Saved web pages, without their menus."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from typing import Any

from lxml import etree

from corpora.readers.dates import leading_date
from corpora.readers.decoding import storable
from corpora.readers.drafts import Draft
from corpora.readers.raised import raised
from corpora.readers.reports import refusing_damage
from corpora.text.paragraphs import unwrap

# urllib3, which trafilatura imports for downloads that are never made here, warns of a missing extra.
with warnings.catch_warnings(action="ignore"):
    import trafilatura
    from trafilatura.xpaths import BODY_XPATH

_BLOCKS = frozenset({"p", "head", "item", "quote", "cell", "list", "row", "table", "div"})
_MENUS = ["//nav", "//footer", "//*[@role='navigation']", "//*[@class='menu' or @id='menu']"]
_STYLES = ("b", "strong", "i", "em", "u", "font", "ruby", "rb", "wbr", "nobr", "s", "strike")
_INLINE = frozenset(
    {"span", "time", "label", "button", "output", "code", "kbd", "samp", "tt", "var", "abbr", "acronym"}
    | {"cite", "dfn", "data", "mark", "small", "big", "bdi", "bdo", "ins", "img"}
)
_FORMULAS = {"msup": ("sup",), "msub": ("sub",), "msubsup": ("sub", "sup"), "mfrac": ()}
# A formula's hidden MathML is the only text that its picture has.
_UNSEEN = (
    "//span[@hidden or @aria-hidden='true' or contains(translate(@style, ' ', ''), 'display:none')"
    " or contains(@class, 'sr-only') or contains(@class, 'visually-hidden') or @class='mw-editsection']"
    "[not(.//math)] | //p[@hidden] | //del"
)
# lxml stores no control characters.
_SPACE = re.compile(r"[\x00-\x20]+")
_WHOLE_PAGE = re.compile(r"<html[\s>]", re.IGNORECASE)
_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")


def add_web_page(draft: Draft, html: str) -> None:
    html = _XML_DECLARATION.sub("", storable(html))
    with refusing_damage("a web page"):
        tree: Any = trafilatura.load_html(html if _WHOLE_PAGE.search(html) else f"<html>{html}</html>")
        if tree is None:
            return
        # The extensive search takes any year on the page, such as the copyright's, for its date.
        page = trafilatura.extract_metadata(
            tree, date_config={"extensive_search": False, "original_date": True}
        )
        _flatten(tree)
        _mark_article(tree)
        found: Any = trafilatura.bare_extraction(tree, options=_options(tree), prune_xpath=_MENUS)
    if found is not None:
        draft.add(
            re.split(r"\n\s*\n", "".join(_pieces(found.body))),
            title=storable(page.title or ""),
            date=leading_date(page.date or ""),
            source=storable(page.sitename or page.url or ""),
            licence=storable(page.license or ""),
            extra={name: storable(value) for name in ("author", "url") if (value := getattr(page, name))},
        )


def _mark_article(tree: Any) -> None:
    """Where a page names no main part, trafilatura keeps only <p>s, and loses headings and lists."""
    if any(part(tree) for part in BODY_XPATH):
        return
    sizes: Counter[Any] = Counter()
    for paragraph in tree.iter("p"):
        sizes.update(dict.fromkeys(paragraph.iterancestors(), len(paragraph.text_content().strip())))
    # Ancestors are counted from the inside out, so this is the smallest part that holds every paragraph.
    for part, size in sizes.most_common(1):
        if size and part.tag != "html":
            article = part.makeelement("article")
            article.text, part.text = part.text, None
            article.extend(part)
            part.append(article)


def _options(tree: Any) -> trafilatura.settings.Extractor:
    options = trafilatura.settings.Extractor(fast=True, comments=False)
    # Below this size trafilatura takes an article whole, as one paragraph.
    if size := sum(len(paragraph.text_content()) for paragraph in tree.xpath("//article//p")):
        options.min_extracted_size = min(options.min_extracted_size, size // 2 + 1)
    return options


def _flatten(tree: Any) -> None:
    """Leave each sentence as the text that a browser shows: trafilatura drops or cuts at inline tags."""
    for element in tree.xpath(_UNSEEN):
        element.tag = "rt"
    etree.strip_elements(tree, "rt", "rp", "rtc", "annotation", "annotation-xml", with_tail=False)
    for element in reversed(list(tree.iter("sup", "sub", "q", "math", "msqrt", *_FORMULAS))):
        text = _written_out(element)
        element.clear(keep_tail=True)
        element.tag, element.text = "b", text
    for element in tree.xpath("//span[not(@class or @id)]"):
        element.tag = "b"
    etree.strip_tags(tree, *_STYLES)
    for block in tree.iter():
        own = "".join([block.text or "", *(child.tail or "" for child in block)]).strip()
        if own or (block.tag == "p" and len(block) > 1):
            # Links are how trafilatura knows a menu, so they stay where they are most of a line.
            linked = sum(len(link.text_content()) for link in block.iterchildren("a"))
            is_prose = len(own) > linked or (
                linked and (block[-1].tail or "").rstrip().endswith(tuple(".!?。"))
            )
            _mark_inline(block, _INLINE | {"a"} if is_prose else _INLINE)
    etree.strip_tags(tree, "b")
    preformatted = set(tree.xpath("//pre/descendant-or-self::*"))
    for element in tree.iter():
        if element not in preformatted:
            element.text = _spaced(element.text)
        if element.getparent() not in preformatted:
            # Two line breaks make a paragraph, but trafilatura drops one with nothing after it.
            element.tail = _spaced(element.tail) or " " * (element.tag == "br")


def _mark_inline(element: Any, tags: frozenset[str]) -> None:
    for child in element:
        # A site's own elements have a hyphen in their names, and Word's a colon.
        if child.tag in tags or re.search("[-:]", child.tag):
            child.tag = "b"
            _mark_inline(child, tags)


def _written_out(element: Any) -> str:
    if element.tag in _FORMULAS:
        base, *others = [child.text_content().strip() for child in element] or [""]
        if element.tag == "mfrac":
            return "/".join(part if part.isalnum() else f"({part})" for part in (base, *others))
        return base + "".join(map(raised, others, _FORMULAS[element.tag]))
    text = _spaced(element.text_content()) or ""
    if element.tag in ("math", "msqrt"):
        text = _spaced("".join(filter(str.strip, element.itertext()))) or ""
        return text if element.tag == "math" else f"√({text})"
    return f"“{text}”" if element.tag == "q" else raised(text, element.tag)


def _spaced(text: str | None) -> str | None:
    # The bars keep the spaces at either end.
    return text and _SPACE.sub(" ", unwrap(f"|{text}|")[1:-1])


def _pieces(element: Any) -> Iterator[str]:
    """The text, with an empty line around each block and a line end for each line break."""
    edge = "\n\n" if element.tag in _BLOCKS else ""
    # The source's lines are joined by now; line ends that remain stand between blocks.
    yield edge + ("\n" if element.tag == "lb" else (element.text or "").replace("\n", "\n\n"))
    for child in element:
        yield from _pieces(child)
    yield edge + (element.tail or "")
