import random

from aligner.groups import connected_parts
from aligner.missing_links import Judged, likely_links

WORDS = [
    "ferry",
    "harbour",
    "mayor",
    "copper",
    "roof",
    "night",
    "boats",
    "river",
    "bridge",
    "school",
    "winter",
    "港口",
    "?",
    "12",
]


def invented(seed):
    draw = random.Random(seed)
    a, b = (
        [" ".join(draw.choices(WORDS, k=draw.randint(1, 8))) for _ in range(draw.randint(1, 7))] for _ in "ab"
    )
    pairs = [(one, other) for one in range(len(a)) for other in range(len(b))]
    judged = draw.sample(pairs, draw.randint(0, min(len(pairs), 6)))
    return Judged(a, b, judged[::2], judged[1::2])


def test_each_link_is_unjudged_and_adds_a_segment_whatever_it_is_batched_with():
    cases = [invented(seed) for seed in range(60)]
    together = list(likely_links(cases))
    assert together == [next(likely_links([case])) for case in cases]
    assert sum(map(len, together)) > 20
    for case, links in zip(cases, together, strict=True):
        for a, b in links:
            assert (a, b) not in {*case.aligned, *case.rejected}
            assert 0 <= a < len(case.texts_a)
            assert 0 <= b < len(case.texts_b)
            assert any((a in group.a) != (b in group.b) for group in connected_parts(case.aligned))


def test_a_sentence_far_away_is_found_by_the_words_left_over():
    rewrite = [
        "Boats sank at night.",
        *(f"Line number {n} is about cake." for n in range(8)),
        "The pier burnt down.",
    ]
    case = Judged(["Boats sank at night and the pier burnt down.", "Cake is sweet."], rewrite, [(0, 0)])
    assert (0, 9) in next(likely_links([case]))


def test_texts_without_words_and_no_documents():
    assert len(list(likely_links([Judged(["…", "—"], ["!", "?"], [(0, 0)])]))) == 1
    assert list(likely_links([])) == []
