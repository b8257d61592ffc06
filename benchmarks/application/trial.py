"""All the measurements on one database at one size."""

import sys
from pathlib import Path

from django.conf import settings
from django.db import connection

from benchmarks.application.figures import Figure
from benchmarks.application.installation import Installation
from benchmarks.application.large_project import LargeProject
from benchmarks.application.moving_data import time_exports, time_import
from benchmarks.application.pages import time_pages
from benchmarks.application.screen import time_screen
from benchmarks.application.voting import time_crowd, time_judgment

_ON_THE_QUEUE = {"pages": time_pages, "screen": time_screen, "judgment": time_judgment, "crowd": time_crowd}


def run_trial(installation: Installation, data: Path, pairs: int, parts: list[str]) -> list[Figure]:
    large = LargeProject(data)
    installation.start_servers()
    # The paragraphs are needed in any case.
    figures = time_import(installation, large, data, pairs)
    large.add_pairs(complete=pairs * 4 // 10, begun=pairs // 10, waiting=pairs // 2)
    vacuum()
    figures.append(Figure("database, with the queue half voted on", database_bytes() / 1e6, "MB"))
    for name, measure in _ON_THE_QUEUE.items():
        if name in parts:
            print(f"  {name}", file=sys.stderr)
            figures += measure(installation, large)
    if "export" in parts:
        print("  export", file=sys.stderr)
        large.add_pairs(complete=max(pairs - large.project.pairs.complete().count(), 0))
        vacuum()
        figures += time_exports(large)
    return figures


def vacuum() -> None:
    """PostgreSQL does this by itself within minutes, and a month's votes don't come at once."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")


def database_bytes() -> int:
    with connection.cursor() as cursor:
        if settings.DATABASE_URL:
            cursor.execute("SELECT pg_database_size(current_database())")
        else:
            cursor.execute("SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()")
        return cursor.fetchone()[0]
