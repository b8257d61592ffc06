"""Bytes to text that a database can store."""

import re

import chardet

from common.errors import InputError

# With the classic Mac encodings in the running, chardet takes Windows text with CR line ends for one of them.
_ERAS = chardet.EncodingEra.ALL & ~chardet.EncodingEra.LEGACY_MAC
_SURROGATE = re.compile("[\ud800-\udfff]")


def decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the encoding taken."""
    if not encoding:
        guess = chardet.detect(content, encoding_era=_ERAS, max_bytes=len(content) + 1, prefer_superset=True)
        encoding = guess["encoding"]
    if encoding is None:
        raise InputError("It looks like a binary file. If it is text, name its encoding.")
    try:
        text = content.decode(encoding)
    except UnicodeError:
        raise InputError(f"It is not valid {encoding}: name its true encoding.") from None
    # Such a file is the same in most encodings, so no other name would be true of it.
    is_ascii = text.isascii() and len(text) == len(content)
    return text.removeprefix("\ufeff"), "ascii" if is_ascii else encoding.lower()


def storable(text: str) -> str:
    """With LF line ends, and without what PostgreSQL refuses: NUL and lone surrogates."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text).replace("\ufeff", "")
