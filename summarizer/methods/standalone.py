"""How well a sentence reads with nothing around it."""

import re

import regex

from summarizer.methods.sentences import Sentence
from summarizer.methods.word_count import count_words

MIN_WORDS = 5
# What a sentence's worth is multiplied by for each flaw.
SEVERE = 0.3
MILD = 0.6

_FINISHED = regex.compile(
    r"""(?<!\.\.|\. \. )\p{Sentence_Terminal}[\p{Quotation_Mark}\p{Close_Punctuation}\s]*$"""
)
_QUOTATION_MARK = regex.compile(r"""["“”„«»「」『』]|``|''""")
# A single mark inside a word is an apostrophe.
_UNCLOSED_SINGLE_QUOTATION = regex.compile(r"[‘'](?!.*[’'](?!\w))", regex.DOTALL)
_OPENS_WITH_QUOTATION = regex.compile(r"[\p{Quotation_Mark}`]")
_QUESTION = regex.compile(r"[?？؟]\W{0,4}$")
_BAD_START = regex.compile(r"\p{Lowercase_Letter}+\b|[,;:.…\p{Close_Punctuation}]")
# Matched in lower case.
_PAGE_FURNITURE = re.compile(
    r"https?://|www\.|\.[a-z]{2,3}/\w|©|\||getty images|\(ap photo|file photo|click here|all rights reserved"
    r"|photo(?:graph)?s?(?::| by\b| courtesy\b)|image(?::| courtesy\b| credit\b| caption\b)|caption:"
    r"|toggle caption|hide caption|/ ?(?:ap|afp|reuters|epa)\b|\((?:left|right|l|r)\)"
)

# A summary speaks for all its documents, so one writer's "I" is out of place in it.
_FIRST_PERSON = {
    "de": "ich mich mir mein meine wir uns unser unsere",
    "en": "i me my we our",
    "es": "yo me mi mis nosotros nuestro nuestra",
    "fr": "je j me moi mon ma mes nous notre",
    "pt": "eu me meu minha nós nosso nossa",
}
# Openings that point back at a sentence which the summary may not have.
_POINTS_BACK = {
    "de": "er sie aber und doch außerdem deshalb dabei",
    "en": "he she his her they their that those but and so or now then both however also instead still yet",
    "es": "él ella ellos pero y además eso",
    "fr": "elle ils elles mais et cependant cela",
    "pt": "ele ela eles elas mas e porém isso",
}


def is_whole(text: str) -> bool:
    """False for a headline, a caption, a broken-off sentence or a part of a longer quotation."""
    closed = len(_QUOTATION_MARK.findall(text)) % 2 == 0 and text.count("(") == text.count(")")
    closed &= not _UNCLOSED_SINGLE_QUOTATION.match(text)
    return closed and bool(_FINISHED.search(text[-20:])) and not _PAGE_FURNITURE.search(text.lower())


def readability(sentence: Sentence, language: str) -> float:
    """From 1, for a sentence with no flaw, down towards 0."""
    text, words = sentence.text, sentence.wording
    severe = [count_words(text) < MIN_WORDS, bool(_QUESTION.search(text)), text.isupper()]
    mild = [
        bool(_BAD_START.match(text)),
        bool(_OPENS_WITH_QUOTATION.match(text)),
        words[0] in _POINTS_BACK.get(language, "").split(),
        not set(words).isdisjoint(_FIRST_PERSON.get(language, "").split()),
    ]
    return SEVERE ** sum(severe) * MILD ** sum(mild)
