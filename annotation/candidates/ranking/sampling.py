"""The topics that a very large project ranks when its queue only has to teach the aligner.

A few thousand labels at most are asked for, and "Align the rest" needs no ranking. So scoring every topic
would only make people wait, and fill the database with pools that nothing reads.
"""

from django.utils.translation import gettext as _

from annotation.models import Ranking, SettledBy
from common.errors import Refused
from corpora.models import Project

_LEAST_TOPICS = 200
_LEAST_SEGMENTS = 20_000
_SEGMENTS_FOR_A_PAIR = 20
# A check of recall needs every topic ranked, so a sample that saves less than this is not taken.
_LARGEST_SHARE = 0.25


def sample_of(project: Project, fingerprints: dict[int, str], sizes: dict[int, int], pairs: int) -> list[int]:
    """Topics enough to ask so many pairs from: those that have pairs already, and then others at random."""
    begun = set(
        project.pairs.exclude(settled_by=SettledBy.IDENTICAL).values_list("topic", flat=True).distinct()
    )
    wanted, chosen, segments = max(_LEAST_SEGMENTS, _SEGMENTS_FOR_A_PAIR * pairs), list[int](), 0
    # Fingerprints are digests, so their order is a random one that further topics don't upset.
    for topic_id in sorted(fingerprints, key=lambda pk: (pk not in begun, fingerprints[pk])):
        if len(chosen) >= _LEAST_TOPICS and segments >= wanted:
            break
        chosen.append(topic_id)
        segments += sizes[topic_id]
    return chosen if segments <= _LARGEST_SHARE * sum(sizes.values()) else list(fingerprints)


def require_every_topic(ranking: Ranking) -> None:
    if ranking.topics_left_out:
        message = _("Only a sample of the topics was ranked. Rank the pairs again, so that all are covered.")
        raise Refused(message, "not_ranked")
