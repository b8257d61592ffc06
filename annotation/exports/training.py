"""A dataset folder that Hugging Face `datasets` loads, with the columns that sentence-transformers takes."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain

from django.db.models import Count
from django.utils.translation import gettext as _

from annotation.core.submitted import Submitted
from annotation.exports import automatic_rows, unlinked
from annotation.exports.contents import Contents, Link
from annotation.exports.markup import plain
from annotation.exports.tables import Rows
from annotation.labels import NOT
from annotation.models import PairQuerySet
from annotation.reports.groups.gathering import AUTOMATIC
from common.errors import Refused
from common.lines import json_line, tsv_lines

_HELD_OUT_SHARE = 0.1
_UNLINKED = {
    "none": "They are left out; the export's option `unlinked` adds them as negatives. ",
    "sample": "One for each segment of the first document, drawn at random, is here as a negative. ",
    "all": "They are here as negatives. ",
}


def check(contents: Contents) -> None:
    topics = len(_sizes(contents))
    if not topics:
        raise Refused(
            _("There is no settled pair whose text may go out, so nothing to train on."), "no_pairs"
        )
    if topics == 1 and contents.options.splits == "topic":
        raise Refused(_("Splits by topic need settled pairs in two topics or more."), "one_topic")


def split_topics(sizes: Mapping[str, int]) -> dict[str, list[str]]:
    """Whole topics, until test and validation each have a tenth of the pairs. The largest stays in train."""
    shuffled = sorted(sizes, key=lambda topic: hashlib.sha256(topic.encode()).digest())
    largest = max(shuffled, key=sizes.__getitem__)
    free = [topic for topic in shuffled if topic != largest]
    splits: dict[str, list[str]] = {"train": [largest], "validation": [], "test": []}
    wanted = _HELD_OUT_SHARE * sum(sizes.values())
    for name, spared in (("test", 1), ("validation", 0)):
        chosen, size = splits[name], 0
        left: list[str] = []
        for place, topic in enumerate(free):
            has_spare = len(left) + len(free) - place > spared
            if has_spare and abs(size + sizes[topic] - wanted) < abs(size - wanted):
                chosen.append(topic)
                size += sizes[topic]
            else:
                left.append(topic)
        if left and not chosen:
            chosen.append(min(left, key=sizes.__getitem__))
            left.remove(chosen[0])
        free = left
    splits["train"] += free
    return {name: topics for name, topics in splits.items() if topics}


def files(contents: Contents) -> Iterator[tuple[str, Iterator[str]]]:
    sizes = _sizes(contents)
    splits = split_topics(sizes) if contents.options.splits == "topic" else {"train": list(sizes)}
    # By the hash of a text, the split that it first came in.
    homes: dict[int, str] = {}
    counts: dict[str, int] = {}
    for split, topics in splits.items():
        links = _links(contents, set(topics), split, homes if len(splits) > 1 else None)
        # `datasets` refuses an empty split.
        if first := next(links, None):
            counts[split] = 0
            yield f"data/{split}.jsonl", _examples(contents, chain([first], links), split, counts)
            again = _links(contents, set(topics), split, homes if len(splits) > 1 else None, with_text=False)
            yield f"details/{split}.tsv", tsv_lines(_details(again))
    left_out = sum(sizes.values()) - sum(counts.values())
    held_out = {topic for split, topics in splits.items() if split != "train" for topic in topics}
    if next(_automatic(contents, held_out, homes), None):
        counts[AUTOMATIC] = 0
        links = (link for link, _probability in _automatic(contents, held_out, homes))
        yield f"data/{AUTOMATIC}.jsonl", _examples(contents, links, AUTOMATIC, counts)
        yield f"details/{AUTOMATIC}.tsv", tsv_lines(_automatic_details(_automatic(contents, held_out, homes)))
    yield "README.md", _card(contents, counts, left_out)


def _automatic(contents: Contents, held_out: set[str], homes: dict[int, str]) -> Iterator[tuple[Link, float]]:
    """A split of their own marks them, as a column can't. They share no topic or text with a held-out one."""
    for link, probability in automatic_rows.links(contents):
        is_free = all(end.text and homes.get(hash(end.text), "train") == "train" for end in (link.a, link.b))
        if is_free and link.a.source.topic not in held_out:
            yield link, probability


def _automatic_details(links: Iterator[tuple[Link, float]]) -> Rows:
    yield ("a", "b", "topic", "label", "settled_by", "probability")
    for (a, b, label, settled_by), probability in links:
        yield (a.name, b.name, a.source.topic, label, settled_by, probability)


def _usable(contents: Contents) -> PairQuerySet:
    if contents.options.text == "none":
        return contents.settled.filter(pk__in=[])
    if contents.options.text == "all" or not contents.withheld:
        return contents.settled
    return contents.settled.filter(a__document__restricted=False, b__document__restricted=False)


def _usable_unlinked(contents: Contents) -> Iterator[tuple[Submitted, str, int]]:
    """Two documents, their topic, and the number of negatives that they give."""
    for submitted, (one, other), size in unlinked.sizes(contents):
        if not one.withheld and not other.withheld:
            yield submitted, one.topic, size


def _sizes(contents: Contents) -> dict[str, int]:
    sizes = Counter(dict(_usable(contents).values_list("topic__name").annotate(Count("pk"))))
    for _submitted, topic, size in _usable_unlinked(contents):
        sizes[topic] += size
    return sizes


def _links(
    contents: Contents, topics: set[str], split: str, homes: dict[int, str] | None, *, with_text: bool = True
) -> Iterator[Link]:
    """Topics share no segment, but they can share a text, which would leak from one split into the next."""
    pairs = _usable(contents)
    if len(topics) <= 10_000:
        pairs = pairs.filter(topic__name__in=topics)
    stored = contents.links(pairs, with_text=with_text or homes is not None)
    submitted = (each for each, topic, _size in _usable_unlinked(contents) if topic in topics)
    for link in chain(stored, unlinked.links(contents, submitted)):
        if link.a.source.topic not in topics:
            continue
        if homes is not None:
            texts = (hash(link.a.text), hash(link.b.text))
            if any(homes.get(text, split) != split for text in texts):
                continue
            homes.update(dict.fromkeys(texts, split))
        yield link


def _examples(contents: Contents, links: Iterator[Link], split: str, counts: dict[str, int]) -> Iterator[str]:
    columns = (
        ("sentence1", "sentence2", "label") if contents.options.pairs == "judged" else ("anchor", "positive")
    )
    for a, b, label, _settled_by in links:
        counts[split] += 1
        yield json_line(dict(zip(columns, (a.text, b.text, int(label != NOT)), strict=False)))


def _details(links: Iterator[Link]) -> Rows:
    """Kept out of the dataset, as sentence-transformers takes every further column for a text."""
    yield ("a", "b", "topic", "label", "settled_by")
    for a, b, label, settled_by in links:
        yield (a.name, b.name, a.source.topic, label, settled_by)


def _card(contents: Contents, counts: dict[str, int], left_out: int) -> Iterator[str]:
    # Quoted, as YAML reads the code of Norwegian as false.
    yield f'---\nlanguage:\n- "{contents.project.language}"\ntags:\n- sentence-transformers\n'
    yield "configs:\n- config_name: default\n  data_files:\n"
    yield from (f"  - split: {split}\n    path: data/{split}.jsonl\n" for split in counts)
    yield f"---\n\n# {plain(contents.project.name)}\n\n"
    yield f"Pairs of {contents.project.unit}s, made with Monalign. "
    if contents.options.pairs == "judged":
        yield (
            "`label` is 1 for an alignment, similar or partial, and 0 for a pair that was judged and "
            "rejected. "
        )
        if negatives := sum(each.unlinked for each in contents.submitted_documents):
            yield f"Side by side, every annotator left {negatives:,} further pairs unlinked. "
            yield _UNLINKED[contents.options.unlinked]
    if AUTOMATIC in counts:
        yield (
            f"The split `{AUTOMATIC}` holds links that a model made and nobody judged, as positives, to add "
            f"to `train` if you wish. {automatic_rows.precision_sentence(contents)} Other pairs "
        )
    else:
        yield "Pairs "
    yield "that are disputed or were never judged are left out. "
    yield "The folder `details` has the ids, topic and label of each pair, in the same order.\n\n"
    yield "| split | pairs |\n|---|---:|\n"
    yield from (f"| {split} | {count:,} |\n" for split, count in counts.items())
    if contents.options.splits == "topic":
        yield (
            "\nTrain, validation and test share no topic and no text. "
            f"Pairs left out to keep a text in one split: {left_out:,}.\n"
        )
    if contents.withheld:
        yield (
            "\nDocuments that are not to be passed on, and whose pairs are left out: "
            f"{contents.withheld:,}.\n"
        )
