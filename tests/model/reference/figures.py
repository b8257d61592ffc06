"""What the reports and exports should say of a project."""

from collections import Counter, defaultdict
from itertools import combinations

from tests.model.reference.pairs import DISPUTED, NOT, PARTIAL, POSITIVE, SIMILAR, UNSURE

LABELS = (SIMILAR, PARTIAL, NOT)


def agreement(project):
    """From the votes alone. Side by side, a pair that nobody linked has every finisher's `not`."""
    voted = [pair for pair in project.current() if pair.votes and not pair.round]
    items = [pair.labels for pair in voted if pair.is_complete]
    items += unlinked(project).values()
    sure = [{person: label for person, label in item.items() if label != UNSURE} for item in items]
    usable = [item for item in sure if len(item) > 1]
    single = sum(len(item) == 1 for item in items)
    cells = defaultdict(Counter)
    for item in usable:
        for one, other in combinations(sorted(item), 2):
            cells[one, other][item[one], item[other]] += 1
    return {
        "items": len(usable),
        "positive_items": sum(bool(set(item.values()) & set(POSITIVE)) for item in usable),
        "single": single,
        "unsure": len(items) - len(usable) - single,
        "waiting": sum(not pair.is_complete for pair in voted),
        "tables": {two: [[cells[two][row, column] for column in LABELS] for row in LABELS] for two in cells},
    }


def unlinked(project):
    """The votes on each pair that was judged side by side and never stored."""
    return {
        ends: dict.fromkeys(project.first_finishers(topic), NOT)
        for topic in project.documents
        if all(pair.is_complete for pair in project.current(topic) if pair.origin == "linked")
        for ends in project.covered_by_all(topic)
        if ends not in project.pairs
    }


def kappa(table):
    total = sum(map(sum, table))
    agreed = sum(row[place] for place, row in enumerate(table))
    by_chance = sum(
        sum(row) * sum(column) for row, column in zip(table, zip(*table, strict=True), strict=True)
    )
    return None if by_chance == total**2 else (agreed * total - by_chance) / (total**2 - by_chance)


def settled(project):
    return {pair.ends: pair.outcome for pair in project.results() if pair.outcome != DISPUTED}


def aligned(project):
    return {ends: label for ends, label in settled(project).items() if label in POSITIVE}


def examined_in_full(project):
    """The segments of the documents that enough people have finished, with nothing open or disputed."""
    return {
        segment
        for topic in project.documents
        if project.covered_by_all(topic) == project.every_ends(topic)
        and all(pair.outcome not in (None, DISPUTED) for pair in project.current(topic))
        for segments in project.documents[topic]
        for segment in segments
    }


def unpartnered(project):
    return examined_in_full(project) - {end for ends in aligned(project) for end in ends}


def coverage(project):
    """By topic and side: the numbers of segments, of those examined and of those aligned."""
    examined = examined_in_full(project) | {end for pair in project.results() for end in pair.ends}
    partnered = {end for ends in aligned(project) for end in ends}
    return {
        (topic, side): (len(segments), len(examined & set(segments)), len(partnered & set(segments)))
        for topic, documents in project.documents.items()
        for side, segments in enumerate(documents)
    }
