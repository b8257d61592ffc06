"""Which summary of a topic annotators are led to."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Refused
from summarizer.models import StoredSummary, StoredSummaryQuerySet


@transaction.atomic
def choose_briefings(summaries: StoredSummaryQuerySet) -> int:
    """Each becomes its topic's briefing. Gives their number."""
    if not (count := summaries.readable_of_topics().update(chosen_at=timezone.now())):
        raise Refused(_("Only the summary of a whole topic can be a briefing."), "no_briefing")
    return count


def save_beside_briefing(stored: StoredSummary) -> None:
    """A topic's first summary is its briefing, and a later one takes its place only by a lead's choice."""
    if stored.topic_id and stored.sentence_count:
        briefings = StoredSummary.objects.briefings().filter(topic=stored.topic_id)
        if (current := briefings.values_list("pk", flat=True).first()) is None:
            stored.chosen_at = timezone.now()
        else:
            StoredSummary.objects.filter(pk=current, chosen_at=None).update(chosen_at=timezone.now())
    stored.save()
