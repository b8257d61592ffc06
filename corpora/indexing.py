"""A project's word index, stored in blocks as its texts arrive.

A text never changes and an id is never used again, so a block is never wrong. A search leaves out the texts
that have gone, and itself indexes those that no block holds, such as the few that were cut anew.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from importlib.metadata import version

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from corpora.models import Document, IndexBlock, Project, Segment
from corpora.text.word_index import Indexer, WordIndex
from jobs.columns import columns
from jobs.database import batches, snapshot

# Raise it with any change to a block's form, or to the stems of any text.
_FORMAT = 1
_BLOCK_CHARACTERS = 2**20
_PLACE = np.dtype([("id", "<i8"), ("document", "<i8"), ("start", "<i8")])

Kind = type[Document] | type[Segment]


class ProjectIndex:
    """Of these documents or segments. Answers are masks over `ids`, which are in reading order."""

    def __init__(self, project: Project, rows: QuerySet[Document] | QuerySet[Segment]) -> None:
        with snapshot():
            (wanted,) = columns(rows, "pk")
            blocks = list(_blocks(project, rows.model).filter(analysis=_analysis(project)))
            blocks += _new_blocks(project, rows.model, _not_in(blocks, wanted), Indexer(project.language))
        self._parts = [WordIndex(block.stems, block.words, block.unspaced) for block in blocks]
        places = _places(blocks)
        # Two updates at once may both have stored a text.
        ids, first = np.unique(places["id"], return_index=True)
        kept = first[np.isin(ids, wanted)]
        self._order = kept[np.lexsort((places["start"][kept], places["document"][kept]))]
        self.ids, self.documents = places["id"][self._order], places["document"][self._order]

    def with_stems(self, stems: Sequence[str]) -> NDArray[np.bool_]:
        return self._in_order([part.with_stems(stems) for part in self._parts])

    def with_unspaced(self, run: str) -> NDArray[np.bool_]:
        return self._in_order([part.with_unspaced(run) for part in self._parts])

    def _in_order(self, masks: list[NDArray[np.bool_]]) -> NDArray[np.bool_]:
        return np.concatenate([np.zeros(0, bool), *masks])[self._order]


def update_index(project: Project, writing: Callable[[], AbstractContextManager] = nullcontext) -> None:
    """Stores what the blocks lack, and leaves no word of a deleted text. Each write is within `writing`."""
    indexer = Indexer(project.language)
    for kind in (Segment, Document):
        blocks = list(_blocks(project, kind).only("analysis", "characters", "places"))
        (present,) = columns(kind.objects.filter(project=project), "pk")
        kept = _still_good(blocks, _analysis(project), present)
        if len(_not_in(kept, present)):
            # Small blocks take the new texts in, or many small uploads would slow the search.
            kept = [block for block in kept if block.characters >= _BLOCK_CHARACTERS // 4]
        for block in _new_blocks(project, kind, _not_in(kept, present), indexer):
            with writing():
                block.save()
        if replaced := {block.pk for block in blocks} - {block.pk for block in kept}:
            with writing():
                IndexBlock.objects.filter(pk__in=replaced).delete()


def _still_good(blocks: list[IndexBlock], analysis: str, present: NDArray) -> list[IndexBlock]:
    return [
        block
        for block in blocks
        if block.analysis == analysis and np.isin(_places([block])["id"], present).all()
    ]


def _blocks(project: Project, kind: Kind) -> QuerySet[IndexBlock]:
    return IndexBlock.objects.filter(project=project, kind=kind._meta.model_name).order_by("pk")


def _analysis(project: Project) -> str:
    return f"{_FORMAT} {project.language} {_stemmer_versions()}"


@cache
def _stemmer_versions() -> str:
    return f"{version('snowballstemmer')} {version('PyStemmer')}"


def _places(blocks: Iterable[IndexBlock]) -> NDArray:
    return np.frombuffer(b"".join(block.places for block in blocks), _PLACE)


def _not_in(blocks: list[IndexBlock], ids: NDArray) -> NDArray:
    return np.sort(ids[~np.isin(ids, _places(blocks)["id"])])


def _new_blocks(project: Project, kind: Kind, ids: NDArray, indexer: Indexer) -> Iterator[IndexBlock]:
    for rows in _blockwise(_texts(kind, ids)):
        places, texts = zip(*rows, strict=True)
        yield IndexBlock(
            project=project,
            kind=str(kind._meta.model_name),
            analysis=_analysis(project),
            characters=sum(map(len, texts)),
            places=np.array(list(places), _PLACE).tobytes(),
            **vars(indexer.index(texts)),
        )


def _texts(kind: Kind, ids: NDArray) -> Iterator[tuple[tuple, str]]:
    """Each with its place. A document's title counts as its text."""
    for batch in batches(ids.tolist(), 500):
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
