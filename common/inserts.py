"""Inserting plain rows. `save` and `bulk_create` spend most of their time on building the SQL."""

from collections.abc import Iterable, Sequence

from django.db import connections, models, router
from django.db.models.options import Options

from common.transactions import batches

# The most that every SQLite takes.
_VALUES_IN_A_STATEMENT = 999


def insert(row: models.Model) -> None:
    """As `save` of a new row, for a model with no field that the database fills in but its id."""
    connection, meta = connections[router.db_for_write(type(row))], row._meta
    fields = [field for field in meta.concrete_fields if not field.primary_key]
    values = [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields]
    sql, returns = _insert_into(meta, fields, 1), connection.features.can_return_columns_from_insert
    with connection.cursor() as cursor:
        cursor.execute(f"{sql} RETURNING {meta.pk.column}" if returns else sql, values)
        row.pk = cursor.fetchone()[0] if returns else cursor.lastrowid
    row._state.adding, row._state.db = False, connection.alias


def _insert_into(meta: Options, fields: Sequence[models.Field], rows: int) -> str:
    columns = ", ".join(f'"{field.column}"' for field in fields)
    marks = f"({', '.join(['%s'] * len(fields))})"
    return f'INSERT INTO "{meta.db_table}" ({columns}) VALUES {", ".join([marks] * rows)}'


def insert_rows(template: models.Model, names: Sequence[str], rows: Iterable[Sequence[str | int]]) -> None:
    """Each row gives the named fields as the database takes them; all other fields are the template's."""
    connection, meta = connections[router.db_for_write(type(template))], template._meta
    fields = {field.attname: field for field in meta.concrete_fields if not field.primary_key}
    others = [field for name, field in fields.items() if name not in names]
    shared = [field.get_db_prep_save(getattr(template, field.attname), connection) for field in others]
    in_order = [*(fields[name] for name in names), *others]
    with connection.cursor() as cursor:
        for batch in batches(rows, _VALUES_IN_A_STATEMENT // len(fields)):
            values = [value for row in batch for value in (*row, *shared)]
            cursor.execute(_insert_into(meta, in_order, len(batch)), values)
