"""Which words two passages share, which they don't, and the names and numbers among the latter."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from corpora.text.terms import Token, analyzer_for

Spans = list[list[int]]

_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[.,'’\u00a0\u2009\u202f]\d{3})+")
# Times, scores, fractions, dates and thousands. A range, 10-12, is two numbers.
_IN_PARTS = re.compile(
    r"(?<![\dA-Za-z])(?:\d+(?:[:：/⁄]\d+)+|\d{4}-\d\d-\d\d|\d{1,3}(?:['’\u00a0\u2009\u202f]\d{3})+(?!\d))"
)
_TIME = re.compile(r"0?(\d\d?)[:：.h](\d\d)")
_SENTENCE_END = re.compile(r"[.!?…:\n“„«\"]")
# These capitalise every noun, so a capital says nothing.
_CAPITAL_NOUNS = frozenset({"de", "lb"})


def highlights(language: str, one: str, other: str) -> list[dict[str, Spans]]:
    """For each text, spans in code points: `shared` and `own` content words, and `telling` ones."""
    first, second = (tokens_as_read(language, text) for text in (one, other))
    return [_against(language, one, first, second), _against(language, other, second, first)]


def spans_shared_with(text: str, other: str, language: str) -> Spans:
    """The content words of a text that the other has too."""
    return next(shared_with_each(text, [other], language))[0]


def shared_with_each(text: str, others: Iterable[str], language: str) -> Iterator[tuple[Spans, Spans]]:
    """For each of the others, where the text has the content words of both, and where the other has them."""
    analyzer = analyzer_for(language)
    own = [token for token in analyzer.tokens(text) if token.is_content]
    for other in others:
        theirs = [token for token in analyzer.tokens(other) if token.is_content]
        shared = {token.term for token in own} & {token.term for token in theirs}
        here, there = (_joined(token for token in each if token.term in shared) for each in (own, theirs))
        yield here, there


def marked_parts(text: str, other: str, language: str) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it is shared."""
    cuts = [0, *chain.from_iterable(spans_shared_with(text, other, language)), len(text)]
    return [(text[start:end], place % 2 == 1) for place, (start, end) in enumerate(pairwise(cuts))]


def tokens_as_read(language: str, text: str) -> list[Token]:
    """The analyzer cuts 16:00 in two, but to a reader it is one number."""
    tokens: list[Token] = []
    joints = {at for number in _IN_PARTS.finditer(text) for at in range(number.start() + 1, number.end())}
    for token in analyzer_for(language).tokens(text):
        if token.start in joints and tokens:
            before = tokens.pop()
            token = Token(
                before.start, token.end, before.term + text[before.end : token.start] + token.term, True
            )
        tokens.append(token)
    return [
        token._replace(term=_plain(token.term)) if token.term[:1].isdigit() else token for token in tokens
    ]


def _against(language: str, text: str, tokens: list[Token], others: list[Token]) -> dict[str, Spans]:
    content = {token.term for token in others if token.is_content}
    every = {token.term for token in others}
    names = _names(language, text, tokens)
    return {
        "shared": _joined(token for token in tokens if token.is_content and token.term in content),
        "own": _joined(token for token in tokens if token.is_content and token.term not in content),
        "telling": _joined(
            token
            for token in tokens
            if token.term not in every and (token in names or token.term[:1].isdigit())
        ),
    }


def _joined(tokens: Iterable[Token]) -> Spans:
    """Spans that touch or overlap, as bigrams do, become one."""
    spans: Spans = []
    for token in tokens:
        if spans and token.start <= spans[-1][1]:
            spans[-1][1] = token.end
        else:
            spans.append([token.start, token.end])
    return spans


def _plain(term: str) -> str:
    """One spelling for 1,200, 1.200, 1'200, 1200 and ١٢٠٠, for 2.5 and 2,5, and for 09:30 and 9.30."""
    term = "".join(str(unicodedata.decimal(each)) if each.isdecimal() else each for each in term)
    if time := _TIME.fullmatch(term):
        return f"{time[1]}.{time[2]}"
    return re.sub(r"\D", "", term) if _GROUPED.fullmatch(term) else term.replace(",", ".")


def _names(language: str, text: str, tokens: list[Token]) -> set[Token]:
    """Capitalised words, where the capital is not that of a sentence's start, a headline or any noun."""
    words = {token: text[token.start : token.end] for token in tokens}
    capitalised = {token for token, word in words.items() if len(word) > 1 and word[0].isupper()}
    is_headline = len(tokens) > 4 and len(capitalised) > 0.7 * len(tokens)
    if is_headline or language in _CAPITAL_NOUNS:
        return set() if text.isupper() else {token for token in capitalised if words[token].isupper()}
    names = set()
    for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
        opens = before is None or _SENTENCE_END.search(text, before.end, token.start)
        leads_a_name = token.is_content and after in capitalised and after and after.start == token.end + 1
        if token in capitalised and (not opens or leads_a_name or words[token].isupper()):
            names.add(token)
    return names
