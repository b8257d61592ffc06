"""Storing what a project file holds. Nothing in the file is trusted."""

import json
import zipfile
from array import array
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import IO, Any

from django.conf import settings
from django.db import DataError, IntegrityError, OperationalError
from django.db.models import Field, Model
from django.utils.translation import gettext as _

from common.errors import InputError
from common.transactions import BATCH_ROWS
from common.zipping import ZIP_ERRORS
from corpora.readers import Limits
from workspace.transfer.layout import FORMAT, FORMAT_VERSION, MANIFEST, PROJECT, Table, tables, target_of
from workspace.transfer.values import BAD, Reader, reader_for, required

_MANIFEST_BYTES = 2**20
_BATCH_BYTES = 2**23

Transaction = Callable[[], AbstractContextManager]


def is_project_file(file: IO[bytes]) -> bool:
    try:
        return MANIFEST in zipfile.ZipFile(file).namelist()
    except (*ZIP_ERRORS, ValueError):
        return False


def damaged(cause: str) -> InputError:
    return InputError(_("The project file is damaged: %s.") % cause)


@contextmanager
def _reading(place: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (*ZIP_ERRORS, *BAD, OSError):
        raise damaged(_("%s can't be read") % place) from None


class ProjectFile:
    """Making one checks all that can be checked without reading the rows."""

    def __init__(self, file: IO[bytes]) -> None:
        if not is_project_file(file):
            raise InputError(_("That is not a project file. Take one from a project's Export page."))
        self._zip, self._limits = zipfile.ZipFile(file), Limits.from_environment()
        self._limits.check("unpacked_bytes", sum(entry.file_size for entry in self._zip.infolist()))
        with _reading(MANIFEST), self._zip.open(MANIFEST) as opened:
            manifest = json.loads(opened.read(_MANIFEST_BYTES))
            required(manifest, manifest["format"] == FORMAT and manifest["format_version"] >= 1)
            if manifest["format_version"] > FORMAT_VERSION:
                raise _from_a_later_version(_("format %d") % manifest["format_version"])
            described = manifest["tables"].items()
            self._fields = {label: _known_fields(label, each["columns"]) for label, each in described}
            self._sizes = {
                label: required(each["rows"], type(each["rows"]) is int) for label, each in described
            }
            required(manifest, self._sizes[PROJECT] == 1 and min(self._sizes.values()) >= 0)
        if self._sizes.get("annotation.Pair", 0) > settings.MAX_QUEUE_PAIRS:
            message = _("The project has more than %s pairs, the limit set by MONALIGN_MAX_QUEUE_PAIRS.")
            raise InputError(message % f"{settings.MAX_QUEUE_PAIRS:,}")
        # By table, the new id of each row. Every reference goes through these, so none leaves the project.
        self._ids = {label: array("q") for label in tables()}

    def store(
        self, transaction: Transaction, progress: Callable[[float], None], made: Callable[[int], None]
    ) -> None:
        """`made` gets the new project's id, within the transaction that makes it."""
        done, total = 0, sum(self._sizes.values())
        circular: list[tuple[Table, Field, int, int]] = []
        for label, table in tables().items():
            for batch in self._batches(table, circular):
                with _storing(table), transaction():
                    table.rule.give_ids(batch)
                    table.model._base_manager.bulk_create(batch)
                    if label == PROJECT:
                        made(batch[0].pk)
                self._ids[label].extend(row.pk for row in batch)
                done += len(batch)
                progress(done / total)
        for table, field, number, target in circular:
            with _storing(table), transaction():
                row = table.model._base_manager.filter(pk=self._id(table.label, number))
                row.update(**{field.attname: self._id(target_of(field), target)})

    def _batches(self, table: Table, circular: list) -> Iterator[list[Model]]:
        if table.label not in self._fields:
            return
        fields, order = self._fields[table.label], list(tables())
        later = [
            field
            for field in fields
            if field.is_relation and order.index(target_of(field)) >= order.index(table.label)
        ]
        readers = [(field, self._reader(table, field, later=field in later)) for field in fields]
        batch, size, number = [], 0, 0
        with _reading(table.file_name), self._zip.open(table.file_name) as lines:
            for number, line in enumerate(lines, 1):
                required(number, number <= self._sizes[table.label])
                values = _values(table, number, line, readers)
                for field in later:
                    if target := values.pop(field.attname):
                        circular.append((table, field, number, target))
                batch.append(table.model(**values))
                size += len(line)
                if len(batch) == BATCH_ROWS or size > _BATCH_BYTES:
                    yield batch
                    batch, size = [], 0
            required(number, number == self._sizes[table.label])
        if batch:
            yield batch

    def _reader(self, table: Table, field: Field, *, later: bool) -> Reader:
        if later:
            size = self._sizes.get(target_of(field), 0)
            return lambda number: required(number, type(number) is int and 1 <= number <= size)
        if field.is_relation:
            return partial(self._id, target_of(field))
        read = reader_for(field, table.rule.shapes.get(field.name), self._limits.nesting)
        if held := table.rule.ids.get(field.name):
            translate = partial(self._id, held.model)
            return lambda value: held.rewrite(
                read(value), lambda number: None if held.as_limit and number == 0 else translate(number)
            )
        return read

    def _id(self, label: str, number: int) -> int:
        return self._ids[label][required(number, type(number) is int and number >= 1) - 1]


def _known_fields(label: str, columns: list[str]) -> list[Field]:
    """A column that an earlier version lacked takes its default. One that we lack would be lost."""
    if label not in tables():
        raise _from_a_later_version(repr(label[:60]))
    known = {field.name: field for field in tables()[label].fields}
    if unknown := [name for name in columns if name not in known]:
        raise _from_a_later_version(repr(f"{label}.{unknown[0]}"[:60]))
    needed = (name for name, field in known.items() if not (field.null or field.blank or field.has_default()))
    return required([known[name] for name in columns], set(needed) <= set(columns))


def _from_a_later_version(what: str) -> InputError:
    message = _(
        "The project file has %s, which this version of Monalign doesn't know. Upgrade this server first."
    )
    return InputError(message % what)


def _values(table: Table, number: int, line: bytes, readers: list[tuple[Field, Reader]]) -> dict[str, Any]:
    values, field = {}, None
    try:
        row = json.loads(line)
        required(row, type(row) is list and len(row) == len(readers))
        for (field, read), value in zip(readers, row, strict=True):
            values[field.attname] = required(None, field.null) if value is None else read(value)
    except BAD:
        place = {"file": table.file_name, "line": number, "column": field.name if field else _("row")}
        raise damaged(_("%(file)s, line %(line)d, has a bad %(column)s") % place) from None
    return values


@contextmanager
def _storing(table: Table) -> Iterator[None]:
    try:
        yield
    except (IntegrityError, DataError):
        raise damaged(_("rows of %s contradict each other") % table.file_name) from None
    except OperationalError as error:
        # PostgreSQL's "program limit exceeded": a name too long for its index.
        if getattr(error.__cause__, "pgcode", None) == "54000":
            raise damaged(_("%s has a name that is too long") % table.file_name) from None
        raise
