"""What keeps a command off the wrong data: a mistyped folder, a running server's, or the demo's."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection
from filelock import Timeout

from common.errors import InputError
from monalign.backup import schema
from monalign.locks import server_lock

_DEMO_MARK = "this-is-the-demo"


def database_file() -> Path | None:
    return Path(connection.settings_dict["NAME"]) if connection.vendor == "sqlite" else None


def require_database() -> None:
    """A mistyped folder must not give an empty backup, night after night."""
    file = database_file()
    if (file and not file.exists()) or not schema.applied_migrations():
        place = f"in {file.parent}" if file else "at DATABASE_URL"
        hint = " For the demo's, add --demo." if (settings.DATA_DIR / "demo").is_dir() else ""
        raise InputError(f"There is no Monalign data {place}.{hint}")


def mark_demo() -> None:
    (settings.DATA_DIR / _DEMO_MARK).touch()


def is_demo() -> bool:
    """Also where --data-dir leads straight into the demo's folder."""
    file = database_file()
    return settings.DEMO or bool(file and file.with_name(_DEMO_MARK).exists())


@contextmanager
def sole_use() -> Iterator[None]:
    if connection.vendor == "postgresql" and (others := _other_connections()):
        raise InputError(
            f"The database is in use (other connections: {others}). "
            "Stop the server, the workers and the sweeper, then restore."
        )
    with ExitStack() as held:
        try:
            held.enter_context(server_lock().acquire(blocking=False))
        except Timeout:
            raise InputError("A server is running on this data. Stop it, then restore.") from None
        yield


def _other_connections() -> int:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
            " AND pid <> pg_backend_pid() AND backend_type = 'client backend'"
        )
        return cursor.fetchone()[0]
