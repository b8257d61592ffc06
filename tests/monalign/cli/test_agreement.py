import json

import pytest

from monalign.cli import main

# Artstein and Poesio's table: 20 20 / 10 50.
CELLS = [("yes", "yes")] * 20 + [("yes", "no")] * 20 + [("no", "yes")] * 10 + [("no", "no")] * 50
ROWS = [
    (f"p{n}", name, label) for n, cell in enumerate(CELLS) for name, label in zip("AB", cell, strict=True)
]


@pytest.fixture
def run(tmp_path, capsys):
    def run(content, *options, name="votes.tsv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        status = main(["agreement", str(tmp_path / name), *options])
        return status, *capsys.readouterr()

    return run


def table(rows, separator="\t", header=("item", "annotator", "label")):
    return "".join(separator.join(row) + "\n" for row in [header, *rows])


def test_json_and_text_give_the_published_figures(run):
    found = json.loads(run(table([*ROWS, ("lone", "A", "yes")]), "--json")[1])
    figures = [found["kappa"], *found["kappa_interval"], found["positive_agreement"], found["alpha"]]
    assert figures == pytest.approx([0.347826, 0.161614, 0.534038, 0.571429, 0.343956], abs=2e-6)
    assert (found["table"], found["waiting"]) == ([[20, 20], [10, 50]], 1)
    assert "Cohen's kappa: 0.348 (95% interval 0.162 to 0.534), fair" in run(table(ROWS))[1]


def test_tables_as_people_save_them_give_the_same(run):
    shouted = [(item, name, f" {label.upper()}") for item, name, label in ROWS]
    messy = "My votes\n\n" + table(shouted, ";", (" Item", "ANNOTATOR", "Label")) + ";;\n"
    lines = "".join(
        json.dumps(dict(zip(("item", "annotator", "label"), row, strict=True))) + "\n" for row in ROWS
    )
    assert (
        run(messy, "--json", name="v.csv")
        == run(lines, "--json", name="v.jsonl")
        == run(table(ROWS), "--json")
    )


def test_accents_and_letter_width_make_no_new_label_or_annotator(run):
    rows = [
        ("é", "Zoë", "raté"),
        ("e\u0301", "B", "rate\u0301"),
        ("q", "Zoe\u0308", "ｙｅｓ"),
        ("q", "B", "yes"),
    ]
    found = json.loads(run(table(rows), "--json")[1])
    assert (found["kappa"], found["items"], found["labels"]) == (1, 2, ["yes", "raté"])


def test_positive_names_the_labels_that_count(run):
    found = json.loads(run(table(ROWS), "--positive", "No", "--json")[1])
    assert found["positive_agreement"] == pytest.approx(100 / 130)
    assert "--positive" in run(table([("p", "A", "x"), ("p", "B", "z")]))[2]


def figures(run, content, *options, **name):
    status, output, notices = run(content, "--json", *options, **name)
    assert status == 0, notices
    return json.loads(output), notices


@pytest.mark.parametrize(("yes", "no"), [("y", "n"), ("TRUE", "0.0"), ("aligned", "notAligned")])
def test_two_spellings_of_a_label_are_one_label(run, yes, no):
    rows = [
        (item, name, {"yes": yes, "no": no}[label] if name == "B" else label) for item, name, label in ROWS
    ]
    found, notices = figures(run, table([*rows, ("p", "A", "?"), ("p", "B", no)]))
    assert (found["table"], found["unsure"]) == ([[20, 20], [10, 50]], 1)
    assert "read as in imports" in notices
    assert figures(run, table(rows), "--positive", no)[0]["positive_agreement"] == pytest.approx(100 / 130)


@pytest.mark.parametrize(
    ("one", "other", "options", "items"),
    [
        ("3", "4", [], 2),
        ("Yes", "No", [], 2),
        ("cat", "dog", [], 2),
        ("full", "partial", [], 3),
        ("Cat", "Dog", [], 3),
        ("Cat", "Dog", ["--label", "None="], 2),
        ("yes", "no", ["--label", "None=no"], 3),
    ],
)
def test_none_is_no_vote_unless_it_belongs_to_the_scale(run, one, other, options, items):
    sheet = f"item,A,B\n1,{one},{one}\n2,{other},{other}\n3,{one},None\n"
    found, notices = figures(run, sheet, "--annotators", "A", "B", *options)
    assert (found["items"], "None" in notices.replace("None of", "")) == (items, not options)


def test_columns_can_be_named(run):
    own = table([(f"{item}.", item, *vote) for item, *vote in ROWS], header=("x", "y", "who", "said"))
    named = ["--column", "annotator=Who", "--column", "label=said"]
    assert "--column item=NAME" in run(own, *named)[2]
    for items in (["--column", "item=x"], ["--column", "a=x", "--column", "b=y"]):
        assert figures(run, own, *named, *items)[0] == figures(run, table(ROWS))[0]


def test_names_that_nearly_match_are_pointed_out(run):
    rows = [
        ("p-1", "j.doe", "off topic"),
        ("P1", "J_Doe", "off-topic"),
        ("1-12", "Al", "1"),
        ("11-2", "AL", "-1"),
    ]
    found, notices = figures(run, table(rows))
    pairs = ["'j.doe' and 'J_Doe'", "'Al' and 'AL'", "'off topic' and 'off-topic'", "'p-1' and 'P1'"]
    assert [pair in notices for pair in pairs] == [True] * 4
    assert (notices.count("' and '"), found["waiting"]) == (4, 4)


def test_more_than_two_annotators_get_pairwise_kappas(run):
    found = json.loads(run(table([*ROWS, ("p0", "C", "yes"), ("p99", "C", "no")]), "--json")[1])
    assert (found["kappa"], found["kappa_interval"]) == (None, None)
    assert [(two["annotators"], two["items"]) for two in found["pairwise"]] == [
        (["A", "B"], 100),
        (["A", "C"], 2),
        (["B", "C"], 2),
    ]


def test_an_archives_votes_give_the_projects_kappa(run, queued, lead, ann, ben):
    pairs = ann.judge(["similar", "not", "not", "similar"])
    ann.vote(pairs[1], "similar")
    ben.judge(["similar", "similar", "not", "not"])
    assert (
        json.loads(run(lead.archive()["votes.tsv"], "--json")[1])["kappa"] == lead.agreement()["kappa"] == 0.5
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (table([("p", "A", "yes"), ("p", "A", "no")]), "line 2 and line 3"),
        (table([("p", "", "yes")]), "line 2 has no annotator"),
        (table([]), "no vote"),
        (table([("p", "A")], header=("item", "annotator")), "columns found are: item, annotator"),
        ("", "empty"),
    ],
)
def test_a_bad_table_gets_one_line_that_names_the_cause(run, content, cause):
    status, output, error = run(content)
    assert (status, output, error.count("\n")) == (1, "", 1)
    assert cause in error


def wide(header, row):
    return table([row(n, *cell) for n, cell in enumerate(CELLS)], ",", header)


@pytest.mark.parametrize(
    "sheet",
    [
        wide(("A", "B"), lambda n, a, b: (a, b)),
        "Round 1\n\n" + wide(("Item", "A", "B"), lambda n, a, b: (f"p{n}", a.upper(), b)) + "Total,40,30\n",
        wide(("", "A", "B", "C"), lambda n, a, b: (str(n), a, b, "NA")),
        wide(
            ("id", "left", "right", "A", "B", "A's notes", "final", "agree?", "genre", "other"),
            lambda n, a, b: (str(n), f"Text {n}.", f"Text {n + 1}.", a, b, "no", a, "yes", "news", f"x:{n}"),
        ),
    ],
)
def test_a_wide_sheet_gives_what_the_long_table_does(run, sheet):
    _, output, notices = run(sheet, "--json", name="sheet.csv")
    assert output == run(table(ROWS), "--json")[1]
    assert "The annotators are the columns A, B." in notices


def test_two_who_never_agree_are_still_annotators(run):
    assert json.loads(run("item,A,B\n1,yes,no\n2,yes,no\n", "--json")[1])["table"] == [[0, 2], [0, 0]]


def test_a_sheet_from_pandas_and_one_with_its_own_labels(run):
    floats = wide(("item", "A", "B"), lambda n, a, b: (str(n), str(int(a == "yes")), str(float(b == "yes"))))
    own = wide(("item", "A", "B"), lambda n, a, b: (str(n), f"{a}-ish", f"{b}-ish"))
    assert [json.loads(run(each, "--json")[1])["kappa"] for each in (floats, own)] == pytest.approx(
        [0.347826] * 2
    )


@pytest.mark.parametrize(
    ("name", "cell"),
    [("label", lambda n: "yes"), ("C", lambda n: str(n % 2)), ("C", lambda n: ("no", "low", "high")[n % 3])],
)
def test_a_column_that_may_be_an_annotator_is_named_and_can_be_ruled_out(run, name, cell):
    sheet = wide(("item", "A", "B", name), lambda n, a, b: (str(n), a, b, cell(n)))
    status, _, error = run(sheet)
    assert (status, name in error, "--annotators" in error) == (1, True, True)
    assert run(sheet, "--json", "--annotators", "a", "B")[1] == run(table(ROWS), "--json")[1]
