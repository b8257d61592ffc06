"""A check of which some passages were lost before anyone read them."""

from aligner.recall_check.estimates import Design
from aligner.recall_check.sampling import LONGEST_LIST


def without_passages(design: Design, drawn: int, lost: int) -> tuple[Design, float]:
    """The design of the smaller sample, and the factor for its weights."""
    scale = drawn / (drawn - lost)
    # A pair that was sure to be shown now stands for `scale - 1` others.
    return Design(
        unshown=design["unshown"] + lost * LONGEST_LIST,
        allowance=(design["allowance"] + 1) * scale - 1 if lost else design["allowance"],
        corpus_allowance=(design["corpus_allowance"] + 1) * scale - 1 if lost else design["corpus_allowance"],
    ), scale
