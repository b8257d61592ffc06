"""Users' files to documents and segments, with no database. docs/reference/inputs.md gives the rules."""

from corpora.readers.files import SourceFile
from corpora.readers.limits import Limits
from corpora.readers.options import DATE_ORDERS, ROLES, ReadOptions
from corpora.readers.reading import Reading, read, read_paths
from corpora.readers.reports import FileReport, Skipped
from corpora.text.paragraphs import RULES

__all__ = [
    "DATE_ORDERS",
    "ROLES",
    "RULES",
    "FileReport",
    "Limits",
    "ReadOptions",
    "Reading",
    "Skipped",
    "SourceFile",
    "read",
    "read_paths",
]
