"""The labels that votes and verdicts carry."""

import re
import unicodedata
from collections.abc import Iterable

SIMILAR = "similar"
PARTIAL = "partial"
NOT = "not"
UNSURE = "unsure"
# An outcome, and no label.
DISPUTED = "disputed"
POSITIVE = (SIMILAR, PARTIAL)
# What the labels in other people's tables mean, unless the user says otherwise.
SPELLINGS = {
    **dict.fromkeys((SIMILAR, "yes", "y", "true", "1", "aligned", "match", "paraphrase"), SIMILAR),
    **dict.fromkeys(
        (PARTIAL, "partly", "partially aligned", "partial aligned", "partially similar"), PARTIAL
    ),
    **dict.fromkeys((NOT, "no", "n", "false", "0", "not aligned", "not similar", "no match"), NOT),
    **dict.fromkeys(("dissimilar", "unaligned", "not paraphrase"), NOT),
    **dict.fromkeys((UNSURE, "?", "not sure", "maybe", "disputed"), UNSURE),
}
_BY_LETTERS = {written.replace(" ", ""): label for written, label in SPELLINGS.items()}
_NO_VOTE = frozenset({"na", "n/a", "#n/a", "nan", "null", "<na>", "-", "–", "—", "."})


def decisive_labels(*, with_partial: bool) -> tuple[str, ...]:
    """The labels that can settle a pair, positives first."""
    return (SIMILAR, PARTIAL, NOT) if with_partial else (SIMILAR, NOT)


def outcome_of(labels: Iterable[str]) -> str:
    distinct = set(labels)
    return distinct.pop() if len(distinct) == 1 and UNSURE not in distinct else DISPUTED


def write_summary(votes: Iterable[tuple[int, str]]) -> str:
    """A vote summary, as a pair stores it: `3:similar 7:not`, by annotators' ids."""
    return " ".join(f"{annotator_id}:{label}" for annotator_id, label in sorted(votes))


def read_summary(summary: str) -> list[tuple[int, str]]:
    return [(int(author), label) for author, label in (vote.split(":") for vote in summary.split())]


def fold_name(written: str) -> str:
    """The same for every way of typing a name: letter case, spacing, accents and letter width."""
    return " ".join(unicodedata.normalize("NFKC", written).split()).casefold()


def fold_label(written: str) -> str:
    """A label in a table, whatever its case and spacing. Empty where the cell stands for no vote."""
    label = fold_name(written)
    label = label.rstrip(".") or label
    # pandas writes 1 as 1.0 in a column that has gaps, and numpy as 1.000e+00.
    whole, _point, fraction = label.removesuffix("e+00").replace(",", ".").partition(".")
    if whole.lstrip("-").isdecimal() and not fraction.strip("0"):
        return whole
    return "" if label in _NO_VOTE else label


def meaning_of(label: str) -> str:
    """Ours for a folded label, or nothing. `not_aligned` and `notAligned` mean `not aligned`."""
    return _BY_LETTERS.get(re.sub(r"(?<=\w)[ _-]+(?=[a-z])", "", label), "")


# One item's votes, as (annotator, label) in the order of the names.
VoteSummary = tuple[tuple[str, str], ...]
