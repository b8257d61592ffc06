"""Numbers in English sentences."""

import math


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent_down(share: float) -> str:
    """For a lower bound, which rounding must not raise."""
    return f"{math.floor(share * 1000 + 1e-9) / 10:g}%"


def percent_up(share: float) -> str:
    return f"{math.ceil(share * 1000 - 1e-9) / 10:g}%"
