"""What the user may say about how files are read."""

from dataclasses import dataclass, field, replace
from typing import Any

from common.errors import InputError, check_choice
from corpora.text.languages import check_language
from corpora.text.paragraphs import RULES

UNITS = ("paragraph", "sentence")
FOLDERS = ("topics", "sides", "source", "auto")
DATE_ORDERS = {"dmy": "Day first: 05/03/2009 is 5 March", "mdy": "Month first: 05/03/2009 is 3 May"}
# Whether a table has a header.
HEADERS = ("yes", "no")
# What an upload does with a text that the project holds under another name.
COPIES = ("leave-out", "keep", "keep-named")
# What a column can mean, and the names that say so, the likeliest first.
ROLES = {
    "text": (
        *("text", "full text", "body", "content", "contents", "sentence", "paragraph", "passage", "string"),
        *("texte", "texto", "testo", "tekst", "inhalt", "текст", "文本", "正文"),
    ),
    "id": ("id", "segment id", "sentence id", "paragraph id", "identifier", "docno", "sent id", "para id"),
    "document": ("document", "document id", "doc id", "doc", "article id", "file name"),
    "topic": ("topic", "topic id", "cluster", "cluster id"),
    "side": ("side",),
    "title": ("title", "headline", "titre", "titel", "título"),
    "date": (
        *("date", "published", "publication date", "date published", "published at", "datum", "fecha"),
        *("publish date", "published date", "published on", "pub date", "date publish", "publish time"),
    ),
    "source": ("source", "publisher", "outlet", "url"),
    "licence": ("licence", "license"),
}


# What can be said of one file. Its `topic` and `side` stand in for those that its path implies.
_FILE_READING = ("encoding", "rule", "date_order", "copies", "sheet", "header")
FILE_OPTIONS = (*_FILE_READING, "columns", "topic", "side", "leave_out")


@dataclass(frozen=True)
class ReadOptions:
    language: str = "en"
    unit: str = "paragraph"
    encoding: str | None = None
    # One of FOLDERS. None is topics, unless both the folders and the files are named for sides.
    folders: str | None = None
    first_side: str | None = None
    rule: str = "auto"
    # For documents that get no topic from a column or a folder.
    topic: str | None = None
    # A column's name by role. An empty name says that no column has that role.
    columns: dict[str, str] = field(default_factory=dict)
    date_order: str | None = None
    # One of COPIES. Without one, it depends on whether there is a preview.
    copies: str | None = None
    # Some of FILE_OPTIONS, by the path that a file is reported under.
    by_file: dict[str, dict[str, Any]] = field(default_factory=dict)
    # A workbook's, by name or number.
    sheet: str | None = None
    # One of HEADERS.
    header: str | None = None

    def column_names(self) -> list[str]:
        return [*filter(None, self.columns.values()), *(name for names in ROLES.values() for name in names)]

    def of_file(self, path: str) -> "ReadOptions":
        own = self.by_file.get(path)
        if own is None:
            return self
        reading = {name: own[name] for name in _FILE_READING if own.get(name)}
        return replace(self, **reading, columns=self.columns | own.get("columns", {}), by_file={})

    def check(self) -> None:
        check_language(self.language)
        check_choice("unit", self.unit, UNITS)
        if self.folders is not None:
            check_choice("meaning of folders", self.folders, FOLDERS)
        check_choice("paragraph rule", self.rule, RULES)
        for role in self.columns:
            check_choice("column role", role, ROLES)
        if self.date_order:
            check_choice("date order", self.date_order, DATE_ORDERS)
        if self.header:
            check_choice("answer about the header", self.header, HEADERS)
        if self.copies:
            check_choice("treatment of copies", self.copies, COPIES)
        if self.encoding:
            check_encoding(self.encoding)
        for path, own in self.by_file.items():
            for name in own:
                check_choice("option for one file", name, FILE_OPTIONS)
            self.of_file(path).check()


def check_encoding(name: str) -> None:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"Unknown encoding {name!r}: use a name such as utf-8 or windows-1252.") from None
