"""Finding a project's documents and segments by their words.

The matching is done here and not by the database, so that SQLite and PostgreSQL give the same hits.
"""

import numpy as np
import regex
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from common.errors import InputError
from corpora.indexing import ProjectIndex
from corpora.models import Document, Project, Segment
from corpora.text.word_index import WordIndex, stems_of, unspaced_runs

MAX_QUERY_CHARACTERS = 500
_QUOTED = regex.compile(r'["“”„«»]([^"“”„«»]*)["“”„«»]')


class Query:
    """Matches a text that has every word in any inflection, and the quoted words next to each other.

    A run of a script written without spaces must occur as it is.
    """

    def __init__(self, text: str, language: str) -> None:
        if len(text) > MAX_QUERY_CHARACTERS:
            raise InputError(_("A search takes up to %d characters.") % MAX_QUERY_CHARACTERS)
        self._unspaced = set(unspaced_runs(text))
        phrases = {tuple(stems_of(quoted, language)) for quoted in _QUOTED.findall(text)} - {()}
        self._sequences = phrases | {(stem,) for stem in stems_of(text, language)}
        if not self._unspaced and not self._sequences:
            raise InputError(_("Type at least one word to search for."))

    def found_in(self, index: WordIndex | ProjectIndex) -> NDArray[np.bool_]:
        masks = [*map(index.with_stems, self._sequences), *map(index.with_unspaced, self._unspaced)]
        return np.logical_and.reduce(masks)


def search_documents(project: Project, words: str, among: QuerySet[Document] | None = None) -> list[int]:
    """The ids, in order, of the documents whose title and text match."""
    return _search(project, words, Document.objects.of(project) if among is None else among)


def search_segments(project: Project, words: str, among: QuerySet[Segment] | None = None) -> list[int]:
    """The ids of the segments that match, in reading order. By default, of all current ones."""
    return _search(project, words, among)


def _search(project: Project, words: str, rows: QuerySet[Document] | QuerySet[Segment] | None) -> list[int]:
    query = Query(words, project.language)
    index = ProjectIndex(project, rows)
    return index.ids[query.found_in(index)].tolist()
