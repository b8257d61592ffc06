"""When a vote was too quick for even the shorter passage to have been read."""

from django.db.models import F, QuerySet
from django.db.models.functions import Greatest, Least

from annotation.models import Assignment

# About 1,000 words a minute, four times an ordinary reader's speed.
MS_PER_CHARACTER = 10
# Nobody sees and answers faster than the first; past the second, a glance may rightly have sufficed.
LEAST_MS, MOST_MS = 400, 2000


def too_quick(slots: QuerySet[Assignment]) -> QuerySet[Assignment]:
    """A vote with no recorded time, as from a program or from the side-by-side view, is never among them."""
    shorter = Least(F("pair__a__end") - F("pair__a__start"), F("pair__b__end") - F("pair__b__start"))
    suspects = slots.filter(vote__duration_ms__lt=MOST_MS)
    limit = Greatest(shorter * MS_PER_CHARACTER, LEAST_MS)
    return suspects.filter(vote__duration_ms__lt=limit)
