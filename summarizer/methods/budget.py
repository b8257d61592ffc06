"""How long a sentence is, and how long a summary may be."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from common.errors import InputError
from summarizer.methods.settings import Settings
from summarizer.methods.word_count import count_words


@dataclass(frozen=True)
class Budget:
    limit: int
    unit: str
    # One for each sentence, in that unit.
    lengths: np.ndarray

    @classmethod
    def of(cls, sentences: Sequence[str], settings: Settings) -> Self:
        if settings.unit == "characters":
            return cls(int(settings.length), "characters", np.array([len(text) for text in sentences]))
        lengths = np.array([count_words(text) for text in sentences])
        # Rounded first, or 0.29 of 100 words would be 28.
        limit = round(settings.length * lengths.sum(), 6) if settings.unit == "share" else settings.length
        return cls(int(limit), "words", lengths)

    def fitting(self, usable: np.ndarray) -> np.ndarray:
        """Narrows a mask of sentences to those within the limit, and refuses to leave none."""
        shortest = self.lengths[usable].min()
        if shortest > self.limit:
            raise InputError(
                f"No sentence fits: the length in {self.unit} is limited to {self.limit}, "
                f"and the shortest usable sentence needs {shortest}."
            )
        return usable & (self.lengths <= self.limit)
