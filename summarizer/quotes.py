"""A reading's sentences as the page shows them, with their documents and links."""

from dataclasses import dataclass, replace
from itertools import islice

from django.urls import reverse

from corpora.models import Document
from summarizer.methods.edits import Edit, Place
from summarizer.methods.results import Section, SummarySentence, Wording
from summarizer.models import StoredSummary
from summarizer.reading import Reading
from summarizer.settled import Echo


@dataclass(frozen=True)
class Passage:
    document: Document
    start: int
    text: str
    url: str


@dataclass(frozen=True)
class Witness:
    passage: Passage
    # `automatic`, or the label that people settled on.
    label: str
    differences: list[tuple[str, str]]


@dataclass(frozen=True)
class Quote:
    sentence: SummarySentence
    passage: Passage
    verified: list[Witness]
    automatic: list[Witness]
    # Aligned with its segment, and no support: they bear out another sentence, or came after the summary.
    others: list[Echo]

    @property
    def differing(self) -> list[Witness]:
        return [each for each in (*self.verified, *self.automatic) if each.differences]


class Quotes:
    def __init__(self, stored: StoredSummary, reading: Reading) -> None:
        self._stored, self._reading = stored, reading
        sentences, places = (
            reading.summary.sentences,
            [place for edit in stored.decided for place in edit.places],
        )
        named: list[SummarySentence | Place | Wording] = [
            *sentences,
            *places,
            *(each for sentence in sentences for each in sentence.support),
        ]
        self._documents = Document.objects.only("project", "name", "title").in_bulk(
            {stored.document_ids[each.document_index] for each in named}
        )

    def by_section(self) -> list[tuple[Section, list[Quote]]]:
        quotes = map(self._quote, self._reading.summary.sentences, self._reading.echoes)
        return [(each, list(islice(quotes, len(each.sentences)))) for each in self._reading.summary.sections]

    def _quote(self, sentence: SummarySentence, echoes: list[Echo]) -> Quote:
        ids = self._stored.document_ids

        def witness(wording: Wording) -> Witness:
            passage = self._passage(wording.document_index, wording.start, wording.text)
            if echo := next((each for each in echoes if each.holds(wording, ids)), None):
                passage = replace(passage, url=echo.segment.get_absolute_url())
            return Witness(
                passage, echo.label if echo and wording.verified else "automatic", wording.differences
            )

        verified = [each for each in sentence.support if each.verified]
        return Quote(
            sentence,
            self._passage(sentence.document_index, sentence.start, sentence.text),
            list(map(witness, verified)),
            [witness(each) for each in sentence.support if not each.verified],
            [echo for echo in echoes if not any(echo.holds(each, ids) for each in verified)],
        )

    def edits(self) -> list[tuple[Edit, Passage, bool]]:
        """Each with its sentence, and whether that is in the summary."""
        shortlist = self._reading.summary.shortlist
        texts = (
            {(each.document_index, each.start, each.end): each.text for each in shortlist.sentences}
            if shortlist
            else {}
        )
        told = {(each.document_index, each.start, each.end) for each in self._reading.summary.sentences}
        return [
            (
                edit,
                self._passage(edit.sentence.document_index, edit.sentence.start, texts[edit.sentence]),
                edit.sentence in told,
            )
            for edit in self._stored.decided
        ]

    def _passage(self, document_index: int, start: int, text: str) -> Passage:
        document = self._documents[self._stored.document_ids[document_index]]
        url = reverse("summary-source", args=[document.project_id, self._stored.pk, document.pk, start])
        return Passage(document, start, text, f"{url}#sentence")
