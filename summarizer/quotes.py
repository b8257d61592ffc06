"""A reading's sentences as the page shows them, with their documents and links."""

from dataclasses import dataclass

from django.urls import reverse

from corpora.models import Document
from summarizer.methods.differences import differences
from summarizer.methods.edits import Edit, Place
from summarizer.methods.results import Section, SummarySentence, Wording
from summarizer.models import StoredSummary
from summarizer.reading import Reading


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
    is_a_source: bool = True


@dataclass(frozen=True)
class Quote:
    sentence: SummarySentence
    passage: Passage
    verified: list[Witness]
    automatic: list[Witness]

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
        summary, echoes = self._reading.summary, iter(self._reading.echoes)

        def quote(sentence: SummarySentence) -> Quote:
            verified = [
                Witness(
                    Passage(segment.document, segment.start, segment.text, segment.get_absolute_url()),
                    label,
                    differences(sentence.text, segment.text, summary.settings.language),
                    segment.document_id in self._stored.document_ids,
                )
                for segment, label in ((echo.segment, echo.label) for echo in next(echoes))
            ]
            automatic = [
                Witness(
                    self._passage(each.document_index, each.start, each.text), "automatic", each.differences
                )
                for each in sentence.support
                if not each.verified
            ]
            return Quote(
                sentence,
                self._passage(sentence.document_index, sentence.start, sentence.text),
                verified,
                automatic,
            )

        return [(section, list(map(quote, section.sentences))) for section in summary.sections]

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
