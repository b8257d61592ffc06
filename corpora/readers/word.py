"""DOCX: the paragraphs of the body and its tables as they are shown, with tracked changes accepted."""

import io
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn

from corpora.readers.drafts import Draft
from corpora.readers.raised import raised
from corpora.readers.reports import listing, refusing_damage

# Text that was moved away, formatting, and pronunciation guides.
_UNSEEN = frozenset({"del", "moveFrom", "pPr", "rPr", "rt"})
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# These fonts show other characters than their codes stand for. Of Wingdings, those that Word types by itself.
_SYMBOLS = {
    "Symbol": dict(
        [
            *enumerate(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾", 0x20),
            *enumerate("αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼", 0x61),
            *enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑", 0xA0),
            *enumerate("⟩∫", 0xF1),
        ]
    ),
    "Wingdings": dict(zip(b" JKL\xa7\xdf\xe0\xe7\xe8\xf3\xfb\xfc", " ☺😐☹▪←→⇐⇒⇔✗✓", strict=True)),
}
# A form's empty field shows a prompt, such as "Click here to enter text."
_PLACEHOLDER = f"{qn('w:sdtPr')}/{qn('w:showingPlcHdr')}"
_POSITIONS = {"superscript": "sup", "subscript": "sub"}


def add_word_document(draft: Draft) -> None:
    with refusing_damage("a Word document"):
        document = docx.Document(io.BytesIO(draft.file.content))
        # python-docx's own paragraphs leave out tracked insertions, content controls and text boxes.
        body = _Body(document.styles.element)
        text = body.text_of(document.element.body)
        # Where a file has no properties, python-docx makes some up.
        title = document.core_properties.title.removeprefix("Word Document")
    if body.unread_fonts:
        draft.notices.append(f"Signs in these fonts were read as �: {listing(sorted(body.unread_fonts))}.")
    draft.add(text.split("\n\n"), title=title)


class _Body:
    def __init__(self, styles: Any) -> None:
        self.unread_fonts: set[str] = set()
        self._styles = {style.get(qn("w:styleId")): style for style in styles}
        self._paragraph_style: dict[str, Any] = {}
        self._formats: dict[str | None, dict[str, Any]] = {None: {}}
        self._boxes: list[Any] = []

    def text_of(self, element: Any, font: str = "") -> str:
        return "".join(piece for child in element for piece in self._pieces(child, font))

    def _pieces(self, element: Any, font: str) -> Iterator[str]:
        name = _name(element)
        if name == "t":
            yield self._symbols(element.text or "", font) if font in _SYMBOLS else element.text or ""
        elif name == "sym":
            yield self._symbols(chr(int(element.get(qn("w:char")), 16)), element.get(qn("w:font"), ""))
        elif name == "txbxContent":
            self._boxes.append(element)
        elif name == "p":
            yield from self._paragraph(element)
        elif name == "r":
            yield self._run(element)
        elif name in ("sup", "sub"):
            yield raised(self.text_of(element), name)
        elif name == "AlternateContent":
            # A text box is written twice, and an emoji is text only in the second way.
            boxes = len(self._boxes)
            for way in element:
                if (text := self.text_of(way, font)) or len(self._boxes) > boxes:
                    yield text
                    break
        elif name in ("f", "rad", "d", "nary"):
            yield self._formula(element)
        elif name not in _UNSEEN and element.find(_PLACEHOLDER) is None:
            yield _CHARACTERS.get(name, "") + self.text_of(element, font)

    def _formula(self, element: Any) -> str:
        """A fraction, a root, brackets or a sum, whose own signs are not in its text."""
        name, settings = _name(element), element.find(f"{element.tag}Pr")
        signs = {_name(sign): _value(sign, "m:val") or "" for sign in (() if settings is None else settings)}
        texts = ["".join(self._pieces(part, "")) for part in element if part is not settings]
        if name == "f":
            return "/".join(text if text.isalnum() else f"({text})" for text in texts)
        if name == "d":
            return signs.get("begChr", "(") + signs.get("sepChr", "|").join(texts) + signs.get("endChr", ")")
        if name == "rad":
            return f"{raised(''.join(texts[:-1]), 'sup')}√({''.join(texts[-1:])})"
        return signs.get("chr", "∫") + " ".join(filter(None, texts))

    def _paragraph(self, paragraph: Any) -> Iterator[str]:
        """A text box is anchored anywhere in a sentence, so it follows its paragraph."""
        self._paragraph_style = self._style(_value(paragraph.find(f"{qn('w:pPr')}/{qn('w:pStyle')}")))
        yield self.text_of(paragraph)
        boxes, self._boxes = self._boxes, []
        if boxes or paragraph.find(f"{qn('w:pPr')}/{qn('w:rPr')}/{qn('w:del')}") is None:
            yield "\n\n"
        yield from map(self.text_of, boxes)

    def _run(self, run: Any) -> str:
        own = _formatting(run)
        formatting = self._paragraph_style | self._style(_value(own.get("rStyle"))) | own
        if "vanish" in formatting and _value(formatting["vanish"]) not in ("0", "false", "off"):
            return ""
        text = self.text_of(run, _value(formatting.get("rFonts"), "w:ascii") or "")
        position = _POSITIONS.get(_value(formatting.get("vertAlign")) or "")
        return raised(text, position) if position else text

    def _style(self, name: str | None) -> dict[str, Any]:
        if name not in self._formats:
            self._formats[name] = {}
            if (style := self._styles.get(name)) is not None:
                self._formats[name] = self._style(_value(style.find(qn("w:basedOn")))) | _formatting(style)
        return self._formats[name]

    def _symbols(self, text: str, font: str) -> str:
        """Word gives a symbol its code in the font, or that plus U+F000."""
        known = _SYMBOLS.get(font, {})
        codes = (ord(sign) - 0xF000 * ("\uf000" <= sign <= "\uf0ff") for sign in text)
        is_text_font = not known and not any("\uf000" <= sign <= "\uf0ff" for sign in text)
        shown = "".join(chr(code) if code > 0xFF or is_text_font else known.get(code, "�") for code in codes)
        if "�" in shown:
            self.unread_fonts.add(font)
        return shown


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _value(element: Any, attribute: str = "w:val") -> str | None:
    return None if element is None else element.get(qn(attribute))


def _formatting(element: Any) -> dict[str, Any]:
    return {_name(setting): setting for setting in element.iterfind(f"{qn('w:rPr')}/*")}
