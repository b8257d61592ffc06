"""Quotation marks, where they would mislead the sentence splitter."""

import re

_STRAIGHT = re.compile('"')
_BEFORE_OPENING = "([{—–"
_MARKS = "\"'“”„‘’‚«»‹›"
_CLOSING = re.compile(rf"[{_MARKS})\]）」』]{{1,4}}(?=\s|$)|[）」』]{{1,4}}")
_OPENING = re.compile(rf"(?<=\s)[{_MARKS}]{{1,4}}$")


def without_stray_quotes(paragraph: str) -> str:
    """Of the same length, with a space for each " that has no partner (an inch mark) or is in a quotation.

    The splitter pairs these marks in turn and cuts nothing between them, so one too many turns the rest of
    the paragraph inside out.
    """
    if '"' not in paragraph:
        return paragraph
    characters = list(paragraph.replace('"', " "))
    for opening, closing in _outer_pairs(paragraph):
        characters[opening] = characters[closing] = '"'
    return "".join(characters)


def _outer_pairs(paragraph: str) -> list[tuple[int, int]]:
    pairs: list[tuple[int, int]] = []
    opened: list[int] = []
    for match in _STRAIGHT.finditer(paragraph):
        at = match.start()
        left, right = paragraph[max(at - 1, 0) : at] or " ", paragraph[at + 1 : at + 2] or " "
        follows_gap = left.isspace() or left in _BEFORE_OPENING
        if opened and not (follows_gap and right.isalnum()):
            while pairs and pairs[-1][0] > opened[-1]:
                pairs.pop()
            pairs.append((opened.pop(), at))
        elif follows_gap or not (left.isdigit() or right.isspace()):
            opened.append(at)
    return pairs


def past_closing_marks(paragraph: str, cut: int) -> int:
    """The cut, moved so that closing marks end their sentence and opening ones begin theirs."""
    start = max(cut - 8, 0)
    end = start + len(paragraph[start:cut].rstrip())
    if closing := _CLOSING.match(paragraph, end):
        return max(cut, closing.end()) if paragraph[closing.end() : cut].isspace() else closing.end()
    if paragraph[end : end + 1].strip() and (opening := _OPENING.search(paragraph, start, end)):
        return opening.start()
    return cut
