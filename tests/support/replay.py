"""Test data that is made once, and from then on only copied into the database."""

import pickle
import time
from functools import wraps
from typing import NamedTuple

from django.apps import apps
from django.db import connection

from accounts.models import User
from corpora.models import Project

_NEW_EACH_TIME = {"accounts_user", "django_session", "corpora_project", "corpora_guidelineversion"}
# Far less than a reservation lasts, so that none in a recording has expired.
_KEPT_SECONDS = 300


class _Recording(NamedTuple):
    # By table and columns, the rows that went and those that came.
    changes: dict
    # The name of the argument that the fixture returned, or else its value, pickled.
    returned: str | bytes


def replayed(fixture):
    """Put it under `pytest.fixture`. The fixture runs once, and later tests get the rows that it left.

    It may change only the database. So it must not patch anything or make a `Person`, and a test that
    patches what it calls must make its own data.
    """
    recordings = {}

    @wraps(fixture)
    def run_or_replay(**arguments):
        # The rows name one another by id, and only SQLite hands out the same ids again after a rollback.
        if connection.vendor != "sqlite" or not connection.in_atomic_block:
            value = fixture(**arguments)
        elif (start := _starting_point(rows := _all_rows())) in recordings:
            value = _replay(recordings[start], arguments)
        else:
            value, recordings[start] = _record(fixture, arguments, rows)
        for project in (each for each in arguments.values() if isinstance(each, Project)):
            project.refresh_from_db()
        return value

    return run_or_replay


def _starting_point(rows):
    """All that the fixtures before have left, less the times and secrets that are new in each test."""
    settings = [{**row, "created_at": None} for row in Project.objects.values()]
    names = list(User.objects.order_by("pk").values_list("username", "is_superuser"))
    stable = [frozenset(each) for (table, _columns), each in rows.items() if table not in _NEW_EACH_TIME]
    return repr((settings, names)), tuple(stable), time.monotonic() // _KEPT_SECONDS


def _record(fixture, arguments, before):
    value, after = fixture(**arguments), _all_rows()
    name = next((name for name, argument in arguments.items() if argument is value), None)
    return value, _Recording(
        changes={
            table: (before[table] - rows, rows - before[table])
            for table, rows in after.items()
            if rows != before[table]
        },
        returned=name or pickle.dumps(value),
    )


def _replay(recording, arguments):
    database = connection.connection
    for (table, columns), (removed, added) in recording.changes.items():
        names, places = ", ".join(f'"{column}"' for column in columns), ", ".join("?" * len(columns))
        replaced = [row[:1] for row in removed | added]
        database.executemany(f'DELETE FROM "{table}" WHERE "{columns[0]}" = ?', replaced)
        database.executemany(f'INSERT INTO "{table}" ({names}) VALUES ({places})', added)
    returned = recording.returned
    return arguments[returned] if isinstance(returned, str) else pickle.loads(returned)


def _rows(table, columns):
    # The plus keeps each value as it is stored, where Django would convert it by its column's type.
    values = ", ".join(f'+"{column}"' for column in columns)
    return set(connection.connection.execute(f'SELECT {values} FROM "{table}"'))


def _all_rows():
    """By table and columns, of which the first is the key. The ids in use come last, as inserts move them."""
    tables = [
        (model._meta.db_table, tuple(field.column for field in model._meta.concrete_fields))
        for model in apps.get_models(include_auto_created=True)
    ]
    return {table: _rows(*table) for table in (*tables, ("sqlite_sequence", ("name", "seq")))}
