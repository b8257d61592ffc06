"""An empty SQLite database, migrated once and kept between runs for as long as no migration changes."""

import hashlib
import os
import shutil

import django
from django.db import connection

from tests.support.processes import CHECKOUT


def _kept():
    digest = hashlib.sha256(django.__version__.encode())
    for path in sorted(CHECKOUT.glob("*/migrations/*.py")):
        digest.update(path.name.encode() + path.read_bytes())
    return CHECKOUT / ".pytest_cache" / "databases" / f"{digest.hexdigest()}.sqlite3"


def start_from_the_kept_database():
    if (kept := _kept()).exists():
        shutil.copyfile(kept, connection.settings_dict["NAME"])


def keep_the_database():
    if not (kept := _kept()).exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        # Under another name first, so that no other worker copies half of it.
        unfinished = kept.with_suffix(f".{os.getpid()}")
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(unfinished)])
        unfinished.replace(kept)
