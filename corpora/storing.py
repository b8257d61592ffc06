"""Fitting newly read documents in among a project's own, and writing them in short transactions."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache
from itertools import count

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from common.errors import InputError
from common.inserting import insert_rows
from common.transactions import batches
from corpora.documents import SourceDocument, Span
from corpora.indexing import update_index
from corpora.models import Document, Project, Segment, Topic, Upload
from corpora.readers.folders import Layout
from corpora.readers.naming import Spellings
from corpora.readers.versions import READERS_VERSION
from corpora.text.terms import analyzer_for
from jobs.claims import Claim

# Names are indexed, and PostgreSQL limits the size of an index entry.
_MAX_NAME_BYTES = 2000
_SEGMENT_FIELDS = ("project", "document", "name", "start", "end", "content_words", "retired", "text")


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def layout_of(project: Project) -> Layout:
    topics = project.topics.published().order_by("pk").values_list("name", flat=True)
    return Layout(Spellings(topics), Spellings(project.sides))


class FreeNames:
    """Gives documents and segments names that the project has not used. Stored names never change."""

    def __init__(self, project: Project) -> None:
        self.renamed: list[str] = []
        self._names: dict[str, set[str]] = defaultdict(set)
        for topic, name in Document.objects.of(project).values_list("topic__name", "name"):
            self._names[topic].add(name)
        self._segment_names = set(Segment.objects.of(project).values_list("name", flat=True))

    def named(self, document: SourceDocument) -> SourceDocument:
        name = _claim(document.name, self._names[document.topic])
        spans = document.segments
        if name != document.name:
            self.renamed.append(f"{document.name} → {name}")
            spans = [replace(span, name=span.name.replace(f"{document.name}:", f"{name}:")) for span in spans]
        taken = {span.name for span in spans} & self._segment_names
        # Numbered segments are renamed together, and ids from the user's table only where they must be.
        taken |= {span.name for span in spans if taken and span.name.startswith(f"{name}:")}
        wanted = (f"{document.topic}/{span.name}" if span.name in taken else span.name for span in spans)
        spans = [
            Span(_claim(own, self._segment_names), span.start, span.end)
            for own, span in zip(wanted, spans, strict=True)
        ]
        _check_lengths([document.topic, name, *(span.name for span in spans)], document.path)
        return replace(document, name=name, segments=spans)


def _claim(wanted: str, taken: set[str]) -> str:
    name = wanted
    if name in taken:
        name = next(numbered for number in count(2) if (numbered := f"{wanted}-{number}") not in taken)
    taken.add(name)
    return name


def _check_lengths(names: Collection[str], path: str) -> None:
    for name in names:
        if len(name.encode()) > _MAX_NAME_BYTES:
            message = _(
                "%(path)s: the topic, name or id that begins “%(name)s” is longer than %(limit)d bytes."
            )
            raise InputError(message % {"path": path, "name": name[:40], "limit": _MAX_NAME_BYTES})


def discard_unpublished(claim: Claim, project: Project) -> None:
    """Clears what an interrupted import left. A project's imports run one at a time."""
    leftovers = project.documents.filter(upload__published_at=None)
    for batch in batches(list(leftovers.values_list("pk", flat=True)), 200):
        with claim.holding():
            Document.objects.filter(pk__in=batch).only("pk").delete()
    with claim.holding():
        project.topics.filter(~Exists(Document.objects.filter(topic=OuterRef("pk")))).delete()


def store_documents(
    claim: Claim, upload: Upload, documents: Sequence[SourceDocument], progress: Callable[[float], None]
) -> None:
    topics = _topic_ids(claim, upload.project, documents)
    with claim.holding():
        upload.readers_version = READERS_VERSION
        upload.save(update_fields=["readers_version"])
    content_words = _word_counter(upload.project)
    done, total = 0, sum(len(document.segments) for document in documents)
    for batch in batches(documents, 400):
        rows = [_document_row(upload, topics[document.topic], document) for document in batch]
        with claim.holding():
            Document.objects.bulk_create(rows)
        segments = (
            (upload.project_id, row.pk, span.name, span.start, span.end, content_words(text), False, text)
            for row, document in zip(rows, batch, strict=True)
            for span, text in zip(document.segments, document.segment_texts(), strict=True)
        )
        for segment_batch in batches(segments):
            with claim.holding():
                insert_rows(Segment, _SEGMENT_FIELDS, segment_batch)
            done += len(segment_batch)
            progress(done / total)
    update_index(upload.project, claim.holding)


def recount_content_words(claim: Claim, project: Project) -> None:
    """Segments that were stored under another stop list have other counts than a ranking finds."""
    content_words = _word_counter(project)
    for ids in batches(list(project.segments.values_list("pk", flat=True)), 500):
        changed = [
            Segment(pk=pk, content_words=now)
            for pk, text, was in Segment.objects.filter(pk__in=ids).values_list("pk", "text", "content_words")
            if (now := content_words(text)) != was
        ]
        if changed:
            with claim.holding():
                Segment.objects.bulk_update(changed, ["content_words"])


def _word_counter(project: Project) -> Callable[[str], int]:
    terms = analyzer_for(project.language).terms
    # No word has a space in it, and what stands between two spaces mostly repeats.
    terms_in_run = cache(lambda run: len(terms(run)))
    return lambda text: sum(map(terms_in_run, text.split()))


def _topic_ids(claim: Claim, project: Project, documents: Sequence[SourceDocument]) -> dict[str, int]:
    known = set(project.topics.values_list("name", flat=True))
    for names in batches(dict.fromkeys(each.topic for each in documents if each.topic not in known)):
        with claim.holding():
            Topic.objects.bulk_create(Topic(project=project, name=name) for name in names)
    return dict(project.topics.values_list("name", "pk"))


def _document_row(upload: Upload, topic_id: int, document: SourceDocument) -> Document:
    copied = ("name", "side", "title", "date", "source", "licence", "path", "extra", "text")
    return Document(
        project_id=upload.project_id,
        upload=upload,
        topic_id=topic_id,
        checksum=checksum(document.text),
        **{field: getattr(document, field) for field in copied},
    )
