"""Files as the user gives them: from a browser, or from paths on a disk."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from common.errors import InputError
from corpora.readers.decoding import storable
from corpora.readers.limits import Limits
from corpora.readers.reports import Skipped

_LITTER = frozenset({"__macosx", "thumbs.db", "desktop.ini", "icon"})
_ASSETS = re.compile(
    "[-_.](?:files?|filer|Dateien|fichiers|archivos|arquivos|ficheiros|fitxers|fitxategiak|bestanden|pliki"
    "|soubory|súbory|datoteke|fajlovi|elemei|tiedostot|failid|fails|bylos|dosyalar|fișiere|файлы|файли)/",
    re.IGNORECASE,
)
_UNREADABLE = {
    "save it as .docx": ("doc", "odt", "rtf", "pages"),
    "save it as .xlsx or CSV": ("xls", "xlsb", "ods", "numbers"),
    "unpack it, or make a zip": ("tar", "tgz", "7z", "rar", "bz2", "z"),
    "save the page as HTML": ("mht", "mhtml", "webarchive"),
    "save its text as .txt": ("pptx", "odp", "epub", "jpg", "jpeg", "png", "gif", "svg", "css", "js", "dtd"),
}


@dataclass(frozen=True)
class SourceFile:
    # Relative, with forward slashes.
    path: str
    content: bytes


def tidy_path(path: str) -> str:
    # A Mac spells accents in file names as two code points, and other systems as one.
    parts = unicodedata.normalize("NFC", storable(path)).replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", "..")) or "untitled"


def is_litter(path: str) -> bool:
    """Hidden files, and what file managers and word processors leave behind."""
    return any(part.startswith((".", "~$")) or part.strip().lower() in _LITTER for part in path.split("/"))


def without_page_assets(files: list[SourceFile]) -> list[SourceFile]:
    """A browser saves the scripts, images and frames of `page.html` in `page_files/`, in its own language."""
    pages = {stem for stem, extension in (split_extension(file.path) for file in files) if "htm" in extension}
    return [
        file
        for file in files
        if not any(file.path[: ending.start()] in pages for ending in _ASSETS.finditer(file.path))
    ]


def split_extension(path: str) -> tuple[str, str]:
    """The path without its extension, and the extension in lower case. `APW19980601.0001` has none."""
    stem, dot, extension = path.rpartition(".")
    if dot and stem and extension.isalnum() and len(extension) <= 8 and not extension.isdigit():
        return stem, extension.lower()
    return path, ""


def refuse_unreadable(file: SourceFile) -> None:
    if not file.content:
        raise InputError("The file is empty.")
    extension = split_extension(file.path)[1]
    for remedy, extensions in _UNREADABLE.items():
        if extension in extensions:
            raise InputError(f"Files of type .{extension} are not read: {remedy}.")


def load_paths(paths: Sequence[Path], limits: Limits, sides: bool) -> tuple[list[SourceFile], list[Skipped]]:
    located = list(_locate(paths, sides))
    limits.check("upload_bytes", sum(path.stat().st_size for _, path in located if path.is_file()))
    files, skipped = [], []
    for name, path in located:
        try:
            files.append(SourceFile(name, _content(path, limits)))
        except OSError as error:
            skipped.append(Skipped(tidy_path(name), f"{error.strerror}."))
    return files, skipped


def _content(path: Path, limits: Limits) -> bytes:
    if path.is_file():
        return path.read_bytes()
    # A pipe has no size to check beforehand.
    with path.open("rb") as stream:
        return stream.read(limits.upload_bytes + 1)


def _locate(paths: Sequence[Path], sides: bool) -> Iterator[tuple[str, Path]]:
    """Each file with its relative path. One folder is the root; several keep their names."""
    prefixes = distinct_parts([path.resolve() for path in paths if path.is_dir()])
    for path in paths:
        if path.is_dir():
            prefix = prefixes[path.resolve()]
            yield from (((prefix / file.relative_to(path)).as_posix(), file) for file in _walk(path))
        elif path.exists():
            yield (
                (f"{path.absolute().parent.name}/{path.name}" if sides and len(paths) > 1 else path.name),
                path,
            )
        else:
            raise InputError(f"{path}: No such file or folder.")


def distinct_parts(folders: Sequence[PurePath]) -> dict[PurePath, PurePath]:
    """Each folder's path below the one that holds them all. On Windows they may be on several drives."""
    for parent in (folders[0], *folders[0].parents) if folders else ():
        if all(folder.is_relative_to(parent) for folder in folders):
            return {folder: folder.relative_to(parent) for folder in folders}
    if len({folder.name for folder in folders}) == len(folders):
        return {folder: PurePath(folder.name) for folder in folders}
    return {folder: PurePath(folder.drive.strip("\\:"), *folder.parts[1:]) for folder in folders}


def _walk(folder: Path, ancestors: frozenset[Path] = frozenset()) -> Iterator[Path]:
    if folder.resolve() in ancestors:
        return
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if is_litter(entry.name):
            continue
        if not entry.is_dir():
            # A broken link is reported; a socket or a pipe would block.
            if entry.is_file() or not entry.exists():
                yield entry
        elif os.access(entry, os.R_OK):
            yield from _walk(entry, ancestors | {folder.resolve()})
        else:
            yield entry
