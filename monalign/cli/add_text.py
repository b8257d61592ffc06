"""`monalign add-text`: puts the text back into an archive, from the reader's own copy of the documents."""

import argparse
from dataclasses import replace
from pathlib import Path

from annotation.exports.rejoining import Archive, readers_of
from common.errors import InputError
from corpora.readers import Limits, Reading, read_paths
from corpora.readers.versions import READERS_VERSION, UNCHANGED_FORMATS
from monalign.cli.inputs import add_input_arguments, read_options
from monalign.cli.output import add_output_argument, warn, write_bytes

_MOST_WAYS_OF_READING = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("archive", type=Path, metavar="ARCHIVE", help="a corpus archive that lacks some text")
    add_input_arguments(parser)
    add_output_argument(parser)


def run(arguments: argparse.Namespace) -> None:
    limits = Limits.from_environment()
    with arguments.archive.open("rb") as file:
        archive = Archive(file, limits)
        wanted = len(archive.without_text())
        if not wanted:
            raise InputError("The archive has all its text already.")
        # How a text is cut doesn't change it, and paragraphs are the quickest.
        given = replace(read_options(arguments), language=archive.language, unit="paragraph")
        readings: list[Reading] = []
        for way in [{}, *archive.read_with][:_MOST_WAYS_OF_READING]:
            if archive.without_text():
                readings.append(read_paths(arguments.paths, replace(given, **way), limits))
                archive.fill(readings[-1].documents)
        missing = _report(archive, readings)
        if missing < wanted:
            write_bytes(arguments.output, archive.content(), binary=True)
    if missing:
        raise InputError(f"Documents still without their text: {missing:,} of {wanted:,}.")
    warn(f"Documents whose text is back, each matching its checksum: {wanted:,}.")


def _report(archive: Archive, readings: list[Reading]) -> int:
    missing = archive.without_text()
    if missing:
        for skipped in readings[0].skipped:
            warn(f"Skipped {skipped.path}: {skipped.cause}")
    copies = [copy for reading in readings for copy in reading.documents]
    # The reader's folders need not be the makers'.
    by_name = {_last_part(copy.name): copy.path for copy in copies}
    by_place = {(copy.topic, copy.name): copy.path for copy in copies}
    mended = _of_mended_formats(readings)
    versions = set()
    for record in missing:
        path = by_place.get((record["topic"], record["id"])) or by_name.get(_last_part(record["id"]))
        cause = f"differs from your copy in {path}" if path else "is not among your files"
        # A mended reader may also give a document another name, or refuse its file.
        if (version := readers_of(record)) != READERS_VERSION and (path in mended if path else mended):
            versions.add(version)
            cause += (
                f", as this version reads {'it' if path else 'them'}; Monalign {version} read the original"
            )
        warn(f"{record['id']!r} of the topic {record['topic']!r} {cause}.")
    for version in sorted(versions):
        warn(
            f"Monalign {version} and this version get different text from some web pages, Word files, PDFs "
            f"and tables, so your copy may be right. Run add-text of Monalign {version} on the archive, or "
            "on this command's output if it wrote one."
        )
    return len(missing)


def _of_mended_formats(readings: list[Reading]) -> set[str]:
    """The paths of the files from which another version may get other text."""
    read = (file for reading in readings for file in reading.files)
    skipped = {file.path for file in readings[0].skipped}
    return skipped | {file.path for file in read if file.format not in UNCHANGED_FORMATS}


def _last_part(name: str) -> str:
    return name.rpartition("/")[2]
