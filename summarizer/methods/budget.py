"""How long a sentence is, and how long a summary may be."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from common.errors import InputError
from summarizer.methods.settings import Settings
from summarizer.methods.word_count import length_of


@dataclass(frozen=True)
class Budget:
    limit: int
    unit: str
    # One for each sentence, in that unit.
    lengths: np.ndarray

    @classmethod
    def of(cls, sentences: Sequence[str], settings: Settings) -> Self:
        counted = cls.with_limit(sentences, 0, settings.unit)
        # Rounded first, or 0.29 of 100 words would be 28.
        limit = (
            round(settings.length * counted.lengths.sum(), 6) if settings.unit == "share" else settings.length
        )
        return cls(int(limit), counted.unit, counted.lengths)

    @classmethod
    def with_limit(cls, sentences: Sequence[str], limit: int, unit: str) -> Self:
        lengths = np.array([length_of(text, unit) for text in sentences], int)
        return cls(limit, unit if unit == "characters" else "words", lengths)

    def fitting(self, usable: np.ndarray) -> np.ndarray:
        """Narrows a mask of sentences to those within the limit, and refuses to leave none."""
        shortest = self.lengths[usable].min()
        if shortest > self.limit:
            raise InputError(
                f"No sentence fits: the length in {self.unit} is limited to {self.limit}, "
                f"and the shortest usable sentence needs {shortest}."
            )
        return usable & (self.lengths <= self.limit)
