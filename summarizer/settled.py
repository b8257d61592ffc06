"""What people have settled about a summary's sentences."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from django.db.models import Q

from annotation.labels import DISPUTED, POSITIVE
from annotation.models import PairQuerySet
from common.columns import as_subquery
from corpora.models import Segment
from summarizer.methods.facts import Settled
from summarizer.methods.results import SummarySentence, Wording
from summarizer.methods.shortlist import Listed


@dataclass(frozen=True)
class Echo:
    """A passage of another document, settled as aligned with the segment that holds a sentence."""

    segment: Segment
    label: str

    def holds(self, wording: Wording, document_ids: list[int]) -> bool:
        segment = self.segment
        return (
            segment.document_id == document_ids[wording.document_index]
            and segment.start <= wording.start < segment.end
        )


class Holders:
    """The current segments of these sentences' documents."""

    def __init__(self, sentences: Sequence[Listed | SummarySentence], document_ids: list[int]) -> None:
        self._ids, self._spans = document_ids, defaultdict[int, list[tuple[int, int, int]]](list)
        documents = as_subquery(list({document_ids[each.document_index] for each in sentences}))
        segments = Segment.objects.current().filter(document__in=documents).in_reading_order()
        for document_id, start, end, pk in segments.values_list("document", "start", "end", "pk"):
            self._spans[document_id].append((start, end, pk))

    def of(self, sentence: Listed | SummarySentence) -> int:
        """The id of the one that it lies in, or 0."""
        return self._span_of(sentence)[2]

    def is_whole_segment(self, sentence: Listed | SummarySentence) -> bool:
        return self._span_of(sentence)[:2] == (sentence.start, sentence.end)

    def _span_of(self, sentence: Listed | SummarySentence) -> tuple[int, int, int]:
        own = self._spans[self._ids[sentence.document_index]]
        place = bisect_right(own, sentence.start, key=lambda span: span[0]) - 1
        return own[place] if place >= 0 and own[place][1] >= sentence.end else (0, 0, 0)


def settled_among(results: PairQuerySet, listed: Sequence[Listed], holders: Holders) -> Iterator[Settled]:
    held = defaultdict(list)
    for place, sentence in enumerate(listed):
        held[holders.of(sentence)].append(place)
    pairs = results.filter(a__in=as_subquery(list(held))).order_by("pk")
    for a, b, outcome in pairs.values_list("a", "b", "outcome"):
        if b in held and listed[held[a][0]].document_index != listed[held[b][0]].document_index:
            is_exact = all(holders.is_whole_segment(listed[held[end][0]]) for end in (a, b))
            yield Settled(held[a], held[b], None if outcome == DISPUTED else outcome in POSITIVE, is_exact)


def echoes_of(results: PairQuerySet, segment_ids: Collection[int]) -> dict[int, list[Echo]]:
    ids, echoes = as_subquery(list(segment_ids)), defaultdict(list)
    for pair in results.aligned().with_passages().filter(Q(a__in=ids) | Q(b__in=ids)):
        for own, other in ((pair.a, pair.b), (pair.b, pair.a)):
            if other.document_id != own.document_id and not other.retired:
                echoes[own.pk].append(Echo(other, pair.outcome))
    for found in echoes.values():
        found.sort(key=lambda echo: (echo.segment.document_id, echo.segment.start))
    return echoes
