"""What a table's cell holds, by its looks."""

import math
import re
from collections.abc import Sequence

_PROSE_WORDS = 4
_SENTENCE_END = re.compile(r"(\s\S*[.!?…؟।]|[。！？])\W{0,3}$")
# Scripts that put no spaces between words.
_UNSPACED = re.compile(r"[\u0e00-\u109f\u1780-\u17ff\u3000-\u9fff\uff0c]{12}")
_DIGITS = re.compile(r"\d+([.,]\d+)?")


def ends_a_sentence(cell: str) -> bool:
    return bool(_SENTENCE_END.search(cell[-100:]))


def is_prose(cell: str) -> bool:
    # An id may hold a file's name of several words, but ends in its number.
    if cell.rpartition(":")[2].isdecimal():
        return False
    has_words = len(cell.split(None, _PROSE_WORDS)) >= _PROSE_WORDS
    return has_words or ends_a_sentence(cell) or bool(_UNSPACED.search(cell[:100]))


def hold_prose(cells: Sequence[str]) -> bool:
    return 2 * sum(map(is_prose, cells)) > len(cells)


def number_in(cell: str) -> float | None:
    try:
        number = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return number if math.isfinite(number) and "_" not in cell else None


def shape(cell: str) -> str:
    """The same for all numbers, and for ids that differ only in theirs."""
    return _DIGITS.sub("0", cell[:100])
