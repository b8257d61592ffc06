"""Room on SQLite's disk: keeping some free, and giving back what deleted rows took.

Uploads and jobs stop at a reserve, and all other saving when the disk is full. A spare file then gives up its
room, bit by bit, to what must always work and yet has to write: signing in, reading results and deleting.
"""

import errno
import os
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import connection

from common.transactions import let_others_write

_FULL_BELOW = 2**20
# Less than that, so that no other saving starts again on what the spare file gives up.
_SMALL_WRITE = _FULL_BELOW // 2
_SPARE_BYTES = 2**23
_SPARE_FILE = "spare-room"
# What one transaction of an upload or a job may add, to the log and then to the database.
_BATCH_BYTES = 2**24
_PAGES_AT_ONCE = 500
_LOGGED_PAGE_BYTES = 4096 + 24
_INCREMENTAL = 2


def is_full() -> bool:
    return connection.vendor == "sqlite" and _free_bytes() < _FULL_BELOW


def require_room(size: int = 0) -> None:
    """For uploads and jobs, which leave the last of the disk to votes."""
    if connection.vendor != "sqlite":
        return
    missing = size + settings.MIN_FREE_BYTES + min(_BATCH_BYTES, settings.MIN_FREE_BYTES) - _free_bytes()
    if missing > 0 and missing > _pragma("freelist_count") * _pragma("page_size"):
        raise OSError(errno.ENOSPC, "Less room is left than MONALIGN_MIN_FREE_BYTES keeps for votes")


def make_room(*, to_delete: bool = False) -> None:
    """For one transaction on a full disk. The last half of the spare file is for deleting alone."""
    size, kept = (_SPARE_BYTES // 2, 0) if to_delete else (_SMALL_WRITE, _SPARE_BYTES // 2)
    if connection.vendor != "sqlite" or not _folder().is_dir() or _free_bytes() >= size:
        return
    # Temporary files may lie on the same disk.
    _between_transactions("temp_store = MEMORY")
    missing = size - _room_in_log() - _free_bytes()
    with suppress(FileNotFoundError):
        spare = _folder() / _SPARE_FILE
        if (taken := min(missing, spare.stat().st_size - kept)) > 0:
            os.truncate(spare, spare.stat().st_size - taken)


def _room_in_log() -> int:
    """Its file keeps its size, and is written from the beginning again once the database has it all."""
    match _between_transactions("wal_checkpoint"):
        case (0, pages, _) if pages >= 0:
            size = Path(f"{connection.settings_dict['NAME']}-wal").stat().st_size
            return size - pages * _LOGGED_PAGE_BYTES
    return 0


def _between_transactions(pragma: str) -> tuple | None:
    """None also where there is no room for it."""
    if connection.connection and not connection.connection.in_transaction:
        with suppress(sqlite3.OperationalError):
            return connection.connection.execute(f"PRAGMA {pragma}").fetchone()
    return None


def give_back_room() -> None:
    """Shrinks the file by the pages that deleted rows have left, in short transactions."""
    if not _may_shrink() or _pragma("auto_vacuum") != _INCREMENTAL:
        return
    while _pragma("freelist_count"):
        make_room(to_delete=True)
        # Each page that moves is written to the log.
        pages = min(_PAGES_AT_ONCE, max(_free_bytes() // (4 * _pragma("page_size")), _PAGES_AT_ONCE // 10))
        with connection.wrap_database_errors:
            # As a script, since a statement would stop after the first page.
            connection.connection.executescript(f"PRAGMA incremental_vacuum({pages})")
        _between_transactions("wal_checkpoint")
        let_others_write()
    # The file takes its new size only now, if a reader held that up.
    _between_transactions("wal_checkpoint")


def keep_spare_room() -> None:
    if connection.vendor == "sqlite":
        with (_folder() / _SPARE_FILE).open("ab") as file:
            missing = min(_SPARE_BYTES - file.tell(), _free_bytes() - 2 * _FULL_BELOW)
            # Random, as a file system may compress zeros to nothing.
            file.write(os.urandom(max(missing, 0)))


def let_database_shrink() -> None:
    """SQLite has to copy a file once before it can. Without room for two copies, that waits."""
    if not _may_shrink() or _pragma("auto_vacuum") == _INCREMENTAL:
        return
    used = (_pragma("page_count") - _pragma("freelist_count")) * _pragma("page_size")
    if _free_bytes() > 2 * used + _FULL_BELOW:
        with connection.wrap_database_errors:
            connection.connection.executescript(
                "PRAGMA auto_vacuum = INCREMENTAL; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"
            )


def _may_shrink() -> bool:
    return connection.vendor == "sqlite" and not connection.in_atomic_block


def _folder() -> Path:
    return Path(connection.settings_dict["NAME"]).parent


def _free_bytes() -> int:
    return shutil.disk_usage(_folder()).free


def _pragma(name: str) -> int:
    with connection.cursor() as cursor:
        cursor.execute(f"PRAGMA {name}")
        return cursor.fetchone()[0]
