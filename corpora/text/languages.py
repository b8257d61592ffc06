"""The ISO 639-1 languages, and which of them have a stemmer and a stop list."""

from functools import cache
from importlib import resources

import snowballstemmer
import stopwordsiso

from common.errors import InputError

# Both written forms of Norwegian use the one stemmer and stop list.
_SHARED_RESOURCES = {"nb": "no", "nn": "no"}
_WRITTEN_WITHOUT_SPACES = frozenset({"zh", "ja", "th", "lo", "km", "my", "bo", "dz"})
_NO_SENTENCE_MARK = frozenset({"th", "lo"})
_RIGHT_TO_LEFT = frozenset({"ar", "dv", "fa", "he", "ks", "ps", "sd", "ug", "ur", "yi"})


@cache
def language_names() -> dict[str, str]:
    """English names by code, in the order of the names."""
    lines = resources.files(__package__).joinpath("languages.tsv").read_text("utf-8").splitlines()[1:]
    return dict(sorted(((line[:2], line[3:]) for line in lines), key=lambda entry: entry[1]))


def stop_list_code(language: str) -> str:
    return _SHARED_RESOURCES.get(language, language)


def _stemmers() -> dict[str, str]:
    algorithms, names = set(snowballstemmer.algorithms()), language_names()
    named = {code: names[stop_list_code(code)].lower() for code in names} | {"st": "sesotho"}
    return {code: name for code, name in named.items() if name in algorithms}


STEMMERS = _stemmers()


def check_language(code: str) -> str:
    """The two-letter code, from any letter case and with or without a region (`pt-BR`)."""
    language = code.strip().lower().replace("_", "-").partition("-")[0]
    if language not in language_names():
        raise InputError(
            f"Unknown language code {code!r}: use a two-letter ISO 639-1 code, such as en or pt."
        )
    return language


def text_direction(language: str) -> str:
    return "rtl" if language in _RIGHT_TO_LEFT else "ltr"


def language_notice(language: str, unit: str = "paragraph") -> str | None:
    """What cutting and scoring have to do without in this language, if anything."""
    return " ".join(filter(None, [_about_terms(language), _about_sentences(language, unit)])) or None


def _about_sentences(language: str, unit: str) -> str | None:
    if unit != "sentence" or language not in _NO_SENTENCE_MARK:
        return None
    return (
        f"{language_names()[language]} has no mark for the end of a sentence, so its paragraphs are not "
        "split. To work with sentences, put each on a line of its own."
    )


def _about_terms(language: str) -> str | None:
    lacks = {}
    if language not in STEMMERS and language not in _WRITTEN_WITHOUT_SPACES:
        lacks["stemmer"] = "words match only in the same form"
    if not stopwordsiso.has_lang(stop_list_code(language)):
        lacks["stop list"] = "common words count as content words"
    if not lacks:
        return None
    return f"{language_names()[language]} has no {' and no '.join(lacks)}, so {' and '.join(lacks.values())}."
