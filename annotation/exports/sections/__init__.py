"""How a corpus was made, a subject at a time. The datasheet and the methods both follow this list."""

from collections.abc import Callable

from annotation.exports.contents import Contents
from annotation.exports.sections import (
    agreement,
    automatic,
    candidates,
    corpus,
    guidance,
    judging,
    own_models,
    planning,
    precision,
    recall,
    review,
    screening,
    side_by_side,
    verdicts,
)
from annotation.exports.sections.section import Section

SECTIONS: list[Callable[[Contents], Section]] = [
    corpus.counts,
    corpus.automatic_file,
    corpus.omissions,
    corpus.resegmenting,
    screening.screening,
    candidates.selections,
    candidates.other_origins,
    judging.votes,
    planning.votes_per_pair,
    planning.set_aside,
    guidance.labels_and_tags,
    guidance.guideline_versions,
    judging.imported_work,
    side_by_side.side_by_side,
    agreement.agreement,
    agreement.imported,
    guidance.calibration,
    judging.settlement,
    verdicts.joint_verdicts,
    automatic.automatic,
    precision.precision,
    own_models.own_models,
    recall.effort,
    recall.recall,
    review.review,
    guidance.guidelines,
]
