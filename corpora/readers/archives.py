"""Zip, gzip and xz, unpacked within the limits."""

import gzip
import io
import lzma
import posixpath
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import chardet

from common.errors import InputError
from corpora.readers.files import SourceFile, is_litter, split_extension, tidy_path
from corpora.readers.limits import Limits
from corpora.readers.reports import Skipped, refusing_damage

# Zips inside, but documents to the user.
_PACKAGES = frozenset({"docx", "xlsx", "xlsm", "pptx", "odt", "ods", "odp", "epub", "pages", "numbers"})
_STREAMS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ\x00": lzma.open}
_ZIP = b"PK\x03\x04"
_CHUNK = 1 << 20
_KEPT_WHILE_MEASURING = 64
_UTF8_NAMES = 0x800
_NAME_ENCODINGS = (
    *("utf-8", "cp850", "cp866", "cp737", "cp862", "cp720"),
    *("cp874", "cp932", "gb18030", "cp949", "big5hkscs"),
)
# A few names don't tell the Latin code pages apart, so in these languages it is the Western one.
_WESTERN = ("ca", "da", "de", "es", "fi", "fr", "it", "nl", "no", "pt", "sv")


class Unpacker:
    """One upload's allowance of files and bytes, shared by all its archives."""

    def __init__(self, limits: Limits, language: str = "en") -> None:
        self.limits, self._language = limits, language
        self.skipped: list[Skipped] = []
        self._files = 0
        self._bytes = 0

    def unpack(self, files: Sequence[SourceFile], depth: int = 1) -> Iterator[SourceFile]:
        """A zip is unpacked where it stands; of several side by side, each becomes a folder."""
        zips = Counter(posixpath.dirname(file.path) for file in files if _is_zip(file))
        for file in files:
            try:
                inner = self._open(file, depth, as_folder=zips[posixpath.dirname(file.path)] > 1)
                yield from [self._inflated(file)] if inner is None else self.unpack(inner, depth + 1)
            except InputError as error:
                self.skipped.append(Skipped(file.path, str(error)))

    def _open(self, file: SourceFile, depth: int, as_folder: bool) -> list[SourceFile] | None:
        stem, extension = split_extension(file.path)
        for magic, opener in _STREAMS.items():
            if file.content.startswith(magic):
                self.limits.check("nesting", depth)
                path = stem if extension in ("gz", "xz") else file.path
                return [SourceFile(path, self._decompress(file.content, opener))]
        if _is_zip(file):
            self.limits.check("nesting", depth)
            return self._unzip(file, as_folder)
        return None

    def _inflated(self, file: SourceFile) -> SourceFile:
        """A DOCX or XLSX with its parts stored plain, so that no library unpacks them outside the limits."""
        if not file.content.startswith(_ZIP):
            return file
        archive = self._admit(file.content, f"a .{split_extension(file.path)[1]} file")
        plain = io.BytesIO()
        with zipfile.ZipFile(plain, "w") as copy:
            for name in filter(None, dict.fromkeys(archive.namelist())):
                copy.writestr(name, _extract(archive, archive.getinfo(name)))
        return SourceFile(file.path, plain.getvalue())

    def _decompress(self, content: bytes, opener: Callable[..., Any]) -> bytes:
        """These formats state no size that can be trusted, so a large one is measured before it is kept."""
        room, size = self.limits.unpacked_bytes - self._bytes, 0
        chunks: list[bytes] = []
        with refusing_damage("a whole compressed file"), opener(io.BytesIO(content)) as stream:
            while chunk := stream.read(_CHUNK):
                size += len(chunk)
                if size > room:
                    # Halving leaves room for the other files, yet bounds the time that many bombs take.
                    self._bytes += room // 2
                    raise self.limits.refusal("unpacked_bytes")
                if len(chunks) < _KEPT_WHILE_MEASURING:
                    chunks.append(chunk)
            self._bytes += size
            if len(chunks) < _KEPT_WHILE_MEASURING:
                return b"".join(chunks)
            stream.seek(0)
            return stream.read()

    def _admit(self, content: bytes, kind: str) -> zipfile.ZipFile:
        """Open a zip if the sizes that it declares fit; zipfile gives no more than is declared."""
        with refusing_damage(kind):
            archive = zipfile.ZipFile(io.BytesIO(content))
        members = archive.infolist()
        size = sum(member.file_size for member in members)
        self.limits.check("zip_files", len(members))
        self.limits.check("unpacked_bytes", self._bytes + size)
        # zipfile unpacks the other methods in one piece, whatever size they declare.
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise InputError(
                "It uses an unusual compression method: zip it again with the standard one, Deflate."
            )
        self._bytes += size
        return archive

    def _unzip(self, file: SourceFile, as_folder: bool) -> list[SourceFile]:
        archive = self._admit(file.content, "a zip archive")
        entries = zip(_names(archive.infolist(), self._language), archive.infolist(), strict=True)
        named = [(name, member) for name, member in entries if member.filename[-1:] not in "/\\"]
        named = sorted((entry for entry in named if not is_litter(entry[0])), key=lambda e: e[0].split("/"))
        if not named:
            raise InputError("The zip archive holds no files.")
        self.limits.check("zip_files", self._files + len(named))
        self._files += len(named)
        folder = split_extension(file.path)[0] if as_folder else posixpath.dirname(file.path)
        wrapped = as_folder and len({name.partition("/")[:2] for name, _ in named}) == 1
        members = []
        for name, member in named:
            path = posixpath.join(folder, name.split("/", 1)[-1] if wrapped else name)
            try:
                members.append(SourceFile(path, _extract(archive, member)))
            except InputError as error:
                self.skipped.append(Skipped(path, str(error)))
        return members


def _is_zip(file: SourceFile) -> bool:
    extension = split_extension(file.path)[1]
    return extension == "zip" or (file.content.startswith(_ZIP) and extension not in _PACKAGES)


def _names(members: list[zipfile.ZipInfo], language: str) -> list[str]:
    """Windows writes names in its region's DOS code page, and a Mac in UTF-8 without saying so."""
    unflagged = {m: m.filename.encode("cp437") for m in members if _is_unflagged(m)}
    parts = dict.fromkeys(part for name in unflagged.values() for part in name.split(b"/"))
    sample = b" ".join(part for part in parts if not part.isascii())
    encodings = _NAME_ENCODINGS + (() if language in _WESTERN else ("cp852", "cp857", "cp775"))
    guess = chardet.detect(sample, include_encodings=encodings, no_match_encoding="cp850")
    encoding = guess["encoding"] or "cp850"
    return [
        tidy_path(unflagged[member].decode(encoding, "replace") if member in unflagged else member.filename)
        for member in members
    ]


def _is_unflagged(member: zipfile.ZipInfo) -> bool:
    # From Python 3.12 on, zipfile replaces a name by the Unicode one that some programs add.
    return not member.flag_bits & _UTF8_NAMES and member.filename == member.orig_filename


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & 1:
        raise InputError("It is protected by a password: zip it again without one.")
    with refusing_damage("a whole file"), archive.open(member) as stream:
        return stream.read(member.file_size + 1)
