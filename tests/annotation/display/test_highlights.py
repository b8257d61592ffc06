import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.display.highlights import highlights


def words(kind, one, other, language="en"):
    spans = highlights(language, one, other)
    return [
        [text[start:end] for start, end in each[kind]] for text, each in zip((one, other), spans, strict=True)
    ]


def test_content_words_are_either_shared_or_a_difference():
    one, other = "The ferries sank in a storm.", "A ferry sank at the harbour."
    assert words("shared", one, other) == [["ferries", "sank"], ["ferry", "sank"]]
    assert words("own", one, other) == [["storm"], ["harbour"]]


@pytest.mark.parametrize(
    ("language", "one", "other", "telling"),
    [
        (
            "en",
            "Floods hit Corvane, killing 12.",
            "Rain hit Ostrand, killing 14.",
            [["Corvane", "12"], ["Ostrand", "14"]],
        ),
        ("en", "Ida Marsh spoke in May. Boats sank.", "The mayor spoke.", [["Ida", "Marsh", "May"], []]),
        ("en", "It cost 1,200 or 2.5 each.", "It cost ١٢٠٠ or 2,5 each.", [[], []]),
        ("en", "It shut at 16:00.", "It shut at 16:30.", [["16:00"], ["16:30"]]),
        ("en", "It shut at 16:00.", "It shut for 16 days.", [["16:00"], ["16"]]),
        ("en", "It shut at 09:30 or 16h00.", "It shut at 9.30 or 16:00.", [[], []]),
        (
            "en",
            "It ended 3:1 on 2025-11-10.",
            "It ended 1:3 on 2025-10-11.",
            [["3:1", "2025-11-10"], ["1:3", "2025-10-11"]],
        ),
        (
            "en",
            "It took 1/2 of 1\u00a0200, or 10-12.",
            "It took 2/1 of 1'200, or 10-14.",
            [["1/2", "12"], ["2/1", "14"]],
        ),
        ("zh", "在16：00关闭。", "在16:30关闭。", [["16：00"], ["16:30"]]),
        ("en", "It rose 0.125 m.", "It rose 125 m.", [["0.125"], ["125"]]),
        ("en", "Storm Breaks Through Harbour Wall", "Rain fell.", [[], []]),
        ("de", "Die Fähre der DLRG sank um 9 Uhr.", "Das Boot sank.", [["DLRG", "9"], []]),
        ("zh", "有12人受伤。", "有15人受伤。", [["12"], ["15"]]),
    ],
)
def test_names_and_numbers_that_differ(language, one, other, telling):
    assert words("telling", one, other, language) == telling


@settings(max_examples=80)
@given(*[st.text("Aab 1:/,.٣²雨天😀\n", max_size=30)] * 2)
def test_spans_are_in_order_and_a_text_does_not_differ_from_itself(one, other):
    for text, kinds in zip((one, other), highlights("en", one, other), strict=True):
        for spans in kinds.values():
            edges = [edge for span in spans for edge in span]
            assert edges == sorted(set(edges))
            assert all(0 <= edge <= len(text) for edge in edges)
    assert words("own", one, one) == words("telling", one, one) == [[], []]


def test_neighbours_are_the_nearest_text_in_the_same_document(project, lead, ann):
    long = " ".join(f"word{n}" for n in range(200))
    lead.upload({"a.txt": f"{long}\n\nSecond.\n\nThird.\n\n{long}", "b.txt": "Alone."})
    third, alone = (project.segments.get(text=text).pk for text in ("Third.", "Alone."))
    found = ann.get("api-neighbours", segments=f"{third},{alone},99999").json()
    assert found.keys() == {str(third), str(alone)}
    assert found[str(alone)] == {"before": [], "after": []}
    (cut, second), (after,) = found[str(third)].values()
    assert second == "Second."
    assert cut.startswith("…word") and long.endswith(cut[1:])
    assert after.endswith("…") and long.startswith(after[:-1] + " ")
    assert 400 < len(after) <= 450
    assert ann.get("api-neighbours", segments="one").status_code == 400
