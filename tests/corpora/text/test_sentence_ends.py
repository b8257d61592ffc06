import random

import pytest

from corpora.text.languages import language_notice
from corpora.text.segmenting import sentence_spans

GERMAN = [
    "Im 19. Jahrhundert wuchs der Hafen.",
    "Das Werk feiert den 100. Geburtstag.",
    "Zwischen dem 13. und 16. Jahrhundert stand es leer.",
    "Am 3. Tag gewann der 1. FC Nordau.",
    "Ihr Sohn wurde 19.",
    "Das geschah 1999.",
    'Es ist ein 12" Rohr.',
    "»Komm her!« rief sie.",
]
# Sentences, parted by |.
CASES = [
    ("de", "Er las Seite 12.|Danach schlief er.|Es stand 2:1.|Meier traf."),
    ("fr", "Selon J.-P. Sartre, tout va.|Il vécut en 50 av. J.-C.|Il mourut."),
    ("en", "It was approx. 5 km.|We went home.|5 people stayed."),
    ("it", "Vedi pag. 7 del libro.|Fine."),
    ("tr", "Dedem 2. Dünya Savaşı'nı gördü.|Sonra döndü."),
    ("nb", "Vi feirer 17. mai hvert år.|Toget går kl. 12 fra torget."),
    ("hu", "A 19. században nőtt a város.|Ma kicsi."),
    ("nl", "Ze bezocht o.a. de haven.|Ze zag o.a. Delft.|Toen ging ze."),
    ("pl", "Most powstał w 1999 r. w Toruniu.|Runął w 2020 r.|Potem m.in. Anna go naprawiła."),
    ("en", "Roe et al. [2011] measured it.|Poe et al. [3], too, saw it.|It rose. [12]|It fell."),
    ("en", 'The 12" pipe broke.|It leaked.|"We left. It was late," he said.|A 3" one held.'),
    ("en", 'It was cold.|"It began.|It ended.|"So it did," she said.|Fine.'),
    ("en", '"I saw "Tides" twice. It is long," she said.|He left.'),
    ("en", "It left at 4 a.m. Monday.|It came at 9 p.m.|His train was late.|We ran 5 km.|Police came."),
    ("en", "Sales fell.|iPhones did not.|Nobody complained.|then it rained."),
    ("en", "the river rose.|nobody was hurt."),
    ("ja", "市長は「橋は安全です。」と述べた。|「はい。」|ところが雨が降った。"),
    ("ko", '그는 "비가 온다."라고 말했다.|우리는 갔다.'),
    ("km", "ថ្ងៃនេះភ្លៀង។|មានត្រី សាច់ ។ល។ នៅផ្សារ។|យើងនៅផ្ទះ៕"),
    ("bo", "དེ་རིང་ཆར་པ་འབབ། །|ང་ཚོ་ནང་ལ་བསྡད།|ཁོ་སོང་།"),
]


def sentences(text, language):
    return [text[start:end] for start, end in sentence_spans(text, language)]


@pytest.mark.parametrize(("language", "parted"), CASES)
def test_sentences_that_are_joined_come_apart_again(language, parted):
    assert sentences(parted.replace("|", "" if language == "ja" else " "), language) == parted.split("|")


@pytest.mark.parametrize("seed", range(20))
def test_german_sentences_come_apart_in_any_order(seed):
    shuffled = random.Random(seed).sample(GERMAN, len(GERMAN))
    assert sentences(" ".join(shuffled), "de") == shuffled


@pytest.mark.parametrize("language", ["th", "lo"])
def test_a_script_without_a_full_stop_gets_a_notice_where_sentences_are_wanted(language):
    assert "not split" in language_notice(language, "sentence")
    assert "not split" not in (language_notice(language, "paragraph") or "")
