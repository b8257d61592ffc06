"""A file on its way to a browser, a script or the disk."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

ZIP = "application/zip"


@dataclass(frozen=True)
class Download:
    file_name: str
    content_type: str
    content: Iterator[bytes]


def file_name(name: str, suffix: str) -> str:
    return (slugify(name, allow_unicode=True) or "corpus") + suffix


def attachment(file: Download) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, file.file_name)}
    return StreamingHttpResponse(file.content, file.content_type, headers=headers)
