"""The exports' tables, each a header and then rows, in an order that depends on the content alone."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from itertools import chain, repeat
from typing import Any

import numpy as np
from django.db.models import TextField, Window
from django.db.models.functions import Cast, RowNumber

from annotation.core.verdict_history import restated
from annotation.exports import automatic_rows, unlinked
from annotation.exports.contents import Contents, few_on
from annotation.labels import NOT, read_summary
from annotation.models import Assignment, PairQuerySet, Verdict, VerdictKind, Vote
from common.columns import columns
from common.lines import json_cell
from corpora.models import Document, Segment

Rows = Iterator[tuple[Any, ...]]


def document_records(contents: Contents) -> Iterator[dict[str, Any]]:
    documents = Document.objects.of(contents.project).order_by("pk")
    fields = ("pk", "title", "date", "source", "licence", "restricted", "extra", "checksum", "text")
    for row in documents.values_list(*fields, "upload__readers_version").iterator(100):
        pk, title, date, origin, licence, restricted, extra, checksum, text, readers = row
        source = contents.sources[pk]
        record = {
            "topic": source.topic,
            "side": source.side or None,
            "id": source.name,
            "title": title or None,
            "date": date.isoformat() if date else None,
            "source": origin or None,
            "licence": licence or None,
            "restricted": restricted,
            "extra": dict(sorted(extra.items())),
            "sha256": checksum,
            "text": text,
            "readers_version": readers,
        }
        if not source.withheld:
            contents.quoted.add(pk)
        # A headline is a part of the text, and any other column may be.
        yield record | {"title": None, "extra": {}, "text": None} if source.withheld else record


def segment_rows(contents: Contents) -> Rows:
    yield ("id", "topic", "side", "document", "start", "end", "retired", "text", "number")
    segments = Segment.objects.of(contents.project).in_reading_order()
    rows, number = segments.values_list("document", "name", "start", "end", "retired", "text"), 0
    for document, name, start, end, retired, text in rows.iterator():
        source = contents.sources[document]
        number += not retired
        text, numbered = "" if source.withheld else text, "" if retired else number
        yield (name, source.topic, source.side, source.name, start, end, int(retired), text, numbered)


def alignment_rows(contents: Contents) -> Rows:
    yield ("a", "b", "label", "settled_by")
    for a, b, _withheld, rest in contents.named(contents.results.aligned(), ["outcome", "settled_by"]):
        yield (a, b, *rest)


def pair_rows(contents: Contents) -> Rows:
    of_each = [f"{name}_{end}" for end in "ab" for name in ("document", "start", "end")]
    tags = _tags_by_pair(contents)
    last = [] if tags is None else ["tags", "agreed_tags", "tags_by_annotator"]
    last += ["probability", "model_version"] if contents.version else []
    yield ("a", "b", "label", "text_a", "text_b", "settled_by", "topic", *of_each, *last)
    settled = zip(unlinked.every_link(contents), repeat(None))
    for (a, b, label, settled_by), probability in chain(settled, automatic_rows.links(contents)):
        places = (a.source.topic, a.source.name, a.start, a.end, b.source.name, b.start, b.end)
        last = [] if tags is None else _tag_cells(tags.get(frozenset((a.pk, b.pk)), {}))
        of_the_model = (probability, probability and contents.version_number) if contents.version else ()
        yield (a.name, b.name, label, a.text, b.text, settled_by, *places, *last, *of_the_model)


def _tags_by_pair(contents: Contents) -> dict[frozenset[int], dict[str, list[str]]] | None:
    """By alignment and annotator, the tags of each counted vote. None if the project has no tags."""
    if not contents.project.tags.exists():
        return None
    tags: dict[frozenset[int], dict[str, list[str]]] = defaultdict(dict)
    slots = Assignment.objects.voted().filter(pair__in=contents.results.aligned())
    for *ends, author, codes in slots.values_list("pair__a", "pair__b", "annotator", "vote__tags").iterator():
        tags[frozenset(ends)][contents.names.by_id[author]] = sorted(codes)
    return tags


def _tag_cells(by_annotator: dict[str, list[str]]) -> list[str]:
    """It takes two votes to agree."""
    given = Counter(code for codes in by_annotator.values() for code in codes)
    agreed = [code for code, votes in given.items() if votes == len(by_annotator) > 1]
    whose = json_cell(dict(sorted(by_annotator.items()))) if given else ""
    return [" ".join(sorted(given)), " ".join(sorted(agreed)), whose]


def judged_rows(contents: Contents) -> Rows:
    fields = ("outcome", "settled_by", "origin", "method", "rank", "score")
    yield ("a", "b", *fields, "calibration_round", "votes", "proposed")
    proposed = Window(RowNumber(), order_by=("serial", "a", "b"))
    rows = contents.named(contents.chosen, (*fields, "calibration__number", "ballot", proposed))
    for a, b, _withheld, (*first, score, number, summary, place) in rows:
        yield (a, b, *first, "" if score is None else f"{score:.6f}", number, len(summary.split()), place)


def vote_rows(contents: Contents, retired: PairQuerySet | None = None) -> Rows:
    of_the_vote = ("label", "status", "note", "milliseconds", "time", "tags", "guidelines_version")
    yield ("a", "b", "annotator", *of_the_vote, "calibration_round", "pairs")
    names = contents.names
    pairs = (contents.chosen if retired is None else retired).filter(votes__isnull=False)
    fields = (
        "votes__pk",
        "votes__author",
        "votes__label",
        "votes__standing",
        "votes__assignment",
        "votes__set_asides",
        "calibration__number",
        "votes__note",
        "votes__duration_ms",
        # As text, since making an object of each would add half to the time of the archive's largest file.
        Cast("votes__created_at", TextField()),
        Cast("votes__tags", TextField()),
        "votes__guidelines_version",
    )
    rows = contents.named(pairs, fields, then=("votes__author", "votes__sequence", "votes__pk"))
    replaced = set(
        Vote.objects.filter(author__project=contents.project)
        .no_longer_imported()
        .values_list("pk", flat=True)
    )
    codes = cache(lambda tags: " ".join(json.loads(tags)))
    for a, b, withheld, row in rows:
        pk, author, label, vote_status, slot, aside, in_round, note, spent, time, tags, version = row
        status = (
            "set-aside" if aside else _uncounted_status(label, vote_status) if slot is None else "counted"
        )
        if label and pk in replaced:
            status = "superseded"
        if status == "counted" and (in_round or retired is not None):
            # So that agreement computed from this file is the project's.
            status = "calibration" if retired is None else "retired"
        note = names.within(note) if note and not withheld else ""
        # Both databases write a time as `2026-01-05 10:00:00` and a fraction, in UTC.
        time = f"{time[:10]}T{time[11:19]}+00:00"
        yield (a, b, names.by_id[author], label, status, note, spent, time, codes(tags), version, in_round, 1)
    if retired is None and contents.options.pairs == "judged":
        yield from _unlinked_votes(contents)


def _unlinked_votes(contents: Contents) -> Rows:
    """The first of two documents' agreed negatives stands for them all, so the file gives kappa by itself."""
    for submitted in (each for each in contents.submitted_documents if each.unlinked):
        ends = unlinked.first_pair(contents, submitted)
        for comparison in submitted.comparisons:
            assert comparison.finish is not None
            vote = (contents.names.by_id[comparison.annotator_id], NOT, unlinked.UNLINKED, "", None)
            time, version = iso_time(comparison.finish.created_at), comparison.finish.guidelines_version
            yield (*ends, *vote, time, "", version, None, submitted.unlinked)


def verdict_rows(contents: Contents, retired: PairQuerySet | None = None) -> Rows:
    yield (
        "a",
        "b",
        "label",
        "kind",
        "entered_by",
        "decided_with",
        "reason",
        "time",
        "entered_by_one",
        "undone_by",
    )
    names = contents.names
    verdicts = few_on(Verdict.objects.all(), contents.chosen if retired is None else retired)
    earlier = restated(
        Verdict.objects.filter(pair__in=verdicts.filter(is_undo=True).values("pair")).of_the_team()
    )
    voters = defaultdict(list)
    for pk, voter in verdicts.filter(voters__isnull=False).values_list("pk", "voters"):
        voters[pk].append(voter)
    fields = ("pk", "label", "kind", "author", "confirmed", "is_undo", "pair__ballot", "reason", "created_at")
    for a, b, withheld, rest in contents.named(verdicts, fields, through="pair__", then=["pk"]):
        pk, label, kind, author, confirmed, is_undo, summary, reason, time = rest
        undone_by, others, by_one = names.by_id[author] if is_undo else "", "", None
        if repeats := earlier.get(pk):
            pk, author, confirmed = repeats.pk, repeats.author_id, repeats.confirmed
        if label and kind == VerdictKind.JOINT:
            # The first release did not note whose votes counted then.
            people = voters.get(pk) or dict(read_summary(summary))
            others = ", ".join(sorted(names.by_id[voter] for voter in people if voter != author))
            by_one = int(not confirmed)
        reason = "" if withheld else names.within(reason)
        yield (a, b, label, kind, names.by_id.get(author), others, reason, iso_time(time), by_one, undone_by)


def coverage_rows(contents: Contents) -> Rows:
    """A segment is examined once it is in a complete pair, or in two documents submitted and settled."""
    yield ("topic", "side", "document", "segments", "examined", "aligned", "share_examined", "share_aligned")
    submitted = [
        pk for each in contents.submitted_documents if each.settled for ids in each.segments for pk in ids
    ]
    judged, aligned = columns(contents.results, "a", "b"), columns(contents.results.aligned(), "a", "b")
    segments, documents = columns(Segment.objects.of(contents.project).current(), "pk", "document")
    sizes, looked_at, linked = (
        Counter(documents[np.isin(segments, among)].tolist())
        for among in (segments, np.append(judged, np.array(submitted, np.int64)), aligned)
    )
    for pk, source in contents.sources.items():
        counts = (looked_at[pk], linked[pk])
        shares = [f"{count / sizes[pk]:.4f}" if sizes[pk] else None for count in counts]
        yield (source.topic, source.side, source.name, sizes[pk], *counts, *shares)


def _uncounted_status(label: str, vote_status: str) -> str:
    if not label:
        return "retraction"
    return "superseded" if vote_status == "regular" else vote_status


def iso_time(time: datetime) -> str:
    return time.isoformat(timespec="seconds")
