"""What keeps two servers on the same data out of each other's way."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import Error, connection
from filelock import FileLock, Timeout

from common.disk import make_room
from common.errors import InputError
from common.outages import summary

_MIGRATION_LOCK = int.from_bytes(b"monalign")


def server_lock() -> FileLock:
    """Held by whoever serves the data folder, or restores a backup into it."""
    return FileLock(settings.DATA_DIR / "server.lock")


@contextmanager
def only_server_of_data_folder(address: str) -> Iterator[None]:
    """A second one would migrate the file under the first. The system frees the lock if its holder dies."""
    if connection.vendor != "sqlite":
        yield
        return
    lock, note = server_lock(), settings.DATA_DIR / "server-address"
    try:
        lock.acquire(blocking=False)
    except Timeout:
        other = note.read_text() if note.exists() else "another address"
        raise InputError(
            f"Monalign is already serving the data in {settings.DATA_DIR}, at {other}. "
            "Use that server, stop it, or choose another --data-dir."
        ) from None
    try:
        make_room()
        note.write_text(f"{address}/")
        yield
    finally:
        lock.release()


@contextmanager
def turn_to_migrate() -> Iterator[None]:
    """Several web servers may share one PostgreSQL database, and start at once."""
    if connection.vendor != "postgresql":
        yield
        return
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
    except Error as error:
        raise InputError(f"The database can't be used: {summary(error)}") from None
    try:
        yield
    finally:
        # The lock ends with its session.
        connection.close()
