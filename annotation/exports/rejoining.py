"""Putting the text back into an archive that was made without it. Needs no database."""

import csv
import hashlib
import io
import json
import zipfile
from collections.abc import Iterable, Iterator
from typing import IO, Any

from annotation.reports.agreement.of_archive import reading_an_archive
from common.errors import InputError
from common.lines import json_line, tsv_lines
from common.zipping import zipped
from corpora.documents import SourceDocument
from corpora.readers import Limits
from corpora.readers.versions import FIRST_READERS

FORMAT = "monalign-archive"
FORMAT_VERSION = 1
# Beside the columns, the choices at upload that decide a document's text.
READING_CHOICES = ("rule", "date_order", "sheet", "header")


class Archive:
    def __init__(self, file: IO[bytes], limits: Limits) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), limits.segment_characters))
        with reading_an_archive():
            self._zip = zipfile.ZipFile(file)
            limits.check("unpacked_bytes", sum(entry.file_size for entry in self._zip.infolist()))
            datasheet = json.loads(self._zip.read("datasheet.json"))
            if datasheet["format"] != FORMAT:
                raise ValueError
            if datasheet["format_version"] > FORMAT_VERSION:
                raise InputError(
                    "The archive was made by a later version of Monalign. Upgrade, then try again."
                )
            self.language = str(datasheet["language"])
            self.read_with = [_way(each) for each in datasheet.get("read_with", [])]
            self._documents = [_record(line) for line in self._lines("documents.jsonl")]

    def without_text(self) -> list[dict[str, Any]]:
        return [record for record in self._documents if record["text"] is None]

    def fill(self, copies: Iterable[SourceDocument]) -> None:
        """A copy counts by its checksum, whatever it is called."""
        by_checksum: dict[str, dict[str, SourceDocument]] = {}
        for copy in copies:
            by_checksum.setdefault(hashlib.sha256(copy.text.encode()).hexdigest(), {})[copy.name] = copy
        for record in self.without_text():
            if same := by_checksum.get(record["sha256"]):
                copy = same.get(record["id"]) or next(iter(same.values()))
                record.update(
                    title=copy.title or None, extra=dict(sorted(copy.extra.items())), text=copy.text
                )

    def content(self) -> Iterator[bytes]:
        rewritten = {
            "documents.jsonl": map(json_line, self._documents),
            "segments.tsv": tsv_lines(self._segments()),
        }
        with reading_an_archive():
            yield from zipped(
                (name, rewritten.get(name) or self._lines(name)) for name in self._zip.namelist()
            )

    def _lines(self, name: str) -> Iterator[str]:
        with io.TextIOWrapper(self._zip.open(name), encoding="utf-8", newline="") as lines:
            yield from lines

    def _segments(self) -> Iterator[Iterable[str]]:
        texts = {(record["topic"], record["id"]): record["text"] or "" for record in self._documents}
        rows = csv.DictReader(self._lines("segments.tsv"), delimiter="\t")
        yield rows.fieldnames or ()
        for row in rows:
            row["text"] = texts[row["topic"], row["document"]][int(row["start"]) : int(row["end"])]
            yield row.values()


def readers_of(record: dict[str, Any]) -> str:
    return str(record.get("readers_version", FIRST_READERS))[:20]


def _record(line: str) -> dict[str, Any]:
    record = json.loads(line)
    return record | {name: str(record[name]) for name in ("topic", "id", "sha256")} | {"text": record["text"]}


def _way(given: dict[str, Any]) -> dict[str, Any]:
    columns = {str(role): str(name) for role, name in given.get("columns", {}).items()}
    return {name: str(given[name]) for name in READING_CHOICES if name in given} | {"columns": columns}
