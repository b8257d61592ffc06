"""Which groups become rows of which split, and what a row holds."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from aligner.identical import plain_form
from annotation.exports.contents import Contents
from annotation.exports.joining import Joined, joined, joined_text
from annotation.exports.review_rows import Halves, ReviewColumns
from annotation.reports.groups.completeness import Assessor
from annotation.reports.groups.gathering import AUTOMATIC, IDENTICAL
from annotation.reports.groups.splits import SPLITS, TRAIN, topics_by_split
from annotation.review.following import key_of

# Not `train`, or a topic would seem to have moved there.
UNSPLIT = "unsplit"
HELD_OUT = ("test", "validation")
COLUMNS = {
    **dict.fromkeys(("source", "target", "type", "made_by"), "string"),
    "probability": "float64",
    **dict.fromkeys(("complete", "copy"), "bool"),
    "label": "string",
    "settled_by": "strings",
    "topic": "string",
    **{
        f"{end}_{name}": kind
        for end in ("source", "target")
        for name, kind in (("document", "string"), ("side", "string"), ("ids", "strings"))
    },
}


class Dataset:
    """It counts rows as they are read, so read each split once, in the order of `topics`."""

    def __init__(self, contents: Contents) -> None:
        self.contents, self._assessor = contents, Assessor(contents.project, contents.results)
        self.review = ReviewColumns(contents)
        by_split = topics_by_split(contents.project)
        # The held-out splits come first, so that they keep a text that they share with another.
        self.topics: dict[str, list[int]] = {split: by_split[split] for split in reversed(SPLITS)}
        if contents.options.splits != "topic":
            self.topics = {UNSPLIT: [pk for ids in by_split.values() for pk in ids]}
        # By split, the rows of each maker and of each type.
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)
        self.left_out = Counter[str]()
        self.incomplete = 0
        self.documents: set[int] = set()
        self._held_out_texts: dict[str, str] = {}

    def rows(self, split: str) -> Iterator[dict[str, Any]]:
        automatic = bool(self.contents.version) and split in (TRAIN, UNSPLIT)
        for each in joined(self.contents, self._assessor.groups(self.topics[split], automatic=automatic)):
            texts = [plain_form(passage.text or "") for passage in (*each.a, *each.b)]
            is_copy = each.group.made_by == IDENTICAL or _say_the_same(texts, len(each.a))
            if reason := self._why_not(each, split, texts, is_copy):
                self.left_out[reason] += 1
                continue
            if split in HELD_OUT:
                self._held_out_texts.update(dict.fromkeys(texts, split))
            self.counts[split].update((each.group.made_by, each.group.type))
            self.incomplete += not each.complete and each.group.made_by != AUTOMATIC
            self.documents.update(each.group.documents)
            yield _row(each, is_copy) | self.review.of_group(key_of(each.group), Halves(each.a, each.b))

    def _why_not(self, each: Joined, split: str, texts: list[str], is_copy: bool) -> str | None:
        reasons = {
            "withheld": not each.has_text,
            "copy": is_copy and self.contents.options.copies == "drop",
            "identical": split in HELD_OUT and each.group.made_by == IDENTICAL,
            "incomplete": split in HELD_OUT and not each.complete,
            "shared": any(self._held_out_texts.get(text, split) != split for text in texts),
        }
        return next((reason for reason, holds in reasons.items() if holds), None)


def _say_the_same(texts: list[str], in_source: int) -> bool:
    return " ".join(texts[:in_source]) == " ".join(texts[in_source:])


def _row(each: Joined, is_copy: bool) -> dict[str, Any]:
    group, halves = each.group, (each.a, each.b)
    values = [
        *map(joined_text, halves),
        *(group.type, group.made_by, group.probability, each.complete, is_copy, group.label),
        sorted({link.settled_by for link in group.links}),
        each.a[0].source.topic,
    ]
    for passages in halves:
        values += [passages[0].source.name, passages[0].source.side, [passage.name for passage in passages]]
    return dict(zip(COLUMNS, values, strict=True))
