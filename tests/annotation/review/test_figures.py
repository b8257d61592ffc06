"""Each figure is reached by a second route: a published table, or its formula written out."""

import json
from collections import Counter
from itertools import permutations
from random import Random

import pytest

from annotation.reports.agreement.coefficients import interval_alpha, ordinal_alpha
from annotation.review.figures.measuring import review_figures
from annotation.review.schemes.questions import read_questions
from annotation.review.tallies import Given, agreed_values, facts_of, write_tally
from monalign.cli import main
from tests.support.reviewing import QUESTIONS, USUAL

# Four observers and twelve units, from Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability".
OBSERVERS = {"A": "123321412...", "B": "1233224125.3", "C": ".3332342251.", "D": "12332441251."}
UNITS = [tuple(int(each) for each in unit if each != ".") for unit in zip(*OBSERVERS.values(), strict=True)]


def literal_alpha(units, distance):
    units = [each for each in units if len(each) > 1]
    values = [value for unit in units for value in unit]
    within = sum(distance(*two) / (len(unit) - 1) for unit in units for two in permutations(unit, 2))
    return 1 - (len(values) - 1) * within / sum(distance(*two) for two in permutations(values, 2))


def test_the_published_example():
    assert (round(ordinal_alpha(Counter(UNITS)), 3), round(interval_alpha(Counter(UNITS)), 3)) == (
        0.815,
        0.849,
    )


@pytest.mark.parametrize("seed", range(10))
def test_the_alphas_equal_their_formulas(seed):
    random = Random(seed)
    units = [tuple(random.choices([-2, 0, 1, 2.5, 9], k=random.randint(1, 4))) for _ in range(25)]
    uses = Counter(value for unit in units if len(unit) > 1 for value in unit)

    def by_ranks(*two):
        return (
            sum(n for value, n in uses.items() if min(two) <= value <= max(two))
            - (uses[two[0]] + uses[two[1]]) / 2
        ) ** 2

    assert interval_alpha(Counter(units)) == pytest.approx(literal_alpha(units, lambda a, b: (a - b) ** 2))
    assert ordinal_alpha(Counter(units)) == pytest.approx(literal_alpha(units, by_ranks))


def agreement(tmp_path, capsys, table, *options):
    (tmp_path / "ratings.csv").write_text(table)
    status = main(["agreement", str(tmp_path / "ratings.csv"), *options])
    return status, *capsys.readouterr()


@pytest.mark.parametrize(("level", "alpha"), [("nominal", 0.743), ("ordinal", 0.815), ("interval", 0.849)])
def test_the_command_takes_a_level_for_long_and_wide_tables(tmp_path, capsys, level, alpha):
    wide = [
        f"u{n}," + ",".join(unit).replace(".", "")
        for n, unit in enumerate(zip(*OBSERVERS.values(), strict=True))
    ]
    long = [
        f"u{n};{who};{each},0" for who, row in OBSERVERS.items() for n, each in enumerate(row) if each != "."
    ]
    column = "label" if level == "nominal" else "Rating"
    for lines in (["item,Ida,Bo,Cy,Di", *wide], [f"item;annotator;{column}", *long]):
        _status, out, _err = agreement(tmp_path, capsys, "\n".join(lines), "--level", level, "--json")
        assert (round(json.loads(out)["alpha"], 3), json.loads(out)["items"]) == (alpha, 11)


def test_a_scale_may_have_many_points_and_words_need_their_numbers(tmp_path, capsys):
    slider = "item,annotator,score\n" + "".join(f"{n},{who},{n + 0.5}\n" for n in range(150) for who in "ab")
    assert "alpha, interval: 1.000" in agreement(tmp_path, capsys, slider, "--level", "interval")[1]
    words = "item,annotator,label\n1,a,low\n1,b,low\n2,a,high\n2,b,high\n"
    status, _out, err = agreement(tmp_path, capsys, words, "--level", "ordinal")
    assert (bool(status), "--label WRITTEN=NUMBER" in err) == (True, True)
    numbered = ["--label", "low=1", "--label", "high=3"]
    assert "ordinal: 1.000" in agreement(tmp_path, capsys, words, "--level", "ordinal", *numbered)[1]
    same = words.replace("low", "2").replace("high", "2")
    assert "undefined. Every rating is the same" in agreement(tmp_path, capsys, same, "--level", "ordinal")[1]


def measured(groups, proposed=()):
    """Each group is a list of its reviewers' values."""
    questions, rows = read_questions(QUESTIONS), []
    for answers in groups:
        given = [
            Given(who, USUAL | values, {q.id: q for q in questions}, list(proposed))
            for who, values in enumerate(answers)
        ]
        settled, differing = agreed_values(questions, given)
        rows.append((write_tally(facts_of(questions, given, settled)), False, bool(differing)))
    return {each.id: each for each in review_figures(questions, rows, dict(enumerate("abcd"))).questions}


def test_kappa_of_a_choice_and_of_each_of_several():
    # Po = 35/50 and Pe = 0.5 * 0.6 + 0.5 * 0.4, so kappa is 0.4.
    cells = {(True, True): 20, (True, False): 5, (False, True): 10, (False, False): 15}
    groups = [
        [{"tone": "unsure" if said else "plain", "faults": ["fact"] * said} for said in cell]
        for cell, count in cells.items()
        for _ in range(count)
    ]
    found = measured(groups)
    grammar, fact = found["faults"].options
    assert (found["tone"].labels.kappa, fact.agreement.kappa) == pytest.approx((0.4, 0.4))
    assert (grammar.agreement.kappa, found["tone"].labels.observed) == (None, 0.7)
    assert (found["tone"].settled, found["tone"].disputed, fact.groups) == (35, 15, 20)


def test_ratings_of_several_reviewers():
    found = measured([[{"meaning": each} for each in unit] for unit in UNITS])["meaning"]
    assert (round(found.ratings.ordinal_alpha, 3), round(found.ratings.interval_alpha, 3)) == (0.815, 0.849)
    assert found.mean == pytest.approx(sum(sum(unit) / len(unit) for unit in UNITS) / 12)
    assert [each.groups for each in found.options] == [3, 3, 4, 1, 1]


def test_spans_apart_from_their_labels_and_from_the_proposals():
    def edits(*rows):
        return {"edits": [{"label": label, "a": a, "b": None} for label, a in rows]}

    one = edits(("cut", [0, 3]), ("cut", [4, 7]), ("cut", [10, 30]), ("other", [40, 45]))
    other = edits(
        ("cut", [0, 3]), ("other", [4, 7]), ("cut", [10, 15]), ("cut", [20, 30]), ("other", [45, 50])
    )
    proposed = [{"a": span, "b": None} for span in ([0, 3], [4, 7], [10, 15])]
    found = measured([[one, other]], proposed)["edits"]
    spans = found.edits
    assert (spans.boundaries.exact, spans.boundaries.overlapping) == (4 / 9, 6 / 9)
    assert (spans.labelled.exact, spans.labelled.overlapping) == (2 / 9, 4 / 9)
    assert (spans.own.edits, spans.own.exact, spans.own.overlapping) == (4, 0, 2 / 4)
    assert (spans.proposed, spans.accepted, found.labels.items, found.labels.observed) == (6, 5, 2, 0.5)


@pytest.mark.parametrize("seed", range(15))
def test_overlapping_spans_are_matched_as_well_as_any_order_could(seed):
    random = Random(seed)
    one, other = (
        {(start := random.randrange(12), start + random.randint(1, 6)) for _ in range(5)} for _ in range(2)
    )
    shorter, longer = sorted((one, other), key=len)
    best = max(
        sum(a[0] < b[1] and b[0] < a[1] for a, b in zip(shorter, order, strict=False))
        for order in permutations(longer)
    )
    answers = [
        {"edits": [{"label": "cut", "a": list(span), "b": None} for span in sorted(each)]}
        for each in (one, other)
    ]
    assert measured([answers])["edits"].edits.boundaries.overlapping == 2 * best / (len(one) + len(other))
