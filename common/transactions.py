"""What long work needs of the database, so that it and people's votes don't hold each other up."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from django.db import connection, transaction
from django.db.models import Model

T = TypeVar("T")

BATCH_ROWS = 1000
_PAUSE_SECONDS = 0.02


def batches(items: Iterable[T], size: int = BATCH_ROWS) -> Iterator[list[T]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, size)), [])


def let_others_write(since: float | None = None) -> None:
    """SQLite has one writer, and back-to-back transactions would starve the other processes.

    `since` is the `time.monotonic` at which the last one ended, if work has been done after it.
    """
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(_PAUSE_SECONDS if since is None else max(since + _PAUSE_SECONDS - time.monotonic(), 0))


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads in here see the database at one moment, and block no writer."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        # `atomic` would take the write lock.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


def upsert(rows: Sequence[Model], fields: Sequence[str]) -> None:
    """Saves these fields of rows of one model, and inserts any that is new. `bulk_update` is far slower."""
    if rows:
        manager = type(rows[0])._base_manager
        manager.bulk_create(rows, update_conflicts=True, unique_fields=["pk"], update_fields=fields)
