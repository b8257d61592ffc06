"""Telling a database that is away, or a disk that is full, from a fault in the code."""

import errno
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, InterfaceError, OperationalError, connection

from common.errors import InputError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_POSTGRESQL_DISK_FULL = "53100"
# Connection, transaction rollback, insufficient resources, operator intervention, system error.
_POSTGRESQL_OUTAGE_CLASSES = ("08", "40", "53", "57", "58")
_SQLITE_OUTAGES = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
)


def is_outage(error: BaseException) -> bool:
    """Whether the same statement may well succeed later."""
    if code := _sqlite_code(error):
        return code in _SQLITE_OUTAGES
    if state := getattr(error.__cause__, "pgcode", None):
        return state.startswith(_POSTGRESQL_OUTAGE_CLASSES)
    # A server that has gone sends no code, and psycopg2 then raises any of these.
    return type(error) in (OperationalError, InterfaceError, DatabaseError)


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in _NO_ROOM
    state = getattr(error.__cause__, "pgcode", None)
    return _sqlite_code(error) == sqlite3.SQLITE_FULL or state == _POSTGRESQL_DISK_FULL


def _sqlite_code(error: BaseException) -> int:
    return getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF


def summary(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0]


def require_room(size: int = 0) -> None:
    """Keeps the last of SQLite's disk for votes: on a disk that is quite full, even deleting fails."""
    if connection.vendor != "sqlite":
        return
    missing = size + settings.MIN_FREE_BYTES - shutil.disk_usage(_database_folder()).free
    if missing > 0 and missing > _reusable_bytes():
        raise OSError(errno.ENOSPC, "Less room is left than MONALIGN_MIN_FREE_BYTES keeps for votes")


def _database_folder() -> Path:
    return Path(connection.settings_dict["NAME"]).parent


def _reusable_bytes() -> int:
    """Deleting rows leaves the file as large as it was."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size")
        return cursor.fetchone()[0]


@contextmanager
def explaining_database_errors() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        raise InputError(f"The database can't be used: {' '.join(str(error).split())}") from None
