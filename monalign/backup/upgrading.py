"""Migrating a server's database, which is checked and backed up first."""

from contextlib import suppress

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError

from common.disk import keep_spare_room, let_database_shrink
from common.errors import InputError
from common.outages import explaining_database_errors
from corpora.indexing import update_index
from corpora.models import Project
from monalign.backup import guards, schema
from monalign.backup.saving import require_known_schema, safety_path, save_backup
from monalign.locks import only_server_of_data_folder, turn_to_migrate


def migrate() -> None:
    with explaining_database_errors():
        _prepare()
        call_command("migrate", verbosity=0, interactive=False)
        # An earlier version stored no index, and another stemmer's is of no use.
        for project in Project.objects.all():
            update_index(project)
        let_database_shrink()
        keep_spare_room()


def bring_up_to_date() -> None:
    """Never under a running server, whose code may be older."""
    with suppress(DatabaseError):
        if not schema.is_behind():
            return
    if guards.database_file():
        settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    with only_server_of_data_folder("no address yet"), turn_to_migrate():
        migrate()


def _prepare() -> None:
    if settings.DEMO:
        guards.mark_demo()
    elif guards.is_demo():
        raise InputError("This folder holds the demo, whose passwords are public. Choose another --data-dir.")
    require_known_schema(schema.applied_migrations())
    # A team's web process may have no disk that lasts, so its admin makes that backup.
    if not settings.JOB_SENDER and schema.is_behind() and schema.holds_work():
        path = safety_path("upgrade")
        print(f"This version changes the database. Backing it up first, to {path}", flush=True)
        save_backup(path)
