from collections.abc import Mapping

from annotation.models import ReviewedGroupQuerySet
from annotation.review.figures.measuring import ReviewFigures, review_figures
from annotation.review.schemes.versions import Schemes
from corpora.models import Project


def figures_of(
    project: Project, groups: ReviewedGroupQuerySet, names: Mapping[int, str] | None = None
) -> ReviewFigures:
    """`groups` are complete, and come through `annotation.core.results`."""
    rows = list(groups.up_to_date().values_list("tally", "is_automatic", "disputed"))
    # Read afterwards, so that they have every question and reviewer that a tally names.
    names = names or dict(project.annotators.values_list("pk", "name"))
    return review_figures(Schemes(project.pk).merged, rows, names)
