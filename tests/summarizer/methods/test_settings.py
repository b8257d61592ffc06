import pytest

from common.errors import InputError
from summarizer.methods import Settings
from summarizer.methods.budget import Budget
from summarizer.methods.word_count import count_words


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"method": "best"}, "Unknown method 'best'"),
        ({"unit": ["words"]}, "Unknown unit"),
        ({"language": "english"}, "Unknown language"),
        ({"length": 0}, "whole number of words"),
        ({"length": 2.5}, "whole number of words"),
        ({"length": "100"}, "whole number of words"),
        ({"length": True}, "whole number of words"),
        ({"length": float("inf"), "unit": "characters"}, "whole number of characters"),
        ({"length": 10, "unit": "share"}, "0.1 is a tenth"),
        ({"length": 0, "unit": "share"}, "above 0"),
        ({"alpha": 0.4}, "Alpha must be a number from 0.5 to 1"),
        ({"lambda": float("nan")}, "Lambda must"),
        ({"link_threshold": -0.1}, "link threshold must"),
        ({"words": 50}, "Unknown summary setting 'words'"),
    ],
)
def test_a_bad_setting_is_named(data, cause):
    with pytest.raises(InputError, match=cause):
        Settings.from_json(data)


def test_settings_go_to_json_and_back():
    settings = Settings(method="igr-mmr", language="PT-br", length=0.2, unit="share", lambda_=0.0)
    assert (settings.to_json()["lambda"], settings.to_json()["language"]) == (0, "pt")
    assert Settings.from_json(settings.to_json()) == settings


@pytest.mark.parametrize(
    ("text", "words"), [("A well-known\nfact.", 3), ("今天下雨。", 2), ("GM 破产了 today", 4)]
)
def test_words_are_counted(text, words):
    assert count_words(text) == words


def test_a_share_is_not_shortened_by_rounding():
    assert Budget.of(["word " * 100], Settings(unit="share", length=0.29)).limit == 29
