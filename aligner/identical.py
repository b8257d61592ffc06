"""Texts that are the same word for word."""

import unicodedata
from collections.abc import Sequence

import numpy as np


def plain_form(text: str) -> str:
    """Two texts are identical when this is equal: only spacing and the encoding of accents may differ."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def copy_numbers(texts: Sequence[str]) -> np.ndarray:
    """For each text, a number that it shares with its copies alone."""
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(plain_form(text), len(numbers)) for text in texts], np.int32)


def are_identical(texts: Sequence[str], a: np.ndarray, b: np.ndarray) -> np.ndarray:
    numbers = copy_numbers(texts)
    return numbers[a] == numbers[b]
