"""A file on its way to a browser, a script or the disk."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

ZIP = "application/zip"
# Names what a request asked for that had no effect.
WARNING_HEADER = "Monalign-Warning"


@dataclass(frozen=True)
class Download:
    file_name: str
    content_type: str
    content: Iterator[bytes]
    warnings: Sequence[str] = ()


def file_name(name: str, suffix: str) -> str:
    return (slugify(name, allow_unicode=True) or "corpus") + suffix


def attachment(file: Download) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, file.file_name)}
    if file.warnings:
        headers[WARNING_HEADER] = " ".join(file.warnings)
    return StreamingHttpResponse(file.content, file.content_type, headers=headers)
