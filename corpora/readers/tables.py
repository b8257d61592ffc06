"""Any file that holds a table: CSV, TSV, XLSX, JSON or JSON Lines, also compressed."""

import re
from collections.abc import Collection

from common.errors import InputError
from corpora.readers.archives import Unpacker
from corpora.readers.decoding import decode
from corpora.readers.delimited import delimited_table
from corpora.readers.files import SourceFile, refuse_unreadable, split_extension
from corpora.readers.json_tables import json_table
from corpora.readers.limits import DEFAULT_LIMITS, Limits
from corpora.readers.options import check_encoding
from corpora.readers.rows import Table

_JSON_EXTENSIONS = ("json", "jsonl", "ndjson")
_SPREADSHEET_EXTENSIONS = ("xlsx", "xlsm")
TABLE_EXTENSIONS = ("csv", "tsv", "tab", *_JSON_EXTENSIONS, *_SPREADSHEET_EXTENSIONS)
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


def read_table(
    file: SourceFile, expected: Collection[str], encoding: str | None = None, limits: Limits = DEFAULT_LIMITS
) -> Table:
    """`expected` holds names and aliases that help to find the header; none of them has to be there."""
    if encoding:
        check_encoding(encoding)
    try:
        return _only_table(file, expected, encoding, limits)
    except InputError as error:
        raise InputError(f"{file.path}: {error}") from error


def _only_table(file: SourceFile, expected: Collection[str], encoding: str | None, limits: Limits) -> Table:
    limits.check("upload_bytes", len(file.content))
    unpacker = Unpacker(limits)
    files = list(unpacker.unpack([file]))
    if unpacker.skipped:
        raise InputError(unpacker.skipped[0].cause)
    if len(files) > 1:
        raise InputError(f"It holds {len(files):,} files, where one table is needed.")
    refuse_unreadable(files[0])
    table = unpacked_table(files[0], expected, encoding, limits)
    if not table.columns:
        raise InputError("The file is empty.")
    return table


def unpacked_table(
    file: SourceFile, expected: Collection[str], encoding: str | None, limits: Limits
) -> Table:
    extension = split_extension(file.path)[1]
    if extension in _SPREADSHEET_EXTENSIONS:
        from corpora.readers.spreadsheets import spreadsheet_table

        return spreadsheet_table(file.content, expected)
    text, encoding = decode(file.content, encoding)
    is_json = extension in _JSON_EXTENSIONS or looks_like_json(text)
    table = json_table(text, limits) if is_json else delimited_table(text, expected)
    table.encoding = encoding
    return table


def looks_like_json(text: str) -> bool:
    return bool(_JSON_START.match(text))
