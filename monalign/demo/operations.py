"""The model-labelled edits of a group, as an answer to the simplification scheme's operations."""

import re

from annotation.models import ReviewedGroup
from annotation.review.edits import Edit, Span, Text
from annotation.review.texts import texts_of
from monalign.demo.labels import Labels, Words


def operations_in(group: ReviewedGroup, labels: Labels) -> list[Edit]:
    """A full stop within the rewrite is a split, and one within the original is a merge."""
    source, target = texts_of(group)
    sentences = {*group.a, *group.b}
    worded = [
        Edit(label=label, a=_span(old, group.a, source), b=_span(new, group.b, target))
        for label, old, new in labels.edits
        if all(words.sentence in sentences for words in (old, new) if words)
    ]
    splits = [Edit(label="split", a=None, b=target.words[place]) for place in target.stops]
    merges = [Edit(label="merge", a=source.words[place], b=None) for place in source.stops]
    return worded + splits + merges


def _span(words: Words | None, sentences: list[int], text: Text) -> Span | None:
    if words is None:
        return None
    start = text.starts[sentences.index(words.sentence)]
    found = re.compile(rf"\b{re.escape(words.text)}\b").search(text.text, start)
    assert found, words
    return list(found.span())
