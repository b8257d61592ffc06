"""Why a vote is kept and not counted."""

from annotation.core.exposure import noted_for
from annotation.models import Pair, SurplusCause, Vote


def cause_for(vote: Vote) -> SurplusCause:
    """Of a vote for which its pair has no slot."""
    pair = vote.pair
    if pair.retired:
        return SurplusCause.RETIRED
    if Pair.objects.filter(noted_for(vote.author), pk=pair.pk).exists():
        is_set_aside = pair.votes.filter(author=vote.author, set_asides__isnull=False).exists()
        return SurplusCause.SET_ASIDE if is_set_aside else SurplusCause.EXPOSED
    closed_at = pair.calibration.closed_at if pair.calibration else None
    if closed_at and pair.completed_at and pair.completed_at <= closed_at:
        return SurplusCause.ROUND_CLOSED
    return SurplusCause.NO_SLOT
