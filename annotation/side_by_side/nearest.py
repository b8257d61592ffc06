"""A passage's nearest others, by wording alone: no vote, pair or stored score has a part in it."""

import numpy as np
from django.db.models import QuerySet

from aligner.similarity import similarities
from aligner.topics import NO_SIDE, Topic
from common.columns import columns
from corpora.indexing import ProjectIndex
from corpora.models import Document, Project, Scope, Segment
from corpora.text.terms import UNSPACED_RUN, analyzer_for

NEAREST = 20
_MOST_COMPARED = 1000
# In a larger topic, only this many passages are compared: those with the most of its words.
_SHORTLIST = 200
_MOST_WORDS = 30


def nearest(project: Project, segment: Segment) -> list[int]:
    """The ids of segments in the project's scope, nearest first."""
    documents = _documents_in_scope(project, segment)
    others = Segment.objects.current().filter(document__in=documents).exclude(pk=segment.pk)
    others = others.filter(document__upload__published_at__isnull=False)
    compared = list(others.values_list("pk", flat=True)[: _MOST_COMPARED + 1])
    if len(compared) > _MOST_COMPARED:
        compared = _shortlist(project, segment, documents)
    scores = by_nearness(project, segment, Segment.objects.filter(pk__in=compared))
    return [pk for pk, score in scores.items() if score > 0][:NEAREST]


def by_nearness(project: Project, segment: Segment, others: QuerySet[Segment]) -> dict[int, float]:
    """Each one's score by its id, nearest first."""
    rows = list(others.order_by("pk").values_list("pk", "text"))
    if not rows:
        return {}
    ids, texts = zip(*rows, strict=True)
    owners = np.minimum(np.arange(len(ids) + 1), 1)
    topic = Topic("", project.language, [segment.text, *texts], owners, np.full(len(owners), NO_SIDE))
    measures = similarities(topic, np.zeros(len(ids), np.int32), np.arange(1, len(ids) + 1, dtype=np.int32))
    scores = 0.75 * measures["characters"] + 0.25 * measures["terms"]
    return {ids[place]: scores[place] for place in np.argsort(-scores, kind="stable")}


def others_in_topic(project: Project, segment: Segment) -> QuerySet[Segment]:
    return (
        Segment.objects.of(project)
        .current()
        .filter(document__topic=segment.document.topic_id)
        .exclude(pk=segment.pk)
    )


def _documents_in_scope(project: Project, segment: Segment) -> QuerySet[Document]:
    """Unpublished ones too, as an index alone lists these."""
    own = segment.document
    documents = Document.objects.filter(topic=own.topic_id)
    if project.scope == Scope.CROSS_SIDE and own.side:
        return documents.exclude(side=own.side)
    return documents if project.scope == Scope.ALL else documents.exclude(pk=own.pk)


def _shortlist(project: Project, segment: Segment, documents: QuerySet[Document]) -> list[int]:
    """A shared word counts the more, the rarer it is."""
    index = ProjectIndex(project)
    terms = set(analyzer_for(project.language).terms(segment.text))
    shared = np.zeros(len(index.ids))
    for term in sorted(terms, key=lambda term: (-len(term), term))[:_MOST_WORDS]:
        found = index.with_unspaced(term) if UNSPACED_RUN.match(term) else index.with_stems([term])
        shared[found] += np.log1p(len(found) / max(found.sum(), 1))
    allowed = np.isin(index.documents, columns(documents, "pk")) & (index.ids != segment.pk)
    return index.ids[allowed][np.argsort(-shared[allowed], kind="stable")[:_SHORTLIST]].tolist()
