"""Any file that holds a table: CSV, TSV, XLSX, JSON or JSON Lines, also compressed."""

import re
from collections.abc import Collection

from common.errors import InputError
from corpora.readers.archives import Unpacker
from corpora.readers.decoding import decode
from corpora.readers.delimited import delimited_table, tabbed_rows
from corpora.readers.files import SourceFile, refuse_unreadable, split_extension
from corpora.readers.headers import matches
from corpora.readers.json_tables import json_table
from corpora.readers.limits import DEFAULT_LIMITS, Limits
from corpora.readers.options import ROLES, ReadOptions, check_encoding
from corpora.readers.rows import Asked, Table

_JSON_EXTENSIONS = ("json", "jsonl", "ndjson")
_SPREADSHEET_EXTENSIONS = ("xlsx", "xlsm")
TABLE_EXTENSIONS = ("csv", "tsv", "tab", *_JSON_EXTENSIONS, *_SPREADSHEET_EXTENSIONS)
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
# What stands before the tab in a list or a transcript: 1. or (a), a bullet, a speaker.
_LIST_MARK = re.compile(r"\W*|\S{1,6}[.)\]]|.{1,30}:")


def read_table(
    file: SourceFile,
    expected: Collection[str],
    encoding: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    *,
    sheet: str | None = None,
    header: str | None = None,
) -> Table:
    """`expected` holds names and aliases that help to find the header; none of them has to be there."""
    if encoding:
        check_encoding(encoding)
    try:
        return _only_table(file, Asked(expected, sheet, header), encoding, limits)
    except InputError as error:
        raise InputError(f"{file.path}: {error}") from error


def _only_table(file: SourceFile, asked: Asked, encoding: str | None, limits: Limits) -> Table:
    limits.check("upload_bytes", len(file.content))
    unpacker = Unpacker(limits)
    files = list(unpacker.unpack([file]))
    if unpacker.skipped:
        raise InputError(unpacker.skipped[0].cause)
    if len(files) > 1:
        raise InputError(f"It holds {len(files):,} files, where one table is needed.")
    refuse_unreadable(files[0])
    table = unpacked_table(files[0], asked, encoding, limits)
    if not table.columns:
        raise InputError("The file is empty.")
    return table


def unpacked_table(file: SourceFile, asked: Asked, encoding: str | None, limits: Limits) -> Table:
    extension = split_extension(file.path)[1]
    if extension in _SPREADSHEET_EXTENSIONS:
        from corpora.readers.spreadsheets import spreadsheet_table

        return spreadsheet_table(file.content, asked)
    text, encoding = decode(file.content, encoding)
    is_json = extension in _JSON_EXTENSIONS or _JSON_START.match(text)
    table = json_table(text, asked, limits) if is_json else delimited_table(text, asked)
    table.encoding = encoding
    return table


def looks_like_table(text: str, options: ReadOptions) -> bool:
    """Corpora and spreadsheets keep tables in .txt files, and a pipe has no extension."""
    names, first_line = options.column_names(), re.split(r"[\r\n]", text[:1000].lstrip(), maxsplit=1)[0]
    cells = re.split(r"[\t,;|]", first_line)
    chosen = options.columns.get("text")
    if _JSON_START.match(text) or (chosen and matches(cells, [chosen])):
        return True
    if matches(cells, ROLES["text"]) and ("\t" in first_line.strip() or matches(cells, names) > 1):
        return True
    rows = tabbed_rows(text, names)
    if not rows or chosen or options.header or matches(rows[0], names) > 1:
        return bool(rows)
    return options.rule == "auto" and not all(_LIST_MARK.fullmatch(row[0].strip()) for row in rows[1:])
