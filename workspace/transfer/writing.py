"""A whole project as a file. Rows are numbered from 1, so the file depends on the content alone."""

import base64
import json
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from django.db import models

from annotation.exports.names import Names
from common.lines import json_line
from common.zipping import zipped
from corpora.models import Project
from workspace.transfer.layout import FORMAT, FORMAT_VERSION, MANIFEST, Table, tables, target_of

# By table, each row's number by its id.
_Numbers = dict[str, dict[int, int]]


def project_file(project: Project, *, pseudonyms: bool) -> Iterator[bytes]:
    """Call within a snapshot."""
    return zipped(_files(project, pseudonyms=pseudonyms))


def _files(project: Project, *, pseudonyms: bool) -> Iterator[tuple[str, Iterable[str]]]:
    names = Names(project, pseudonyms=pseudonyms)
    ids = {
        label: {
            pk: number for number, pk in enumerate(table.rows_of(project).values_list("pk", flat=True), 1)
        }
        for label, table in tables().items()
    }
    described = {
        label: {"rows": len(ids[label]), "columns": [field.name for field in table.fields]}
        for label, table in tables().items()
        if ids[label] and not (pseudonyms and table.rule.names_people)
    }
    manifest = {"format": FORMAT, "format_version": FORMAT_VERSION, "tables": described}
    yield MANIFEST, [json.dumps(manifest, indent=2), "\n"]
    for label in described:
        yield tables()[label].file_name, _lines(tables()[label], project, ids, names)


def _lines(table: Table, project: Project, ids: _Numbers, names: Names) -> Iterator[str]:
    fields = table.fields
    writers = [
        (place, writer) for place, field in enumerate(fields) if (writer := _writer(table, field, ids, names))
    ]
    rows = table.rows_of(project).values_list(
        *(table.rule.values.get(each.name, each.attname) for each in fields)
    )
    for stored in rows.iterator(table.rule.rows_at_once):
        row = list(stored)
        for place, write in writers:
            if row[place] is not None:
                row[place] = write(row[place])
        yield json_line(row)


def _writer(table: Table, field: models.Field, ids: _Numbers, names: Names) -> Callable[[Any], Any] | None:
    """None where JSON takes the value as it is."""
    if field.is_relation:
        return ids[target_of(field)].get
    if held := table.rule.ids.get(field.name):
        translate = partial(bisect_right, list(ids[held.model])) if held.as_limit else ids[held.model].get
        if isinstance(field, models.BinaryField):
            return lambda data: _as_text(held.rewrite(data, translate))
        return lambda value: held.rewrite(value, translate)
    if table.label == "annotation.Annotator" and field.name == "name":
        return names.of
    if field.name in table.rule.mentions:
        return lambda text: names.within(text)[: field.max_length]
    if key := table.rule.name_lists.get(field.name):
        return lambda value: _with_sorted_keys(_with_names_replaced(value, key, names))
    if isinstance(field, models.DateField | models.TimeField):
        return lambda time: time.isoformat()
    if isinstance(field, models.BinaryField):
        return _as_text
    if isinstance(field, models.JSONField):
        return _with_sorted_keys
    return str if isinstance(field, models.UUIDField | models.DecimalField) else None


def _with_names_replaced(value: dict[str, Any], key: str, names: Names) -> dict[str, Any]:
    listed = value.get(key)
    return value | {key: [names.within(str(name)) for name in listed]} if isinstance(listed, list) else value


def _with_sorted_keys(value: Any) -> Any:
    """PostgreSQL keeps an object's keys in an order of its own."""
    return json.loads(json.dumps(value, sort_keys=True)) if value else value


def _as_text(data: bytes) -> str:
    return base64.b64encode(data).decode()
