"""Storing very many plain rows, for which making a model's instances would take longer than the database."""

from collections.abc import Sequence

from django.db import connection
from django.db.models import Model


def insert_rows(model: type[Model], fields: Sequence[str], rows: Sequence[tuple[int | str, ...]]) -> None:
    """As `bulk_create`, for whole numbers, truth values and texts. It sets no defaults and gives no ids."""
    quoted, marks = connection.ops.quote_name, f"({', '.join(['%s'] * len(fields))})"
    columns = {field.name: field.column for field in model._meta.concrete_fields}
    names = ", ".join(quoted(str(columns[name])) for name in fields)
    statement = (
        f"INSERT INTO {quoted(model._meta.db_table)} ({names}) VALUES {', '.join([marks] * len(rows))}"
    )
    with connection.cursor() as cursor:
        cursor.execute(statement, [value for row in rows for value in row])
