"""From a shortlist to a summary's sections: choosing, ordering, and each sentence's support."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from summarizer.methods.budget import Budget
from summarizer.methods.choosing import choose
from summarizer.methods.differences import differences
from summarizer.methods.edits import Edit, EditedPlaces
from summarizer.methods.facts import Facts, Settled
from summarizer.methods.linking import MOST_ALIGNED, links_among
from summarizer.methods.results import Section, Summary, SummarySentence, Wording
from summarizer.methods.shortlist import Listed, Shortlist, Subtopic


def told(
    summary: Summary, shortlist: Shortlist, settled: Iterable[Settled] = (), edits: Sequence[Edit] = ()
) -> Summary:
    """Only `coverage` chooses again. The other methods keep their sentences, and gain the support."""
    settings, listed, edited = summary.settings, shortlist.sentences, EditedPlaces(shortlist, edits)
    facts = Facts(shortlist, settings.language, settled)

    def quote(place: int) -> SummarySentence:
        own, index = listed[place], listed[place].document_index
        support = [
            _wording(summary, own, listed[other], verified) for other, verified in facts.wordings(place)
        ]
        date, mark = shortlist.dates[index], edited.pinned.get(place, "")
        return SummarySentence(
            own.text, summary.documents[index], index, date, own.start, own.end, edit=mark
        ).supported_by(support)

    if settings.method != "coverage":
        places = {(each.document_index, each.start): place for place, each in enumerate(listed)}
        kept = (quote(places[each.document_index, each.start]) for each in summary.sentences)
        return replace(summary.with_sentences(kept), shortlist=shortlist)
    budget = Budget.with_limit([each.text for each in listed], summary.budget, settings.unit)
    chosen = choose(shortlist, facts, budget, edited) if listed else []
    sections = [
        Section(
            subtopic.keywords,
            list(map(quote, _in_order(shortlist, own, edited.replaced))),
            subtopic.document_indexes,
        )
        for subtopic, own in _by_subtopic(shortlist, chosen, edited.replaced)
    ]
    return replace(summary, sections=sections, length=int(budget.lengths[chosen].sum()), shortlist=shortlist)


def _wording(summary: Summary, own: Listed, other: Listed, verified: bool) -> Wording:
    name, differing = (
        summary.documents[other.document_index],
        differences(own.text, other.text, summary.settings.language),
    )
    return Wording(other.text, name, other.document_index, other.start, other.end, verified, differing)


def _by_subtopic(
    shortlist: Shortlist, chosen: list[int], replaced: Mapping[int, int]
) -> list[tuple[Subtopic, list[int]]]:
    """A pinned sentence of a document that is in no subtopic gets a section at the end."""
    numbers = {
        index: number for number, each in enumerate(shortlist.subtopics) for index in each.document_indexes
    }
    found = defaultdict(list)
    for place in chosen:
        index = shortlist.sentences[replaced.get(place, place)].document_index
        found[numbers.get(index, len(shortlist.subtopics))].append(place)
    others = sorted({shortlist.sentences[place].document_index for place in chosen} - numbers.keys())
    subtopics = [*shortlist.subtopics, Subtopic([], others)]
    return [(subtopics[number], found[number]) for number in sorted(found)]


def _in_order(shortlist: Shortlist, chosen: list[int], replaced: Mapping[int, int]) -> list[int]:
    """A document's sentences stay together. The best opening comes first, and the others follow by date.

    A swapped wording stands where the one that it replaces would.
    """
    slots = {place: shortlist.sentences[replaced.get(place, place)] for place in chosen}
    in_order = sorted(chosen, key=lambda place: (slots[place].document_index, slots[place].start))
    openings = {slots[place].document_index: slots[place].opening for place in reversed(in_order)}
    first = max(sorted(openings), key=openings.__getitem__)

    def rank(place: int) -> tuple[bool, datetime.date, float]:
        index = slots[place].document_index
        return index != first, shortlist.dates[index] or datetime.date.max, -openings[index]

    return sorted(in_order, key=rank)


def extended_shortlist(shortlist: Shortlist, wanted: Sequence[Listed], language: str) -> Shortlist:
    """A lead may pin any sentence. One that was not listed is aligned now with those that were."""
    known = {(each.document_index, each.start, each.text) for each in shortlist.sentences}
    by_key = {(each.document_index, each.start, each.text): each for each in wanted}
    new = [each for key, each in by_key.items() if key not in known]
    if not new:
        return shortlist
    every = [*shortlist.sentences, *new]
    order = sorted(range(len(every)), key=lambda old: (every[old].document_index, every[old].start))
    places, sentences = {old: place for place, old in enumerate(order)}, [every[old] for old in order]
    added = {places[old] for old in range(len(shortlist.sentences), len(every))}
    best = sorted(range(len(sentences)), key=lambda place: (place not in added, -sentences[place].quality))
    found = links_among(sentences, sorted(best[:MOST_ALIGNED]), language)
    kept = [
        (min(places[a], places[b]), max(places[a], places[b]), chance) for a, b, chance in shortlist.links
    ]
    return replace(
        shortlist, sentences=sentences, links=kept + [link for link in found if added & {*link[:2]}]
    )
