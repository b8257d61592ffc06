import argparse
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from common.outages import explaining_database_errors
from monalign.backup.archive import Backup
from monalign.cli.installation import add_data_dir_argument, set_up_django


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a backup, or - for standard input")
    add_data_dir_argument(parser)
    parser.add_argument("--overwrite", action="store_true", help="replace the present data, keeping a copy")
    parser.add_argument("--check", action="store_true", help="only check that the backup is whole")
    parser.add_argument("--demo", action="store_true", help="restore the demo's data")


@contextmanager
def _opened(name: str) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() if name == "-" else Path(name).open("rb") as file:
        if name == "-":
            shutil.copyfileobj(sys.stdin.buffer, file)
        yield file


def run(arguments: argparse.Namespace) -> None:
    with _opened(arguments.file) as file:
        backup = Backup(file)
        set_up_django(arguments, may_create=not arguments.check)
        # These import models, which Django allows only once it is set up.
        from monalign.backup.restoring import require_restorable, restore

        described = f"backup of {backup.manifest.made_at} ({backup.manifest.describe()})"
        if arguments.check:
            require_restorable(backup.manifest)
            print(f"The {described} is whole.", file=sys.stderr)
            return
        with explaining_database_errors():
            kept = restore(backup=backup, overwrite=arguments.overwrite)
    print(f"Restored the {described}.", file=sys.stderr)
    if kept:
        print(f"The data that it replaced is in {kept}", file=sys.stderr)
