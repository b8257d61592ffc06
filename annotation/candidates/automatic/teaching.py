"""The queue of a project that wants a large corpus: the pairs whose labels teach the aligner most."""

from collections.abc import Sequence

import numpy as np

from aligner.adaptive import NO_GROUP
from aligner.cores import single_threaded_algebra
from aligner.linking import ask, learn
from aligner.pool import Pool
from aligner.pools import Pairs
from aligner.pools import Ranking as RankedPairs
from annotation.candidates.automatic.materials import Materials
from annotation.candidates.ranking.pools import Numbering
from annotation.models import TEACHING
from corpora.models import Project

# A round of a larger project looks through this many topics, and the next round through others.
_TOPICS_IN_A_ROUND = 300


class Teacher:
    """Like any queue that learns, it goes by open votes too. So nothing that it fits is ever shown."""

    def __init__(self, project: Project, pools: Sequence[Pool], numbering: Numbering) -> None:
        self._materials = Materials(project, numbering, lambda number, _topic: pools[number])
        self.labels = self._materials.labels(project.pairs.all(), project.pairs.complete())
        self.method = f"{TEACHING}{len(self.labels)}"

    @single_threaded_algebra()
    def best(self, asked: Pairs, limit: int, groups: Sequence[int] | None = None) -> RankedPairs:
        """As `aligner.linking.ask`."""
        corpus = self._materials.corpus
        chosen = np.array([0] * corpus.count if groups is None else groups, np.int64)
        random = np.random.default_rng(len(asked))
        for group in np.unique(chosen):
            topics = random.permutation(np.flatnonzero(chosen == group))
            chosen[topics[max(_TOPICS_IN_A_ROUND, limit) :]] = NO_GROUP
        return ask(learn(corpus, self.labels), corpus, self.labels, limit, asked, chosen.tolist())
