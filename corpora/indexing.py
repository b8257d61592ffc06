"""A project's word index, stored in blocks as its texts arrive.

A text never changes and an id is never used again, so a block is never wrong. A search leaves out the texts
that have gone, and itself indexes those that no block holds, such as the few that resegmenting made.
"""

import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache, lru_cache
from importlib.metadata import version

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from common.columns import as_subquery, columns, looked_up
from common.transactions import batches, snapshot
from corpora.models import Document, IndexBlock, Project, Segment
from corpora.segment_documents import SegmentDocuments, runs_of
from corpora.text.word_index import Indexer, WordIndex

# Raise it with any change to a block's form, or to the stems of any text.
_FORMAT = 2
_BLOCK_CHARACTERS = 2**20
_NUMBER = np.dtype("<i8")

Kind = type[Document] | type[Segment]


class ProjectIndex:
    """Of these rows, or of all current segments. Answers are masks over `ids`, which are in reading order."""

    def __init__(self, project: Project, rows: QuerySet[Document] | QuerySet[Segment] | None = None) -> None:
        kind = Segment if rows is None else rows.model
        with snapshot():
            # A few at a time, or each of the server's threads keeps the memory of one huge reply.
            blocks = list(_blocks(project, kind).filter(analysis=_analysis(project)).iterator(4))
            places = _places(blocks)
            wanted = (
                _all_segments(project, [_runs_in(bytes(block.places)) for block in blocks]).ids
                if rows is None
                else columns(rows, "pk")[0]
            )
            if len(missing := _not_in(places, wanted)):
                blocks += _new_blocks(project, kind, missing, Indexer(project.language))
                places = _places(blocks)
        self._parts = [WordIndex(block.stems, block.words, block.unspaced) for block in blocks]
        ids, documents, starts = places
        # Each once, though two updates at once may both have stored it.
        kept = looked_up(np.sort(wanted, kind="stable"), ids, np.arange(len(ids)))
        in_reading = documents[kept] * (starts.max(initial=0) + 1) + starts[kept]
        self._order = kept[np.argsort(in_reading, kind="stable")]
        self.ids, self.documents = ids[self._order], documents[self._order]

    def with_stems(self, stems: Sequence[str]) -> NDArray[np.bool_]:
        return self._in_order([part.with_stems(stems) for part in self._parts])

    def with_unspaced(self, run: str) -> NDArray[np.bool_]:
        return self._in_order([part.with_unspaced(run) for part in self._parts])

    def _in_order(self, masks: list[NDArray[np.bool_]]) -> NDArray[np.bool_]:
        return np.concatenate([np.zeros(0, bool), *masks])[self._order]


def segment_documents(project: Project, topic_ids: Collection[int] | None = None) -> SegmentDocuments:
    """Of these topics, or of all."""
    if topic_ids is None:
        blocks = _blocks(project, Segment).values_list("places", flat=True)
        return _all_segments(project, [_runs_in(bytes(places)) for places in blocks])
    segments = Segment.objects.current().filter(document__topic__in=as_subquery(list(topic_ids)))
    return SegmentDocuments(runs_of(*columns(segments, "pk", "document")), np.empty(0, np.int64))


@lru_cache(maxsize=1024)
def _runs_in(places: bytes) -> NDArray:
    return runs_of(*_unpacked(places)[:2])


def _all_segments(project: Project, indexed: list[NDArray]) -> SegmentDocuments:
    """Mostly from the runs that the blocks hold, as a million ids take long to leave their table."""
    segments, newest = (
        Segment.objects.of(project),
        max((each[1].max(initial=0) for each in indexed), default=0),
    )
    runs = np.hstack([*indexed, runs_of(*columns(segments.filter(pk__gt=newest), "pk", "document"))])
    runs = runs[:, np.isin(runs[2], columns(Document.objects.of(project), "pk"))]
    firsts, lasts, _documents = runs = runs[:, np.argsort(runs[0])]
    # A block may be missing, or two updates at once may have stored the same segments.
    if (firsts[1:] <= lasts[:-1]).any() or (lasts - firsts + 1).sum() != segments.count():
        runs = runs_of(*columns(segments, "pk", "document"))
    return SegmentDocuments(runs, columns(project.segments.filter(retired=True), "pk")[0])


def update_index(project: Project, writing: Callable[[], AbstractContextManager] = nullcontext) -> None:
    """Stores what the blocks lack, and leaves no word of a deleted text. Each write is within `writing`."""
    indexer = Indexer(project.language)
    for kind in (Segment, Document):
        blocks = list(_blocks(project, kind).only("analysis", "characters", "places"))
        (present,) = columns(kind.objects.filter(project=project), "pk")
        kept = _still_good(blocks, _analysis(project), present)
        if len(_not_in(_places(kept), present)):
            # Small blocks take the new texts in, or many small uploads would slow the search.
            kept = [block for block in kept if block.characters >= _BLOCK_CHARACTERS // 4]
        for block in _new_blocks(project, kind, _not_in(_places(kept), present), indexer):
            with writing():
                block.save()
        if replaced := {block.pk for block in blocks} - {block.pk for block in kept}:
            with writing():
                IndexBlock.objects.filter(pk__in=replaced).delete()


def _still_good(blocks: list[IndexBlock], analysis: str, present: NDArray) -> list[IndexBlock]:
    return [
        block
        for block in blocks
        if block.analysis == analysis and np.isin(_places([block])[0], present).all()
    ]


def _blocks(project: Project, kind: Kind) -> QuerySet[IndexBlock]:
    return IndexBlock.objects.filter(project=project, kind=kind._meta.model_name).order_by("pk")


def _analysis(project: Project) -> str:
    return f"{_FORMAT} {project.language} {_stemmer_versions()}"


@cache
def _stemmer_versions() -> str:
    return f"{version('snowballstemmer')} {version('PyStemmer')}"


def _places(blocks: Iterable[IndexBlock]) -> NDArray:
    """Three rows: the texts' ids, their documents' ids and their starts."""
    return np.hstack([np.zeros((3, 0), np.int64), *(_unpacked(block.places) for block in blocks)])


def _unpacked(places: bytes | memoryview) -> NDArray:
    return np.frombuffer(zlib.decompress(places), _NUMBER).reshape(3, -1).cumsum(axis=1)


def _packed(places: Sequence[tuple]) -> bytes:
    """As the step from each number to the next, which is mostly the same."""
    return zlib.compress(np.diff(np.transpose(places), prepend=0).astype(_NUMBER).tobytes(), 1)


def _not_in(places: NDArray, ids: NDArray) -> NDArray:
    return np.sort(ids[~np.isin(ids, places[0])])


def _new_blocks(project: Project, kind: Kind, ids: NDArray, indexer: Indexer) -> Iterator[IndexBlock]:
    for rows in _blockwise(_texts(kind, ids)):
        places, texts = zip(*rows, strict=True)
        yield IndexBlock(
            project=project,
            kind=str(kind._meta.model_name),
            analysis=_analysis(project),
            characters=sum(map(len, texts)),
            places=_packed(places),
            **vars(indexer.index(texts)),
        )


def _texts(kind: Kind, ids: NDArray) -> Iterator[tuple[tuple, str]]:
    """Each with its place. A document's title counts as its text."""
    for batch in map(as_subquery, batches(ids.tolist(), 500)):
        if kind is Segment:
            segments = Segment.objects.filter(pk__in=batch).values_list("pk", "document", "start", "text")
            yield from ((row[:3], row[3]) for row in segments)
        else:
            documents = Document.objects.filter(pk__in=batch).values_list("pk", "title", "text")
            yield from (((pk, pk, 0), f"{title}\n{text}") for pk, title, text in documents)


def _blockwise(texts: Iterable[tuple[tuple, str]]) -> Iterator[list[tuple[tuple, str]]]:
    block, characters = [], 0
    for place, text in texts:
        block.append((place, text))
        characters += len(text)
        if characters >= _BLOCK_CHARACTERS:
            yield block
            block, characters = [], 0
    if block:
        yield block
