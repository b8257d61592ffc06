"""The votes that were too quick, as a lead may see them."""

from django.db.models import Exists, OuterRef, QuerySet

from annotation.core.too_quick import too_quick
from annotation.models import Assignment, PairQuerySet
from corpora.models import Project


def quick_votes(project: Project, results: PairQuerySet) -> QuerySet[Assignment]:
    """Those on the results, the quickest first."""
    known = Exists(results.filter(pk=OuterRef("pair")))
    slots = Assignment.objects.filter(known, vote__author__in=project.annotators.all())
    return too_quick(slots).order_by("vote__duration_ms", "pk")
