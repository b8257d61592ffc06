"""SQL that is run again and again with other arguments, and that the database plans once."""

import re
from collections.abc import Sequence
from datetime import datetime
from itertools import count
from typing import Any
from uuid import UUID
from weakref import WeakKeyDictionary

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BigIntegerField, Expression, UUIDField

_UUID = UUIDField()
_IN_A_LIST = re.compile(r"IN \((\$\d+::bigint\[\])\)")
_numbers = count(1)
# By connection to PostgreSQL, the names of the statements that it has prepared.
_known: WeakKeyDictionary[Any, set[str]] = WeakKeyDictionary()


class Placeholder(Expression):
    """Stands for the argument at this place, or for one of its columns."""

    output_field = BigIntegerField()

    def __init__(self, place: int, column: str = "") -> None:
        self.place, self.column = place, column

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]

    def get_group_by_cols(self) -> list:
        return []

    def value_in(self, arguments: Sequence[Any], connection: Any) -> Any:
        value = getattr(arguments[self.place], self.column) if self.column else arguments[self.place]
        if isinstance(value, datetime):
            return connection.ops.adapt_datetimefield_value(value)
        return _UUID.get_db_prep_value(value, connection) if isinstance(value, UUID) else value


class Statement:
    """Its parameters are placeholders or constants. An argument that is a list holds ids, for an `IN`."""

    def __init__(self, name: str, sql: str, parameters: Sequence[Any]) -> None:
        self._name = f"{name.strip('_<>')}_{next(_numbers)}"
        # SQLite compiles a statement anew for each run if a parameter decides whether a partial index fits.
        marks = tuple(str(each) if type(each) is int else "%s" for each in parameters)
        self._template = sql.replace("%%", "%%%%%%%%") % marks
        self._parameters = [each for each in parameters if type(each) is not int]
        self._placeholders = [each for each in parameters if isinstance(each, Placeholder)]
        self._without_lists = self._template % (("%s",) * len(self._parameters))

    def run(self, arguments: Sequence[Any]) -> list:
        """Its rows, if it gives any."""
        connection = connections[DEFAULT_DB_ALIAS]
        with connection.cursor() as cursor, connection.wrap_database_errors:
            form = self._by_name if connection.vendor == "postgresql" else self._in_full
            cursor.execute(*form(arguments, connection))
            return cursor.cursor.fetchall() if cursor.cursor.description else []

    def _in_full(self, arguments: Sequence[Any], connection: Any) -> tuple[str, list]:
        """SQLite keeps what it has compiled by its text."""
        values = [
            each.value_in(arguments, connection) if type(each) is Placeholder else each
            for each in self._parameters
        ]
        if list not in map(type, values):
            return self._without_lists, values
        lists = [value if isinstance(value, list) else [value] for value in values]
        marks = tuple(", ".join(["%s"] * len(each)) for each in lists)
        return self._template % marks, [value for each in lists for value in each]

    def _by_name(self, arguments: Sequence[Any], connection: Any) -> tuple[str, list]:
        """Planning a small query takes PostgreSQL several times as long as running it."""
        values = [each.value_in(arguments, connection) for each in self._placeholders]
        known = _known.setdefault(connection.connection, set())
        if self._name not in known:
            self._prepare(values, connection.connection)
            known.add(self._name)
        return f"EXECUTE {self._name}" + (f"({', '.join(['%s'] * len(values))})" if values else ""), values

    def _prepare(self, values: list, database: Any) -> None:
        numbered = (
            f"${number}" + "::bigint[]" * isinstance(each, list) for number, each in enumerate(values, 1)
        )
        sql = self._template % tuple(
            next(numbered) if type(each) is Placeholder else "%s" for each in self._parameters
        )
        sql = _IN_A_LIST.sub(r"= ANY(\1)", sql)
        with database.cursor() as cursor:
            constants = [each for each in self._parameters if type(each) is not Placeholder]
            cursor.execute(f"PREPARE {self._name} AS {sql}", constants)
