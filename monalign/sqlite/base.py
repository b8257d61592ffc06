"""Django's SQLite backend, with a waiting line for writers.

SQLite's own wait sleeps the longer the longer it has waited, so newcomers overtake, and under load one vote
can wait until it times out. Here a process's threads queue, and only the first keeps trying.
"""

import sqlite3
import threading
import time
from typing import Any

from django.db.backends.sqlite3 import base

from common.disk import make_room

_PAUSE_SECONDS = 0.001
_first_in_line = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        # Even reading needs two files beside the database.
        make_room()
        return super().get_new_connection(conn_params)

    def _start_transaction_under_autocommit(self) -> None:
        make_room()
        patience = self.settings_dict["OPTIONS"]["timeout"]
        deadline = time.monotonic() + patience
        with self.wrap_database_errors, _first_in_line:
            self.connection.execute("PRAGMA busy_timeout = 0")
            try:
                self._begin_by(deadline)
            finally:
                self.connection.execute(f"PRAGMA busy_timeout = {round(patience * 1000)}")

    def _begin_by(self, deadline: float) -> None:
        while True:
            try:
                # A deferred transaction that starts by reading fails at once when another one writes.
                self.connection.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                    raise
                time.sleep(_PAUSE_SECONDS)
            else:
                return
