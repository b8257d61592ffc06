"""Which of many texts hold a word or a phrase, in any inflection. Stop words count, as "GM" is one."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from corpora.text.terms import UNSPACED_RUN, analyzer_for, fold, stem_of

_CODE_POINT = np.dtype("<u4")
# The analyser leaves stop words whole, but "problem" should find "problems".
_stop_stem = lru_cache(maxsize=2**14)(stem_of)


class _Stream:
    """Numbers, with a zero after each text's. A million take under a millisecond to go through."""

    def __init__(self, numbers: NDArray) -> None:
        self._numbers, self._ends = numbers, np.flatnonzero(numbers == 0)

    def holding(self, sequence: Sequence[int]) -> NDArray[np.bool_]:
        found = np.zeros(len(self._ends), bool)
        if all(sequence):
            places = np.flatnonzero(self._numbers == sequence[0])
            for number in sequence[1:]:
                places = places[self._numbers[places + 1] == number] + 1
            found[np.searchsorted(self._ends, places)] = True
        return found


@dataclass(frozen=True)
class WordIndex:
    """Its fields can be stored as they are. Answers are masks over its texts."""

    # One on each line, after an empty line.
    stems: str
    # Each word as the number of its stem's line.
    words: bytes | memoryview
    # The code points of what is in scripts written without spaces.
    unspaced: bytes | memoryview

    def with_stems(self, stems: Sequence[str]) -> NDArray[np.bool_]:
        """Next to each other, in this order."""
        return self._words.holding([self._number_of(stem) for stem in stems])

    def with_unspaced(self, run: str) -> NDArray[np.bool_]:
        """Of a script written without spaces, exactly as it is."""
        return self._unspaced.holding([ord(character) for character in run])

    def _number_of(self, stem: str) -> int:
        """Zero for one that no text has."""
        return self.stems.count("\n", 0, self.stems.find(f"\n{stem}\n") + 1)

    @cached_property
    def _words(self) -> _Stream:
        return _Stream(np.frombuffer(self.words, _type_for(self.stems.count("\n"))))

    @cached_property
    def _unspaced(self) -> _Stream:
        return _Stream(np.frombuffer(self.unspaced, _CODE_POINT))


class Indexer(dict[str, bytes]):
    """It keeps the stems of each run between spaces, as packed numbers, so that a run is analysed once."""

    def __init__(self, language: str) -> None:
        self._language, self._numbers = language, {"": 0}

    def __missing__(self, run: str) -> bytes:
        known = self._numbers
        numbers = [known.setdefault(stem, len(known)) for stem in stems_of(run, self._language)]
        self[run] = array("i", numbers).tobytes()
        return self[run]

    def index(self, texts: Iterable[str]) -> WordIndex:
        packed, unspaced, end = [], [], array("i", [0]).tobytes()
        for text in texts:
            packed += [b"".join(map(self.__getitem__, _spaced_part(text).split())), end]
            unspaced += ["" if text.isascii() else " ".join(unspaced_runs(text)), "\0"]
        numbers, known = np.frombuffer(b"".join(packed), np.intc), list(self._numbers)
        is_used = np.bincount(numbers) > 0
        stems = [f"{known[number]}\n" for number in np.flatnonzero(is_used).tolist()]
        words = (np.cumsum(is_used) - 1).astype(_type_for(len(stems)))[numbers]
        return WordIndex("".join(stems), words.tobytes(), "".join(unspaced).encode("utf-32-le"))


def _type_for(stems: int) -> np.dtype:
    return np.min_scalar_type(stems).newbyteorder("<")


def unspaced_runs(text: str) -> list[str]:
    return UNSPACED_RUN.findall(fold(text))


def stems_of(text: str, language: str) -> list[str]:
    """Without the scripts that are written without spaces."""
    words = analyzer_for(language).words(_spaced_part(text))
    return [term if is_content else _stop_stem(term, language) for term, is_content in words]


def _spaced_part(text: str) -> str:
    return text if text.isascii() else UNSPACED_RUN.sub(" ", text)
