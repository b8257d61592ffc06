import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.any_case import any_case
from corpora.restricting import documents_matching
from tests.support.corpus import upload_segments

SOURCES = {
    "Известия": ["известия", "ИЗВЕСТИЯ", "звест"],
    "Österreich": ["österreich", "ÖSTERREICH"],
    unicodedata.normalize("NFD", "Évora"): ["évora", "ÉVORA"],
    "Große Straße": ["GROSSE STRASSE", "große"],
    "Ειδήσεις": ["ΕΙΔΗΣΕΙΣ", "ειδήσεις"],
    "İzmir Işık": ["izmir ışık", "İZMİR IŞIK"],
    "100% (a_b) [c]\\": ["0% (A_B) [", "\\", "%", "_"],
}


def test_a_filter_finds_each_case_and_nothing_else(project, lead):
    for number, source in enumerate(SOURCES):
        upload_segments(lead, {("t", "", f"d{number}"): [f"Text {number}."]}, source=source)
    for source, queries in SOURCES.items():
        for query in queries:
            assert [each.source for each in documents_matching(project, query)] == [source], query
    for query in (".*", "osterreich", "ω" * 1000, "ω" * 5000):
        assert not documents_matching(project, query).exists()


def test_documents_are_found_by_their_topic_in_any_case(lead):
    upload_segments(lead, {("Überflutung", "", "first"): ["One."], ("Überflutung 2", "", "other"): ["Two."]})
    page = lead.client.get(lead.url("documents"), {"q": "überflutung"}).text
    assert (">first<" in page, ">other<" in page) == (True, False)


@pytest.mark.parametrize("change", [str, str.lower, str.upper, str.swapcase])
@settings(max_examples=50)
@given(text=st.text("aAsSяЯöÖσΣςάiIǆǅ.([\\ 1雨"))
def test_the_pattern_matches_what_python_makes_of_the_text(change, text):
    assert re.fullmatch(any_case(text), change(text))
