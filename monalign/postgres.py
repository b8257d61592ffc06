"""What each new connection to PostgreSQL is told."""

from typing import Any


def turn_jit_off(connection: Any, **_others: Any) -> None:
    """Compiling a query takes PostgreSQL longer than any of ours takes to run.

    This is a statement, because PgBouncer refuses settings among the start-up parameters.
    """
    if connection.vendor == "postgresql":
        with connection.connection.cursor() as cursor:
            cursor.execute("SET jit = off")
