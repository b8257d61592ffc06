import json
from dataclasses import asdict

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.review.schemes.questions import read_questions
from annotation.review.schemes.starters import starters
from annotation.review.schemes.versions import questions_in
from common.errors import InputError
from tests.support.reviewing import (
    QUESTIONS,
    USUAL,
    answer,
    code_of,
    decide,
    figures,
    group_of,
    save_scheme,
    send,
)

TONE = QUESTIONS[1]


def test_ids_come_from_the_names_and_stay_apart():
    (question,) = read_questions(
        [{"name": "Größe der Änderung", "kind": " Choice", "options": ["A b", "a-b", "?", "名"]}]
    )
    assert (question.id, question.option_ids) == ("größe_der_änderung", ["a_b", "a_b_2", "x", "名"])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([], "one question or more"),
        ({"name": "Tone"}, "one question or more"),
        ([TONE] * 21, "20 questions at most"),
        (["Tone"], "Question 1: It must be an object"),
        ([TONE, TONE | {"name": "TONE "}], "Two questions are called “TONE”"),
        ([TONE | {"id": "x"}, TONE | {"name": "B", "id": "x"}], "The id “x” is used twice"),
        ([TONE | {"id": "a b"}], "An id has only letters"),
        ([TONE | {"id": "__proto__"}], "An id has only letters"),
        ([TONE | {"name": " "}], "Question 1.*It needs a name"),
        ([TONE | {"name": "a\0"}], "“name” must be text"),
        ([TONE | {"name": "\ud800"}], "“name” must be text"),
        ([TONE | {"help": "x" * 501}], "more than 500 characters"),
        ([TONE | {"kind": "slider"}], r"\(“Tone”\): “kind” is one of choice, several, rating, edits"),
        ([TONE | {"choices": []}], "The field 'choices' is unknown"),
        ([TONE | {"optional": "no"}], "true or false"),
        ([TONE | {"options": ["One"]}], "from 2 to 40 options"),
        ([TONE | {"options": ["One", "one"]}], "Two options are called"),
        ([TONE | {"options": ["One", {"help": "x"}]}], "option 2: It needs a name"),
        ([QUESTIONS[0], QUESTIONS[0] | {"name": "More"}], "one question of edits"),
        ([QUESTIONS[0] | {"options": [{"name": "A", "sides": "left"}]}], "“sides” is one of"),
        *(
            ([QUESTIONS[3] | scale], "A scale runs upwards")
            for scale in ({"low": 5}, {"high": 12}, {"low": 1.5}, {"low": ""})
        ),
    ],
)
def test_a_bad_scheme_is_refused_with_its_cause(given, message):
    with pytest.raises(InputError, match=message):
        read_questions(given)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_starter_goes_through_a_file_unchanged(encoding):
    assert [len(each["questions"][0].options) for each in starters().values()] == [10, 9, 6]
    for starter in starters().values():
        listed = list(map(asdict, starter["questions"]))
        for content in ({"format": "monalign-scheme", "questions": listed}, listed):
            assert (
                questions_in(json.dumps(content, ensure_ascii=False).encode(encoding)) == starter["questions"]
            )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'[\n{"name": }]', "line 2, column 10"),
        (b"\xff\xfe\x00", "UTF-8"),
        (b"[" * 100_000, "this is not"),
        (b'{"format": "other", "questions": []}', "not a scheme"),
        (b'{"format_version": 2, "questions": []}', "later version"),
        (b" " * 2**21 + b"[]", "at most 2 MB"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_with_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        questions_in(content)


def test_versions_are_numbered_and_a_repeat_makes_none(lead, ann):
    assert [save_scheme(lead).json()["number"] for _ in range(2)] == [1, 1]
    assert save_scheme(lead, [TONE], seen=1, summary="Fewer").json()["number"] == 2
    assert code_of(save_scheme(lead, QUESTIONS[:2], seen=1)) == "scheme_replaced"
    assert save_scheme(ann).status_code == 403
    assert [each["summary"] for each in ann.get("api-schemes").json()["results"]] == ["Fewer", ""]


def test_a_saved_file_fills_the_page_and_a_refused_scheme_stays_in_it(lead):
    save_scheme(lead)
    file = SimpleUploadedFile(
        "scheme.json", lead.get("scheme-file", 1).getvalue().replace(b"Formal", b"<Lofty>")
    )
    assert "&lt;Lofty&gt;" in lead.submit("scheme", load=1, file=file)
    page = lead.submit("scheme", questions=json.dumps([TONE | {"options": ["Lonely"]}]), seen=1)
    assert "from 2 to 40 options" in page
    assert "Lonely" in page
    assert lead.project.schemes.count() == 1


def test_answers_outlast_a_change_of_the_scheme(reviewed, lead, ann, ben):
    one, other = group_of(ann, "blaze"), group_of(ben, "blaze")
    edits, tone, faults, meaning = lead.get("api-schemes").json()["results"][0]["questions"]
    tone = tone | {"name": "Register", "options": tone["options"][1:]}
    faults = faults | {"options": [*faults["options"], "Style"]}
    saved = save_scheme(lead, [edits, tone, faults, meaning | {"high": 7}]).json()
    assert [each["id"] for each in saved["questions"]] == ["edits", "tone", "faults", "meaning_2"]
    # The first was on its way, and its author was never offered “Style”.
    assert send(ann, one, USUAL, scheme=1).status_code == 201
    answer(ben, other, edits=[], tone="formal", faults=["style"], meaning_2=7)
    found = figures(lead)["questions"]
    assert (found["tone"]["name"], found["tone"]["disputed"]) == ("Register", 1)
    assert [each["groups"] for each in found["faults"]["options"]] == [0, 0, 1]
    assert (found["meaning"]["mean"], found["meaning_2"]["mean"]) == (4, 7)
    save_scheme(lead, [edits, faults])
    assert figures(lead)["disputed"] == 0
    save_scheme(lead, [edits, tone])
    assert figures(lead)["disputed"] == 1
    assert decide(lead, one, tone="plain").status_code == 201


def test_a_project_that_does_not_review_sees_none_of_it(aligned, lead, ann):
    for person, name in (
        (lead, "project"),
        (lead, "export"),
        (ann, "judge"),
        (ann, "disputes"),
        (ann, "agreement"),
    ):
        assert "review" not in person.page(name).split("<template")[0].lower().replace("preview", "")
    assert not [name for name in lead.archive() if "review" in name]
    assert "Have the groups reviewed" in lead.page("groups")
    assert code_of(lead.call("api-review")) == "no_scheme"
