"""An annotator's choices on two documents. Nobody else sees them, and they count for nothing yet."""

from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.core.finality import require_not_given_away
from annotation.core.pair_ids import ends_of
from annotation.core.voting import check_label
from annotation.labels import NOT, decisive_labels
from annotation.models import Annotator, Comparison, Links
from annotation.side_by_side.document_pairs import DocumentPair
from common.errors import InputError, Refused
from corpora.projects import lock_project


@dataclass(frozen=True)
class Choice:
    """All of a segment's partners in the other document, each with its label. There may be none."""

    segment: int
    partners: dict[int, str]


def comparison_of(annotator: Annotator, document_pair: DocumentPair) -> Comparison:
    """Unsaved until there is a choice, so that looking at two documents is not beginning them."""
    a, b = document_pair.key
    found = document_pair.comparisons.filter(annotator=annotator).select_related("finish").first()
    return found or Comparison(project=document_pair.project, annotator=annotator, a_id=a, b_id=b)


def current_links(document_pair: DocumentPair, links: Links) -> Links:
    """Less those of segments that have been retired since."""
    return {ends: label for ends, label in links.items() if all(end in document_pair.sides for end in ends)}


@transaction.atomic
def save_choices(*, annotator: Annotator, document_pair: DocumentPair, choices: list[Choice]) -> Comparison:
    """Each choice replaces its segment's links, so sending the same again changes nothing."""
    for choice in choices:
        _check(document_pair, choice)
    lock_project(document_pair.project.pk)
    comparison = comparison_of(annotator, document_pair)
    require_not_given_away(comparison)
    if comparison.finished_at and not comparison.reopened:
        raise Refused(_("You have submitted these two documents. Reopen them to change a link."), "finished")
    links = before = comparison.links
    for choice in choices:
        links = {ends: label for ends, label in links.items() if choice.segment not in ends}
        for partner, label in choice.partners.items():
            links[ends_of(choice.segment, partner)] = label
    decided = list(dict.fromkeys([*comparison.decided, *(choice.segment for choice in choices)]))
    if links != before or decided != comparison.decided:
        comparison.links, comparison.decided, comparison.touched_at = links, decided, timezone.now()
        comparison.revision += 1
        comparison.save()
    return comparison


def _check(document_pair: DocumentPair, choice: Choice) -> None:
    allowed = tuple(
        each for each in decisive_labels(with_partial=document_pair.project.with_partial) if each != NOT
    )
    if unknown := {choice.segment, *choice.partners} - document_pair.sides.keys():
        raise InputError(_("Segment %d is in neither of these two documents.") % min(unknown))
    for partner, label in choice.partners.items():
        check_label(label, allowed)
        if document_pair.sides[partner] == document_pair.sides[choice.segment]:
            raise InputError(_("A link joins a segment of one document to a segment of the other."))
