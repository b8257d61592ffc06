"""A stored summary as one member may read it: chosen by the results that they know, with its support."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from django.db.models import QuerySet

from annotation.core.predictions import needs_warning, note_predictions_seen, open_predictions
from annotation.core.results import known_results
from annotation.models import Annotator, PairQuerySet
from common.columns import as_subquery
from corpora.models import Document, Member
from summarizer.methods import Summary
from summarizer.methods.differences import differences
from summarizer.methods.results import SummarySentence, Wording
from summarizer.methods.telling import told
from summarizer.models import StoredSummary
from summarizer.settled import Echo, Holders, echoes_of, settled_among


@dataclass(frozen=True)
class Reading:
    summary: Summary
    # For each of its sentences. They may be in documents that the summary was not made from.
    echoes: list[list[Echo]]
    # The automatic links are only counted, as this reader has not heeded the warning.
    withholds_links: bool = False


class Reader:
    def __init__(self, member: Member) -> None:
        # Known results only: reading a summary must not make the reader's own votes final.
        self._member, self._results = member, known_results(member)

    def read(self, stored: StoredSummary) -> Reading:
        reading = _with_results(stored, self._results)
        sentences = reading.summary.sentences
        if all(each.verified for sentence in sentences for each in sentence.support):
            return reading
        topic_ids = list(_topics_of(stored))
        if not needs_warning(self._member, topic_ids):
            note_predictions_seen(Annotator.objects.of(self._member), topic_ids)
            return reading
        kept = (replace(one, support=[each for each in one.support if each.verified]) for one in sentences)
        return Reading(reading.summary.with_sentences(kept), reading.echoes, withholds_links=True)


def open_automatic_links(member: Member, stored: StoredSummary, *, confirmed: bool) -> None:
    open_predictions(member, list(_topics_of(stored)), confirmed=confirmed)


def _topics_of(stored: StoredSummary) -> QuerySet:
    documents = Document.objects.filter(pk__in=as_subquery(list(filter(None, stored.document_ids))))
    return documents.order_by().values_list("topic", flat=True).distinct()


def _with_results(stored: StoredSummary, results: PairQuerySet) -> Reading:
    summary, shortlist = stored.summary, stored.summary.shortlist
    holders = Holders(shortlist.sentences if shortlist else summary.sentences, stored.document_ids)
    if shortlist and (settled := list(settled_among(results, shortlist.sentences, holders))):
        summary = told(summary, shortlist, settled, stored.decided)
    held = list(map(holders.of, summary.sentences))
    found = echoes_of(results, set(held))
    echoes = [found.get(each, []) for each in held]
    indexes = {pk: index for index, pk in enumerate(stored.document_ids)}

    def support(sentence: SummarySentence, own: list[Echo]) -> Iterator[Wording]:
        # What is aligned with a paragraph need not bear out each of its sentences.
        whole = own if holders.is_whole_segment(sentence) else []
        for segment in (echo.segment for echo in whole if echo.segment.document_id in indexes):
            index, differing = (
                indexes[segment.document_id],
                differences(sentence.text, segment.text, summary.settings.language),
            )
            yield Wording(
                segment.text, summary.documents[index], index, segment.start, segment.end, True, differing
            )
        yield from (
            each
            for each in sentence.support
            if not any(echo.holds(each, stored.document_ids) for echo in whole)
        )

    supported = (
        each.supported_by(list(support(each, own)))
        for each, own in zip(summary.sentences, echoes, strict=True)
    )
    return Reading(summary.with_sentences(supported), echoes)
