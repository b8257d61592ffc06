"""Full stops that sentencex takes for the end of a sentence, though the words around them say otherwise."""

import regex

from corpora.text.languages import stop_list_code
from corpora.text.stop_lists import common_words, is_stop_word

# In these an ordinal ends in a full stop, and the noun after it often has a capital.
_CAPITAL_AFTER_ORDINAL = frozenset({"de", "lb", "tr"})
_ORDINAL = regex.compile(r"(?:^|(\S*)\s)[(\"„»]?(?:\d{1,3}\.?[-–/])?\d{1,3}\.$")
# With stops inside, as o.a. and J.-P. have, or without a vowel, as kl. is. But "5 km." may end a sentence.
_ABBREVIATION = regex.compile(
    r"(?<![\w.@/'’])(?:\p{L}{1,2}(?:\.\p{L}{1,3})+|\p{Lu}\p{Ll}?\.-\p{Lu}\p{Ll}?"
    r"|(?<!\d )[bcdfghj-np-tv-xzśł]{2,4})\.$"
)
_BEFORE_A_NUMBER = regex.compile(r"(?<![\w.'’])(?:approx|aprox|env|ok|n|p[aá]gs?|fig|vol)\.$")
_WHOLE_WORD = regex.compile(r"\p{L}{7}\.$")
_SHORT_FORM = regex.compile(r"(?:\d|(?<!\w)\w|\.\w{1,3})\.$")
_MONSIEUR = regex.compile(r"(?<![\w.])MM?\.$")
# Not a name such as iPhone, nor an address, nor the "a)" of a list.
_LOWER_CASE = regex.compile(r"[(\[]?\p{Ll}[\p{Ll}\p{M}]*+(?![\p{Lu}@)]|\.\w{3})")
_FIRST_WORD = regex.compile(r"\p{L}+")
# What joins a quotation to its verb in Japanese and Korean.
_PARTICLE = regex.compile(
    r"と(?!ころ|ても|にかく|もかく|りあえず)|って|など|なんて|[のをが]|이?라[고며는]|하?[고며]\s"
)


def runs_on(before: str, after: str, first_character: str, language: str) -> bool:
    """Whether `after` belongs to the sentence that begins with this character and ends in `before`."""
    if after[0] in ",;" or not any(map(str.isalnum, after)):
        return True
    if after[0].isdigit() and _BEFORE_A_NUMBER.search(before[-8:]):
        return True
    if before[-1] == "." and after[0] == "-" and after[1:2].isupper() and before[-2:-1].isupper():
        return True
    if before[-1] in "」』）\"”’'" and _PARTICLE.match(after):
        return True
    if _LOWER_CASE.match(after) and not _WHOLE_WORD.search(before[-8:]):
        # Some corpora are in lower case throughout.
        return not first_character.islower() or bool(_SHORT_FORM.search(before[-6:]))
    if before[-2:-1].isdigit():
        return language in _CAPITAL_AFTER_ORDINAL and _is_ordinal(before, _first_word(after), language)
    if _ABBREVIATION.search(before[-12:]):
        return _first_word(after) not in common_words(stop_list_code(language))
    return language == "fr" and bool(_MONSIEUR.search(before[-4:]))


def _is_ordinal(before: str, following: str, language: str) -> bool:
    """As in "im 19. Jahrhundert" and "am 3. Tag", but not "Er wurde 19. Dann" or "Seite 12. Danach"."""
    if not (number := _ORDINAL.search(before)) or not following or is_stop_word(following, language):
        return False
    follows_article = not number[1] or is_stop_word(number[1].lower(), language)
    return follows_article or following not in common_words(language)


def _first_word(text: str) -> str:
    return match[0].lower() if (match := _FIRST_WORD.match(text)) else ""
