"""Results go to standard output or a file, as UTF-8 with LF; everything else to standard error."""

import argparse
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from common.errors import InputError


def add_output_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="write here, not to standard output"
    )


@contextmanager
def open_output(path: Path | None) -> Iterator[TextIO]:
    """Open this only once the result is computed, so that an error leaves an earlier file whole."""
    if path is not None:
        with path.open("w", encoding="utf-8", newline="") as file:
            yield file
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    yield sys.stdout


def write_bytes(path: Path | None, content: Iterable[bytes], *, binary: bool) -> None:
    """An earlier file is replaced only once all of the new one is written."""
    if path is None:
        if binary and sys.stdout.isatty():
            raise InputError("This is not text for a terminal. Name a file with -o.")
        sys.stdout.buffer.writelines(content)
    elif path.exists() and not path.is_file():
        with path.open("wb") as device:
            device.writelines(content)
    else:
        _replace(path, content)


def _replace(path: Path, content: Iterable[bytes]) -> None:
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to write in.")
    unfinished = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with unfinished.open("wb") as file:
            file.writelines(content)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def warn(message: str) -> None:
    print(message, file=sys.stderr)
