"""What a backup leaves out, and a restore computes again."""

import logging

from annotation.models import CandidateChunk, PoolChunk, Ranking, TopicCandidates
from common.errors import InputError
from corpora.indexing import update_index
from corpora.models import IndexBlock, Project

logger = logging.getLogger(__name__)

DERIVED_TABLES = {model._meta.db_table for model in (CandidateChunk, PoolChunk, IndexBlock)}


def compute_derived() -> None:
    # Here, as it loads the ranking code, which making a backup doesn't need.
    from annotation.candidates.predictions.queueing import store_again
    from annotation.candidates.ranking.topics import score_again

    # A backup made just before an upgrade has them.
    lacks_candidates = not CandidateChunk.objects.exists()
    for project in Project.objects.all():
        update_index(project)
        if lacks_candidates and (ranking := project.rankings.current()):
            try:
                (store_again if ranking.own_model else score_again)(ranking)
            except InputError as error:
                logger.warning("“%s” has to be ranked again: %s", project, error)
                Ranking.objects.filter(project=project).update(published_at=None)
    if lacks_candidates:
        TopicCandidates.objects.filter(chunks=None).delete()
