import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.errors import InputError
from corpora.models import Segment
from corpora.search import Query, search_documents, search_segments
from corpora.text.terms import analyzer_for
from corpora.text.word_index import Indexer


@pytest.mark.parametrize(
    ("language", "query", "text", "found"),
    [
        ("en", "FLOODING rivers", "The river (Arle) flooded.", True),
        ("en", "river zebra", "The river flooded.", False),
        ("en", "art", "A party started.", False),
        ("en", "dying", "He died.", True),
        ("en", "problem", "Two problems.", True),
        ("en", "GM loan", "Ford's loan.", False),
        ("en", "GM loan", "GM's loans.", True),
        ("en", '"stone bridge"', "Stone\nbridges fell.", True),
        ("en", "“stone bridge”", "A bridge of stone.", False),
        ("en", "100%_", "It rose by 1000.", False),
        ("de", "Haus", "Die HÄUSER brannten.", True),
        ("fr", "caf\u00e9", "Un cafe\u0301.", True),
        ("ru", "река", "Берег РЕКИ.", True),
        ("zh", "雨", "今天下雨。", True),
        ("zh", "比赛取消", "比赛没有取消，赛取不是词。", False),
        ("ja", "ｶﾒﾗ NHK", "NHKのカメラが映した。", True),
    ],
)
def test_what_matches(language, query, text, found):
    assert Query(query, language).found_in(Indexer(language).index([text])).tolist() == [found]


_WORDS = st.sampled_from(
    ["flood", "Floods", "flooded,", "(river)", "rivers-edge", "bridge", "1,200", "barley."]
)


@settings(max_examples=60)
@given(st.lists(_WORDS, min_size=1, max_size=3), st.lists(st.lists(_WORDS, max_size=5), max_size=6))
def test_a_query_used_on_many_texts_agrees_with_analysing_each(words, texts):
    terms, query = analyzer_for("en").terms, Query(" ".join(words), "en")
    texts, wanted = list(map(" ".join, texts)), terms(" ".join(words))
    index, phrase = Indexer("en").index(texts), Query(f'"{" ".join(words)}"', "en")
    assert query.found_in(index).tolist() == [set(wanted) <= set(terms(text)) for text in texts]
    in_a_row = f" {' '.join(wanted)} "
    assert phrase.found_in(index).tolist() == [in_a_row in f" {' '.join(terms(text))} " for text in texts]


@pytest.mark.parametrize("stems", [254, 255, 256, 65_535, 65_536])
def test_an_index_tells_any_number_of_stems_apart(stems):
    index = Indexer("en").index([" ".join(map(str, range(stems - 1))), str(stems - 1)])
    found = [index.with_stems([str(number)]).tolist() for number in (0, stems - 2, stems - 1, stems)]
    assert found == [[True, False], [True, False], [False, True], [False, False]]


def test_no_match_reaches_from_one_text_into_the_next():
    index = Indexer("en").index(["今天 stone", "bridge 下雨", "", "今天下雨 stone bridge"])
    for query in ('"stone bridge"', "天下"):
        assert Query(query, "en").found_in(index).tolist() == [False, False, False, True]


@pytest.mark.parametrize(("query", "cause"), [(" ?! ", "at least one word"), ("a" * 501, "up to 500")])
def test_an_unusable_query_names_the_cause(query, cause):
    with pytest.raises(InputError, match=cause):
        Query(query, "en")


def test_a_document_may_spread_the_words_over_its_segments(project, lead):
    lead.upload(
        {"a.txt": "The river rose.\n\nA bridge fell.", "b.txt": "Rivers have bridges.", "c.txt": "Dry."}
    )
    a, b, _ = project.documents.order_by("name")
    assert list(search_documents(project, "river bridge")) == [a.pk, b.pk]
    assert list(search_segments(project, "river bridge")) == [b.segments.get().pk]
    Segment.objects.filter(document=b).update(retired=True)
    assert list(search_segments(project, "bridge")) == [a.segments.get(start__gt=0).pk]


def test_a_search_follows_documents_that_come_and_go(project, lead):
    def found():
        documents, segments = (
            list(search(project, "river")) for search in (search_documents, search_segments)
        )
        assert list(project.segments.filter(pk__in=segments).values_list("document", flat=True)) == documents
        return list(project.documents.filter(pk__in=documents).values_list("name", flat=True))

    lead.upload({"a.txt": "The river rose.", "b.txt": "Dry."})
    assert found() == ["a"]
    project.documents.filter(name="a").delete()
    lead.upload({"c.txt": "A river fell."})
    assert found() == ["c"]
