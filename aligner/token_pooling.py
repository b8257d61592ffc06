"""From a text's token vectors to one vector, in the ways that a Sentence Transformers model can ask for."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np

from common.errors import InputError

CONFIG = "1_Pooling/config.json"
MEAN = ("mean",)
# By mode: the flag that older files set for it, and what it makes of a row for each token.
_MODES: dict[str, tuple[str, Callable[[np.ndarray], np.ndarray]]] = {
    "cls": ("cls_token", lambda tokens: tokens[0]),
    "max": ("max_tokens", lambda tokens: tokens.max(axis=0)),
    "mean": ("mean_tokens", lambda tokens: tokens.mean(axis=0)),
    "mean_sqrt_len_tokens": ("mean_sqrt_len_tokens", lambda tokens: tokens.sum(axis=0) / len(tokens) ** 0.5),
    "weightedmean": ("weightedmean_tokens", lambda tokens: np.average(tokens, 0, np.arange(len(tokens)) + 1)),
    "lasttoken": ("lasttoken", lambda tokens: tokens[-1]),
}


def pooling_modes(folder: Path) -> tuple[str, ...]:
    file = folder / CONFIG
    try:
        config = json.loads(file.read_bytes()) if file.exists() else {}
        flagged = [mode for mode, (flag, _pool) in _MODES.items() if config.get(f"pooling_mode_{flag}")]
        named = config.get("pooling_mode") or flagged or MEAN
        modes = (named,) if isinstance(named, str) else tuple(map(str, named))
    except (ValueError, AttributeError, TypeError):
        raise InputError(f"{file} is not a pooling configuration in JSON.") from None
    if unknown := [mode for mode in modes if mode not in _MODES]:
        raise InputError(f"{file} asks for the pooling {unknown[0]!r}; those known are {', '.join(_MODES)}.")
    return modes


def pooled(tokens: np.ndarray, modes: tuple[str, ...]) -> np.ndarray:
    """Several modes are joined end to end. A text without tokens gets zeros."""
    if not len(tokens):
        return np.zeros(tokens.shape[1] * len(modes))
    return np.concatenate([_MODES[mode][1](tokens) for mode in modes])
