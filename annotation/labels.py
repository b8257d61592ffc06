"""The labels that votes and verdicts carry."""

from collections.abc import Iterable

from common.label_words import NOT as NOT
from common.label_words import PARTIAL as PARTIAL
from common.label_words import POSITIVE as POSITIVE
from common.label_words import SIMILAR as SIMILAR
from common.label_words import SPELLINGS as SPELLINGS
from common.label_words import UNSURE as UNSURE
from common.label_words import fold_label as fold_label
from common.label_words import fold_name as fold_name

# An outcome, and no label.
DISPUTED = "disputed"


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


# One item's votes, as (annotator, label) in the order of the names.
VoteSummary = tuple[tuple[str, str], ...]
