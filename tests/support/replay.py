"""Test data that is made once, and from then on only copied into the database."""

from django.apps import apps
from django.db import connection


class Replay:
    """Runs a function that only adds and changes rows, or stores the rows that it left the last time."""

    def __init__(self):
        self.recorded = {}

    def __call__(self, build, *, depends_on):
        # The rows name one another by id, and only SQLite hands out the same ids again after a rollback.
        if connection.vendor != "sqlite" or not connection.in_atomic_block:
            build()
            return
        key = (depends_on, frozenset(_rows("sqlite_sequence", ["name", "seq"])))
        if key in self.recorded:
            _store(self.recorded[key])
            return
        before = _all_rows()
        build()
        self.recorded[key] = {table: rows - before[table] for table, rows in _all_rows().items()}


def _rows(table, columns):
    # The plus keeps each value as it is stored, where Django would convert it by its column's type.
    values = ", ".join(f'+"{column}"' for column in columns)
    return set(connection.connection.execute(f'SELECT {values} FROM "{table}"'))


def _all_rows():
    tables = {
        (model._meta.db_table, tuple(field.column for field in model._meta.concrete_fields))
        for model in apps.get_models(include_auto_created=True)
    }
    return {table: _rows(*table) for table in tables}


def _store(recorded):
    for (table, columns), rows in recorded.items():
        names, places = ", ".join(f'"{column}"' for column in columns), ", ".join("?" * len(columns))
        connection.connection.executemany(f'REPLACE INTO "{table}" ({names}) VALUES ({places})', rows)
