"""Making a backup."""

import os
import tempfile
import zipfile
from pathlib import Path
from typing import IO

from django.conf import settings
from django.db import connection
from django.db.models import Model
from django.utils import timezone

from common.errors import InputError, Refused
from common.transactions import snapshot
from monalign import __version__
from monalign.backup import archive, rows, schema
from monalign.backup.derived import DERIVED_TABLES
from monalign.backup.guards import is_demo


def require_known_schema(migrations: list[schema.Migration]) -> None:
    if unknown := schema.unknown_migrations(migrations):
        message = f"A newer Monalign has changed this database ({unknown[0]}), so use that version."
        raise Refused(message, "newer_database")


def write_backup(file: IO[bytes]) -> archive.Manifest:
    """The database at one moment, while people go on voting. The file need not be seekable."""
    with snapshot():
        migrations = schema.applied_migrations()
        require_known_schema(migrations)
        # An earlier version, to which this backup may have to go back, can't compute them again.
        left_out = set() if schema.is_behind() else DERIVED_TABLES
        models = sorted(schema.models_at(migrations).items())
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as zipped:
            manifest = archive.Manifest(
                monalign=__version__,
                made_at=timezone.now().isoformat(timespec="seconds"),
                database=connection.vendor,
                demo=is_demo(),
                migrations=migrations,
                tables=[_write_table(zipped, name, model, empty=name in left_out) for name, model in models],
            )
            archive.write_manifest(zipped, manifest)
    return manifest


def _write_table(zipped: zipfile.ZipFile, name: str, model: type[Model], *, empty: bool) -> archive.Table:
    count, checksum = archive.write_table(zipped, name, () if empty else rows.dump_rows(model))
    return archive.Table(
        name, list(rows.fields_of(model)), count, checksum, None if empty else rows.last_id(model)
    )


def save_backup(path: Path) -> archive.Manifest:
    """The file appears whole or not at all, and only its owner can read it."""
    _require_place(path)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            manifest = write_backup(file)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    return manifest


def _require_place(path: Path) -> None:
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    if path.exists() and not (path.is_file() and _is_replaceable(path)):
        raise InputError(f"{path} exists and is not a Monalign backup. Name another file.")


def _is_replaceable(path: Path) -> bool:
    with path.open("rb") as file:
        return path.stat().st_size == 0 or archive.is_backup(file)


def safety_path(occasion: str, suffix: str = ".zip") -> Path:
    """For what Monalign saves by itself before it changes the database."""
    folder = settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder / f"before-{occasion}-{timezone.now():%Y-%m-%d-%H%M%S-%f}{suffix}"
