"""Putting a backup in the database's place: wholly, or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management.sql import emit_post_migrate_signal
from django.db import DatabaseError, connection, transaction

from common.disk import let_database_shrink
from common.errors import InputError, Refused
from monalign.backup import rows, schema
from monalign.backup.archive import Backup, Manifest
from monalign.backup.derived import compute_derived
from monalign.backup.guards import database_file, is_demo, mark_demo, sole_use
from monalign.backup.saving import safety_path, save_backup

_SQLITE_SIDE_FILES = ("-wal", "-shm")


def require_restorable(manifest: Manifest) -> None:
    if unknown := schema.unknown_migrations(manifest.migrations):
        raise InputError(
            f"This backup was made by a newer Monalign ({manifest.monalign}, migration {unknown[0]}). "
            "Upgrade, then restore it."
        )
    expected = {
        name: set(rows.fields_of(model)) for name, model in schema.models_at(manifest.migrations).items()
    }
    if not expected or {table.name: set(table.columns) for table in manifest.tables} != expected:
        raise InputError("The backup is damaged: its tables are not those of its migrations.")


def restore(*, backup: Backup, overwrite: bool = False) -> Path | None:
    """Returns where the data that was replaced has been kept, if there was any."""
    require_restorable(backup.manifest)
    _require_same_kind(backup.manifest)
    with sole_use():
        kept, used_ids = _keep_present_data(overwrite=overwrite)
        file = database_file()
        try:
            with _replacing_file(file) if file else _replacing_tables():
                _fill(backup, used_ids)
        except (DatabaseError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"The backup could not be restored, and nothing has changed: {cause}") from error
    if backup.manifest.demo:
        mark_demo()
    return kept


def _require_same_kind(manifest: Manifest) -> None:
    if manifest.demo and not is_demo():
        raise InputError("This is a backup of the demo, whose accounts never go into real data. Add --demo.")
    if is_demo() and not manifest.demo:
        raise InputError(
            "This is a backup of real work, which never goes into the demo: its passwords are public."
        )


def _keep_present_data(*, overwrite: bool) -> tuple[Path | None, dict[str, int]]:
    """Also gives each table's last id, as a browser may hold votes on pairs made since the backup."""
    try:
        if not schema.holds_work():
            return None, {}
        _require_consent(overwrite)
        path = safety_path("restore")
        return path, {table.name: table.last_id or 0 for table in save_backup(path).tables}
    except (DatabaseError, Refused) as error:
        # Damaged, or from a newer version: the very times when people restore.
        _require_consent(overwrite)
        if file := database_file():
            return _copy_as_it_is(file), {}
        raise InputError(
            f"The present data can't be saved first, so restore into an empty database. {error}"
        ) from error


def _require_consent(overwrite: bool) -> None:
    if not overwrite:
        raise InputError("There is data here already. Add --overwrite to replace it; a copy of it is kept.")


def _copy_as_it_is(file: Path) -> Path:
    connection.close()
    path = safety_path("restore", ".sqlite3")
    for suffix in ("", *_SQLITE_SIDE_FILES):
        if Path(f"{file}{suffix}").exists():
            shutil.copyfile(f"{file}{suffix}", f"{path}{suffix}")
    return path


@contextmanager
def _replacing_file(file: Path) -> Iterator[None]:
    """The block works on a new database, which takes the file's place once the block has ended well."""
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".restoring-") as folder:
        draft = Path(folder) / file.name
        connection.close()
        connection.settings_dict["NAME"] = draft
        try:
            let_database_shrink()
            yield
        finally:
            # Closing also moves the write-ahead log into the file.
            connection.close()
            connection.settings_dict["NAME"] = file
        if Path(f"{draft}-wal").exists():
            raise DatabaseError("the new database could not be written out. Is the disk full?")
        for suffix in _SQLITE_SIDE_FILES:
            Path(f"{file}{suffix}").unlink(missing_ok=True)
        draft.replace(file)


@contextmanager
def _replacing_tables() -> Iterator[None]:
    """PostgreSQL can roll back the dropping and making of tables too."""
    with transaction.atomic(), connection.cursor() as cursor:
        for table in schema.own_tables():
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} CASCADE")
        yield


def _fill(backup: Backup, used_ids: dict[str, int]) -> None:
    """The rows go into the tables of their own day, and are then migrated as they would have been there."""
    schema.migrate_to(backup.manifest.migrations)
    models = schema.models_at(backup.manifest.migrations)
    # Foreign keys are checked when all rows are in, so the tables may come in any order.
    with connection.constraint_checks_disabled(), transaction.atomic(), connection.cursor() as cursor:
        for table in backup.manifest.tables:
            # A migration may have made rows, and the backup has those too.
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(table.name)}")
            rows.load_rows(models[table.name], table.columns, backup.lines(table))
        connection.check_constraints()
    saved_ids = {table.name: table.last_id or 0 for table in backup.manifest.tables}
    _skip_ids(saved_ids)
    schema.migrate_to()
    # Again, as SQLite forgets a table's last id when a migration rebuilds it.
    _skip_ids(saved_ids, used_ids)
    compute_derived()
    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(f"ANALYZE {', '.join(map(connection.ops.quote_name, schema.own_tables()))}")


def _skip_ids(*last_ids: dict[str, int]) -> None:
    for name, model in schema.models_at(schema.applied_migrations()).items():
        last = max(each.get(name, 0) for each in last_ids)
        if model._meta.auto_field and last > (rows.last_id(model) or 0):
            rows.set_last_id(model, last)
