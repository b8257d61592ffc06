"""A project's stored documents as the plain values that the methods take."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence

from common.transactions import batches
from corpora.documents import SourceDocument, Span
from corpora.models import Document, Project, Segment
from summarizer.methods.background import Background

_BATCH_DOCUMENTS = 200


def load_documents(ids: Sequence[int]) -> dict[int, SourceDocument]:
    documents = {}
    for batch in batches(sorted(ids), _BATCH_DOCUMENTS):
        spans = defaultdict(list)
        segments = Segment.objects.current().filter(document__in=batch).in_reading_order()
        for document_id, start, end in segments.values_list("document", "start", "end"):
            spans[document_id].append(Span("", start, end))
        rows = Document.objects.filter(pk__in=batch).order_by("pk").values_list("pk", "name", "date", "text")
        for pk, name, date, text in rows:
            documents[pk] = SourceDocument(name, text, spans[pk], date=date)
    return documents


def background_of(
    project: Project,
    ids: Collection[int],
    progress: Callable[[float], None],
    own_topics: Collection[int] = (),
) -> Background:
    """Holds a batch of texts at a time."""

    def texts() -> Iterator[SourceDocument]:
        for number, batch in enumerate(batches(ids, _BATCH_DOCUMENTS)):
            progress(number * _BATCH_DOCUMENTS / len(ids))
            for text, topic_id in Document.objects.filter(pk__in=batch).values_list("text", "topic"):
                yield SourceDocument("", text, [], topic=str(topic_id))

    return Background.of(texts(), project.language, own_topics=set(map(str, own_topics)))
