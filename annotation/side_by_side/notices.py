"""Any page of a project tells of links that were changed after reopening, and not submitted."""

from typing import Any

from django import template

from annotation.core.finality import is_submission_final
from annotation.side_by_side.document_pairs import DocumentPair
from annotation.side_by_side.submitting import own_votes, unsubmitted_changes
from corpora.models import Member

register = template.Library()


@register.inclusion_tag("side_by_side/templates/unsubmitted.html")
def unsubmitted_notices(member: Member, shown: DocumentPair | None) -> dict[str, Any]:
    """The two documents that are `shown` speak for themselves."""
    changed = []
    for comparison in member.project.comparisons.filter(annotator__user=member.user_id, reopened=True):
        two = DocumentPair.of(member.project, comparison.a, comparison.b)
        if two != shown and unsubmitted_changes(comparison, two, own_votes(comparison.annotator, two)):
            changed.append((two, is_submission_final(comparison)))
    return {"changed": changed}
