"""One source against many texts: which of the files are the source."""

import posixpath
from collections import Counter
from collections.abc import Sequence

from common.errors import InputError
from corpora.readers.naming import Spellings
from corpora.readers.reports import listing
from corpora.readers.sides import rank

SOURCE, OTHERS = "source", "others"


def source_and_others(stems: Sequence[str], named: str | None, has_source: bool) -> list[str]:
    """A side for each path. `named` is the source's folder or file, where the user has said so."""
    if not stems:
        return []
    folders = [stem.partition("/")[0] if "/" in stem else "" for stem in stems]
    source = Spellings([named or (SOURCE if has_source else _likeliest_source(folders))])
    sides = [
        SOURCE if folder in source or (named and posixpath.basename(stem) in source) else OTHERS
        for folder, stem in zip(folders, stems, strict=True)
    ]
    if named and SOURCE not in sides:
        raise InputError(f"No folder or file is named {named!r}. The files are: {listing(list(stems))}.")
    return sides


def _likeliest_source(folders: list[str]) -> str:
    """The folder of a file that stands alone, or else one that is named like a source."""
    ordered = sorted((size > 1, rank(folder), folder) for folder, size in Counter(folders).items())
    if len(ordered) < 2 or ordered[0][:2] == ordered[1][:2]:
        raise InputError(
            "It is not clear which is the source. Name its folder or file as the first side (--first-side)."
        )
    return ordered[0][2]
