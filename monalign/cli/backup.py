import argparse
import sys
from pathlib import Path

from common.errors import InputError
from common.outages import explaining_database_errors
from monalign.cli.installation import add_data_dir_argument, open_installation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the archive to write, or - for standard output")
    add_data_dir_argument(parser)
    parser.add_argument("--demo", action="store_true", help="back up the demo's data")


def run(arguments: argparse.Namespace) -> None:
    if arguments.file == "-" and sys.stdout.isatty():
        raise InputError("A backup is not text. Name a file, or send the output to one.")
    open_installation(arguments)
    # These import models, which Django allows only once it is set up.
    from monalign.backup.saving import save_backup, write_backup

    with explaining_database_errors():
        manifest = (
            write_backup(sys.stdout.buffer) if arguments.file == "-" else save_backup(Path(arguments.file))
        )
    print(f"Backed up ({manifest.describe()}).", file=sys.stderr)
