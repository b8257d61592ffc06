"""A second thread that reads the database at the same moment as the first, so that both cores work."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from django.db import connection, connections

from common.transactions import snapshot

T = TypeVar("T")


@contextmanager
def snapshot_reading_aside(read: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """A `snapshot`, with a function that returns what `read` finds in it.

    `read` runs meanwhile if another connection can see the same moment, and otherwise when it is asked for.
    """
    if connection.in_atomic_block:
        yield read
        return
    is_sqlite = connection.vendor == "sqlite"
    # Only the thread enters and closes `held`, as each thread has its own connection.
    held = ExitStack()
    with ThreadPoolExecutor(1) as thread:
        try:
            thread.submit(held.callback, connections.close_all)
            before = thread.submit(_version).result() if is_sqlite else None
            with snapshot():
                thread.submit(held.enter_context, snapshot()).result()
                if is_sqlite:
                    # A snapshot dates from its first read. Two are alike if no commit came between them.
                    _version()
                    alike = thread.submit(_version).result() == before
                else:
                    thread.submit(_adopt, _value("SELECT pg_export_snapshot()")).result()
                    alike = True
                yield thread.submit(read).result if alike else read
        finally:
            thread.submit(held.close)


def _adopt(name: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION SNAPSHOT %s", [name])


def _version() -> int:
    """It changes whenever another connection commits."""
    return _value("PRAGMA data_version")


def _value(query: str) -> Any:
    with connection.cursor() as cursor:
        cursor.execute(query)
        return cursor.fetchone()[0]
