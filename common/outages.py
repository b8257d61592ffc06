"""Telling a database that is away, or a disk that is full, from a fault in the code."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DatabaseError, InterfaceError, OperationalError

from common.disk import is_full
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
    if _sqlite_code(error) in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN):
        # As when there is no room for the files beside the database.
        return is_full()
    state = getattr(error.__cause__, "pgcode", None)
    return _sqlite_code(error) == sqlite3.SQLITE_FULL or state == _POSTGRESQL_DISK_FULL


def _sqlite_code(error: BaseException) -> int:
    return getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF


def summary(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0]


@contextmanager
def explaining_database_errors() -> Iterator[None]:
    try:
        yield
    except (DatabaseError, OSError) as error:
        if is_disk_full(error):
            raise InputError("The disk is full. Make room on it, then try again.") from None
        if isinstance(error, OSError):
            raise
        raise InputError(f"The database can't be used: {' '.join(str(error).split())}") from None
