"""A dataset folder for training a model that rewrites: a row for each group."""

from collections.abc import Iterable, Iterator
from itertools import chain

from django.utils.translation import gettext as _

from annotation.exports.contents import Contents
from annotation.exports.seq2seq.card import card
from annotation.exports.seq2seq.licences import Credit, credits_of
from annotation.exports.seq2seq.rows import Dataset
from common.errors import Refused
from common.lines import json_line, tsv_lines


def check(contents: Contents) -> list[str]:
    """Names the splits that will be missing."""
    dataset = Dataset(contents)
    empty = [split for split in dataset.topics if next(dataset.rows(split), None) is None]
    if len(empty) < len(dataset.topics):
        return [_why_empty(dataset, split) for split in empty]
    if dataset.left_out.keys() & {"identical", "incomplete"}:
        message = _(
            "Every group is in a topic for validation or test, and none is both verified and complete. "
            "Queue the likely missing links under Results › Groups, or export with splits=none."
        )
        raise Refused(message, "no_groups")
    raise Refused(
        _("There is no group whose text may go out in these splits, so nothing to train on."), "no_groups"
    )


def _why_empty(dataset: Dataset, split: str) -> str:
    """In English, as it goes into a header."""
    if not dataset.topics[split]:
        return f"There is no {split} split, as no topic falls into it."
    return f"There is no {split} split, as its topics have no group that qualifies."


def files(contents: Contents) -> Iterator[tuple[str, Iterable[str]]]:
    dataset = Dataset(contents)
    for split in dataset.topics:
        rows = dataset.rows(split)
        # `datasets` refuses an empty split.
        if first := next(rows, None):
            yield f"data/{split}.jsonl", map(json_line, chain([first], rows))
    credited = credits_of(contents.project, dataset.documents)
    yield "documents.tsv", tsv_lines([Credit._fields, *credited])
    yield "README.md", [card(dataset, credited)]
