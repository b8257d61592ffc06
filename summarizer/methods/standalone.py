"""How well a sentence reads with nothing around it."""

import re

import regex

from corpora.text.terms import fold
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
_BAD_START = regex.compile(r"\p{Lowercase_Letter}+\b|[,;:.…*\p{Dash_Punctuation}\p{Close_Punctuation}]")
# Matched in lower case.
_PICTURE = re.compile(
    r"getty images|^getty$|\(ap photo|file photo|(?:ph|f)oto(?:graph)?s?(?::| by\b| courtesy\b)"
    r"|caption:|(?:toggle|hide) caption"
    r"|image(?::| courtesy\b| credit\b| caption\b)|/ ?(?:ap|afp|reuters|epa)\b|\((?:left|right|l|r)\)"
)
_PAGE_FURNITURE = re.compile(
    rf"https?://|www\.|\.[a-z]{{2,3}}/\w|©|\||click here|all rights reserved|{_PICTURE.pattern}"
)

# A summary speaks for all its documents, so one writer's "I" is out of place in it.
_FIRST_PERSON = {
    "de": "ich mich mir mein meine wir uns unser unsere",
    "en": "i me my we our",
    "es": "yo me mi mis nosotros nuestro nuestra",
    "fr": "je j me moi mon ma mes nous notre",
    "pt": "eu me meu minha nós nosso nossa",
}
# Words that point back at a sentence which the summary may not have: at the opening, and soon after it.
_POINTS_BACK = {
    "de": "er sie aber und doch außerdem deshalb dabei damit dies diese dieser dieses dort dann zudem auch",
    "en": "he she his her they their its it this these that those but and so or now then both however also "
    "instead still yet another other others such nor neither meanwhile later there here which",
    "es": "él ella ellos pero y además eso esto ese esa este esta su sus también entonces",
    "fr": "elle ils elles mais et cependant cela ce cette ces son sa ses leur puis aussi",
    "pt": "ele ela eles elas mas e porém isso isto esse essa este esta seu sua também além já",
}
# In reviews and the like, these stand for the thing that all the documents are about.
_OF_THE_SUBJECT = {
    "de": "dies diese dieser dieses",
    "en": "it its this these they their",
    "es": "esto este esta",
    "fr": "ce cette ces",
    "pt": "isto este esta",
}
_PRONOUNS = {
    "de": "er ihn ihm",
    "en": "he she him they them",
    "es": "él ella ellos ellas",
    "fr": "elle ils elles",
    "pt": "ele ela eles elas dele dela",
}
_OPENING_WORDS = 8
_ENGLISH_ALONE = re.compile(
    r"this (?:week|month|year|morning|afternoon|evening|spring|summer|fall|autumn|winter|\w+day)"
    r"|there(?:'s|’s| (?:is|are|was|were|has|have|will))|it(?:'s|’s| is| was) (?:\w+ ){1,3}(?:to|that)\b",
    re.IGNORECASE,
)
_ENGLISH_BACK = re.compile(
    r"^A (?:second|third|similar|separate) "
    r"|\b(?:of|for|to|with|about|from|after|like) (?:that|this)(?:,| (?:is|was|came|comes)\b)"
)
_ENGLISH_CAPTION = re.compile(
    r", (?:left|right|center|centre|pictured),|\b(?:still image|file picture|handout)\b"
)
_ENDS_WITH_A_DATE = re.compile(r"\b(?:\w+\.? \d\d?,|\d\d?\.? (?:de )?\w+(?: de)?) (?:19|20)\d\d\.$")
# What stands above a dateline and ends with a date is about a picture.
_DATELINE = regex.compile(r"\p{Lu}{3}[^.]{0,40}?(?:\(\w+\)| \p{Dash_Punctuation})")
_CREDIT = regex.compile(r"\(.*\)\.?|[^,]*\p{L} ?/ ?\p{Lu}[^,]*[^.]")
_CREDIT_WORDS = 12


def is_whole(text: str) -> bool:
    """False for a headline, a caption, a broken-off sentence or a part of a longer quotation."""
    closed = len(_QUOTATION_MARK.findall(text)) % 2 == 0 and text.count("(") == text.count(")")
    closed &= not _UNCLOSED_SINGLE_QUOTATION.match(text)
    return closed and bool(_FINISHED.search(text[-20:])) and not _PAGE_FURNITURE.search(text.lower())


def is_credit(sentence: Sentence) -> bool:
    """As "(Ada Example/Marbeck Gazette)" or "Photo: Marbeck Gazette": a few names, and no sentence."""
    words = [sentence.written(token) for token in sentence.tokens]
    if len(words) > _CREDIT_WORDS or 2 * sum(word[0].islower() for word in words) > len(words):
        return False
    return (
        bool(_CREDIT.fullmatch(sentence.text) or _PICTURE.search(sentence.text.lower()))
        and not words[0].isdecimal()
    )


def is_caption(sentence: Sentence, following: Sentence) -> bool:
    if is_credit(following) or _ENGLISH_CAPTION.search(sentence.text):
        return True
    return bool(_ENDS_WITH_A_DATE.search(sentence.text[-40:]) and _DATELINE.match(following.text))


def points_back(sentence: Sentence, language: str) -> bool:
    """Whether it needs the sentence before it."""
    text, tokens = sentence.text, sentence.tokens[:_OPENING_WORDS]
    words, openers = (
        [fold(sentence.written(token)) for token in tokens],
        _POINTS_BACK.get(language, "").split(),
    )
    if words[0] in openers and not sentence.written(tokens[0])[1:2].isupper():
        return not (language == "en" and _ENGLISH_ALONE.match(text, tokens[0].start))
    if language == "en" and _ENGLISH_BACK.search(text, 0, tokens[-1].end):
        return True
    # A pronoun may stand for a name earlier in its own sentence.
    names = [place for place, token in enumerate(tokens) if token.is_content and text[token.start].isupper()]
    return not set(words[: min(names, default=len(words))]).isdisjoint(_PRONOUNS.get(language, "").split())


def opens_with_the_subject(sentence: Sentence, language: str) -> bool:
    return fold(sentence.written(sentence.tokens[0])) in _OF_THE_SUBJECT.get(language, "").split()


def is_personal(sentence: Sentence, language: str) -> bool:
    return not set(sentence.wording).isdisjoint(_FIRST_PERSON.get(language, "").split())


def readability(sentence: Sentence, language: str) -> float:
    """From 1, for a sentence with no flaw, down towards 0."""
    text = sentence.text
    severe = [count_words(text) < MIN_WORDS, bool(_QUESTION.search(text)), text.isupper()]
    mild = [
        bool(_BAD_START.match(text)),
        bool(_OPENS_WITH_QUOTATION.match(text)),
        is_personal(sentence, language),
    ]
    return SEVERE ** sum(severe) * MILD ** sum(mild)
