"""A stored summary as one member may read it: with its sources, and what people aligned them with."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass

from django.urls import reverse

from annotation.core.results import known_results
from common.transactions import batches
from corpora.models import Document, Member, Segment
from summarizer.methods.results import Section, SummarySentence
from summarizer.models import StoredSummary


@dataclass(frozen=True)
class Echo:
    """A passage of another document, settled as aligned with the segment that holds a sentence."""

    segment: Segment
    label: str


@dataclass(frozen=True)
class Quote:
    sentence: SummarySentence
    document: Document
    url: str
    echoes: list[Echo]

    @property
    def other_documents(self) -> int:
        return len({echo.segment.document_id for echo in self.echoes})


def sections_for(member: Member, stored: StoredSummary) -> list[tuple[Section, list[Quote]]]:
    ids, sentences = stored.document_ids, stored.summary.sentences
    documents = Document.objects.only("project", "name", "title").in_bulk(
        {ids[sentence.document_index] for sentence in sentences}
    )
    holders = _holding_segments(sentences, ids)
    echoes = _echoes(member, set(holders.values()))

    def quote(sentence: SummarySentence) -> Quote:
        document = documents[ids[sentence.document_index]]
        url = reverse("summary-source", args=[member.project_id, stored.pk, document.pk, sentence.start])
        return Quote(sentence, document, f"{url}#sentence", echoes.get(holders.get(sentence, 0), []))

    return [(section, list(map(quote, section.sentences))) for section in stored.summary.sections]


def _holding_segments(sentences: list[SummarySentence], ids: list[int]) -> dict[SummarySentence, int]:
    """The id of the current segment that each sentence lies in, where there still is one."""
    spans = defaultdict(list)
    for batch in batches({ids[sentence.document_index] for sentence in sentences}):
        segments = Segment.objects.current().filter(document__in=batch).in_reading_order()
        for document_id, start, end, pk in segments.values_list("document", "start", "end", "pk"):
            spans[document_id].append((start, end, pk))
    holders = {}
    for sentence in sentences:
        own = spans[ids[sentence.document_index]]
        place = bisect_right(own, sentence.start, key=lambda span: span[0]) - 1
        if place >= 0 and own[place][1] >= sentence.end:
            holders[sentence] = own[place][2]
    return holders


def _echoes(member: Member, segment_ids: set[int]) -> dict[int, list[Echo]]:
    # Known results only: reading a summary must not make the reader's own votes final.
    alignments = known_results(member).aligned().with_passages()
    echoes = defaultdict(list)
    for batch in batches(segment_ids):
        for own_end, other_end in ("ab", "ba"):
            for pair in alignments.filter(**{f"{own_end}__in": batch}):
                own, other = getattr(pair, own_end), getattr(pair, other_end)
                if other.document_id != own.document_id and not other.retired:
                    echoes[own.pk].append(Echo(other, pair.outcome))
    for found in echoes.values():
        found.sort(key=lambda echo: (echo.segment.document_id, echo.segment.start))
    return echoes
