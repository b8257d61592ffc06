"""For the commands that work on a server's data."""

import argparse
import os
from pathlib import Path

import django

from common.outages import explaining_database_errors


def add_data_dir_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data-dir", type=Path, metavar="D", help="the folder for this installation's data")


def set_up_django(arguments: argparse.Namespace, *, may_create: bool) -> None:
    """The choices go through the environment, which child processes inherit."""
    os.environ["MONALIGN_STARTS_NOTHING"] = str(not may_create)
    if arguments.data_dir:
        os.environ["MONALIGN_DATA_DIR"] = str(arguments.data_dir.expanduser().resolve())
    os.environ["MONALIGN_DEMO"] = str(getattr(arguments, "demo", False))
    os.environ["DJANGO_SETTINGS_MODULE"] = "monalign.settings"
    django.setup()


def open_installation(arguments: argparse.Namespace) -> None:
    """For data that must exist. Where there is none, nothing is left behind."""
    set_up_django(arguments, may_create=False)
    # It imports models, which Django allows only once it is set up.
    from monalign.backup.guards import require_database

    with explaining_database_errors():
        require_database()
