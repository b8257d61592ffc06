"""Superscripts and subscripts in plain text, where 10⁶ must not become 106."""

import re

_FIGURES = "0123456789+-−–=()"
_TABLES = {
    "sup": str.maketrans(_FIGURES, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾"),
    "sub": str.maketrans(_FIGURES, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎"),
}
_NUMBER = re.compile(r"[-−–+=()\d\s,]+")


def raised(text: str, position: str) -> str:
    """`position` is sup or sub. Letters stay as they are, as in 1st and Mme."""
    if _NUMBER.fullmatch(text):
        return text.translate(_TABLES[position])
    return f"^{text}" if position == "sup" and re.match(r"[-−–+]?\d", text) else text
