"""The backup's file: a zip of a manifest and JSON Lines for each table. See docs/reference/backup.md."""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import IO

from common.errors import InputError

FORMAT = "monalign-backup"
FORMAT_VERSION = 1
MANIFEST = "manifest.json"
_LARGEST_MANIFEST = 2**22


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]
    rows: int
    sha256: str
    last_id: int | None


@dataclass(frozen=True)
class Manifest:
    monalign: str
    made_at: str
    database: str
    demo: bool
    migrations: list[tuple[str, str]]
    tables: list[Table]

    def describe(self) -> str:
        rows = {table.name: table.rows for table in self.tables}
        counted = {"accounts": "accounts_user", "projects": "corpora_project", "votes": "annotation_vote"}
        return ", ".join(f"{name}: {rows.get(table, 0):,}" for name, table in counted.items())


def _path_of(table: str) -> str:
    return f"tables/{table}.jsonl"


def _measure(lines: Iterable[bytes], copy: IO[bytes] | None = None) -> tuple[int, str]:
    rows, digest = 0, hashlib.sha256()
    for line in lines:
        rows += 1
        digest.update(line)
        if copy:
            copy.write(line)
    return rows, digest.hexdigest()


def write_table(archive: zipfile.ZipFile, table: str, lines: Iterable[bytes]) -> tuple[int, str]:
    """Returns the number of rows and their checksum."""
    with archive.open(_path_of(table), "w", force_zip64=True) as file:
        return _measure(lines, file)


def write_manifest(archive: zipfile.ZipFile, manifest: Manifest) -> None:
    record = {"format": FORMAT, "format_version": FORMAT_VERSION, **asdict(manifest)}
    archive.writestr(MANIFEST, json.dumps(record, indent=1))


class Backup:
    """An archive that has been read to its end and found whole."""

    def __init__(self, file: IO[bytes]) -> None:
        with _explaining("This is not a Monalign backup, or it has been cut short."):
            self._archive = zipfile.ZipFile(file)
            self.manifest = _read_manifest(self._archive)
        for table in self.manifest.tables:
            with _explaining(f"The backup is damaged: its table {table.name} doesn't match its checksum."):
                if _measure(self.lines(table)) != (table.rows, table.sha256):
                    raise ValueError

    def lines(self, table: Table) -> Iterator[bytes]:
        with self._archive.open(_path_of(table.name)) as file:
            yield from file


def is_backup(file: IO[bytes]) -> bool:
    try:
        with _explaining(""):
            return bool(_read_manifest(zipfile.ZipFile(file)))
    except InputError:
        return False


def _read_manifest(archive: zipfile.ZipFile) -> Manifest:
    with archive.open(MANIFEST) as file:
        record = dict(json.loads(file.read(_LARGEST_MANIFEST)))
    if record.pop("format") != FORMAT:
        raise ValueError
    if record.pop("format_version") > FORMAT_VERSION:
        raise InputError("This backup is in the format of a newer Monalign. Upgrade, then restore it.")
    tables = [Table(**table) for table in record.pop("tables")]
    migrations = [(str(app), str(name)) for app, name in record.pop("migrations")]
    return Manifest(**record, migrations=migrations, tables=tables)


@contextmanager
def _explaining(message: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, KeyError, TypeError, ValueError):
        raise InputError(message) from None
