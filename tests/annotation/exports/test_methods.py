import re

from aligner.methods import METHODS
from annotation.exports.sections.candidates import POOLED
from tests.support.people import rows_of, unzipped


def methods_of(lead):
    return {name: content.decode() for name, content in unzipped(lead.download("methods")).items()}


def test_the_paragraph_gives_the_figures_and_cites_what_was_used(queued, lead, ann, ben):
    # The table 3 1 / 1 5 has Po = 0.8 and Pe = 0.52, so kappa is 0.28 / 0.48.
    pairs = ann.batch(10)[:10]
    for person, labels in ((ann, "ssssnnnnnn"), (ben, "sssnsnnnnn")):
        for pair, label in zip(pairs, labels, strict=True):
            person.vote(pair, {"s": "similar", "n": "not"}[label], duration_ms=90_000)
    lead.decide(pairs[3], "similar")
    files = methods_of(lead)
    for expected in (
        "4 documents in English",
        "SVSM (Shrestha et al., 2011), and we chose the best 30",
        "2 annotators gave 20 votes on 10 pairs",
        "took 0.50 hours",
        "Cohen's kappa (Cohen, 1960) was 0.583",
        "8 by unanimous votes and 1 by a project lead's decision",
        "1 pair still in dispute",
        "4 alignments and 5 rejected pairs",
        "Recall was not estimated",
        "| Cohen's kappa | 0.583 |",
    ):
        assert expected in files["methods.md"]
    cited = set(re.findall(r"\\cite\{(\w+)\}", files["methods.tex"]))
    assert cited == set(re.findall(r"@\w+\{(\w+),", files["references.bib"]))
    assert cited == {"shrestha2011", "cohen1960", "fleiss1969", "krippendorff2011"}
    assert r"95\% interval" in files["methods.tex"]


def test_users_text_stays_text_and_undefined_figures_say_why(project, lead):
    project.sides = [r"\input{x} 5% & [@nobody]", "<b>_y_"]
    project.save()
    files = methods_of(lead)
    assert r"\textbackslash{}input\{x\} 5\% \& [@nobody]" in files["methods.tex"]
    assert r"\<b\>\_y\_" in files["methods.md"]
    assert "Agreement is undefined. No pair has two votes" in files["methods.md"]
    assert files["references.bib"] == ""


def test_the_methods_said_to_have_a_pool_are_those_that_have_one():
    assert {name for name, method in METHODS.items() if method.scorer is None} == POOLED


def test_one_vote_is_not_unanimous_and_a_draw_is_claimed_only_where_it_was_made(queued, lead, ann, ben):
    ben.vote(ann.judge(["not"])[0], "not")
    lead.call("api-votes-needed", votes=1)
    ann.judge(["not"] * 2)
    assert "1 by unanimous votes and 2 by a single vote" in methods_of(lead)["methods.md"]
    assert sorted(row["votes"] for row in rows_of(lead.archive()["judged.tsv"])) == ["1", "1", "2"]
    assert "Unanimous" not in lead.page("pairs")

    lead.call("api-votes-needed", votes=2)
    for pair in ann.judge(["not"] * 12):
        ben.vote(pair, "not")
    lead.call("api-votes-needed", votes=1, double_percent=20)
    paragraph = methods_of(lead)["methods.md"]
    assert "need not be a random sample" in paragraph and "drawn for a second" not in paragraph


def test_a_share_that_held_throughout_is_called_a_draw(queued, lead, ann, ben):
    lead.call("api-votes-needed", votes=1, double_percent=40)
    ann.judge(["not"] * 30)
    ben.judge(["not"] * len(ben.batch()))
    assert "a chance of 40% of being drawn for a second vote" in methods_of(lead)["methods.md"]
