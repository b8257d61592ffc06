"""What the model expects of the open pairs, from which a check's cost in judging follows."""

import numpy as np

from aligner.recall_check.frame import Status
from aligner.recall_check.plan import Plan


def expected_finds(plan: Plan, size: int) -> float:
    """The alignments in the lists that nobody has verified. An automatic link counts as one."""
    frame, among = plan.frame, plan.frame.undecided
    shown = plan.showing(plan.drawing(size), frame.a[among], frame.b[among], plan.appeal.listed[among])
    return float(shown @ np.where(frame.status == Status.AUTOMATIC, 1, frame.chance)[among])


def expected_unlinked(plan: Plan) -> float:
    """The alignments that are neither verified nor automatic links."""
    return float(plan.frame.chance[plan.frame.status == Status.OPEN].sum())
