import json
from collections import Counter

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.candidates.imports import storing
from annotation.models import Annotator, Assignment, ImportedPair, Pair, Verdict, Vote
from corpora.models import Document, Segment, Upload
from jobs.running import run_ready_jobs
from jobs.sweeping import do_chores
from tests.support.people import rows_of
from tests.support.replay import replayed

WIDE = "a,b,Ann,Eve,Joe,notes\nx:1,y:1,yes,yes,yes,zebra\nx:2,y:2,yes,no,,\ny:3,x:3,no,no,,\n"


@pytest.fixture
@replayed
def documents(project, lead):
    files = {f"{name}.txt": "\n\n".join(f"Storm {name} hit town {n}." for n in (1, 2, 3)) for name in "xy"}
    lead.upload(files)
    lead.upload({"z.txt": "Elsewhere."}, topic="other")


def bring(lead, kind, table, name="table.csv", **options):
    """Imports through the API, and returns the reply once the job has run."""
    body = {"kind": kind, "file": SimpleUploadedFile(name, table.encode()), "preview": "false"}
    started = lead.client.post(lead.url("api-imports"), body | {"options": json.dumps(options)})
    assert started.status_code == 202, started.text
    run_ready_jobs()
    return lead.get("api-import", started.json()["id"]).json()


def outcomes():
    return {pair.a.name: (pair.outcome, pair.settled_by) for pair in Pair.objects.all()}


def stored():
    return [model.objects.count() for model in (Segment, Pair, Vote, Verdict)]


def pair_of(name):
    return Pair.objects.get(a__name=name).pk


def test_none_is_no_vote_unless_it_is_given_a_meaning(documents, lead):
    table = "a,b,annotator,label\nx:1,y:1,j.doe,not_aligned\nx:2,y:2,j_doe,yes\nx:2,y:2,Eve,None\n"
    notices = " ".join(bring(lead, "votes", table)["report"]["notices"])
    assert outcomes() == {"x:1": ("not", "imported"), "x:2": ("similar", "imported")}
    assert "“None” is read as no vote" in notices and "'j.doe' and 'j_doe'" in notices
    bring(lead, "votes", table, labels={"None": "not"})
    assert outcomes()["x:2"][0] == "disputed"


def test_pairs_by_id_join_the_queue_in_the_tables_order(documents, lead, ann):
    bring(lead, "pairs", "Pairs of May\n\nA;B;Score\ny:3;x:3;0,5\nx:1;y:2;\nx:3;y:3;0,5\n")
    pairs = [Pair.objects.get(pk=pair) for pair in ann.batch()]
    assert [(pair.a.name, pair.b.name, pair.score, pair.origin) for pair in pairs] == [
        ("x:3", "y:3", 0.5, "imported"),
        ("x:1", "y:2", None, "imported"),
    ]


@pytest.mark.parametrize("header", ["text_a,text_b", "Sentence 1,Sentence 2", "a,b", "before,after"])
def test_pairs_of_texts_need_no_documents(project, lead, ann, header):
    rows = ["The storm hit town.,A gale struck the town.", "The storm hit town.,The storm hit town."]
    table = "\n".join([header, *rows, "A gale struck the town.,The  storm hit town."])
    bring(lead, "pairs", table)
    assert [document.name for document in Document.objects.of(project).order_by("pk")] == [
        "table-a",
        "table-b",
    ]
    assert all(each.document.text[each.start : each.end] == each.text for each in Segment.objects.all())
    assert (len(ann.batch()), stored()) == (2, [3, 2, 0, 0])
    bring(lead, "pairs", table, name="renamed.csv")
    assert stored() == [3, 2, 0, 0]


def test_texts_are_found_among_the_segments_and_overrule_ids_that_have_others(documents, lead):
    report = bring(lead, "pairs", "a,b,text_a,text_b\nx:1,y:1,Storm x hit town 2.,Storm y hit  town 3.\n")[
        "report"
    ]
    assert [(pair.a.name, pair.b.name) for pair in Pair.objects.all()] == [("x:2", "y:3")]
    assert (report["new_segments"], "line 2" in report["notices"][0]) == (0, True)


def test_the_msr_layout_keeps_its_ids_for_later_tables(project, lead):
    table = 'Quality\t#1 ID\t#2 ID\t#1 String\t#2 String\n1\t70\t71\t"Go," he said.\tHe said go.\n'
    bring(lead, "gold", table, name="msr.txt")
    bring(lead, "votes", "item,annotator,label\n70-71,Eve,no\n")
    assert (outcomes(), stored()) == ({"70": ("similar", "imported")}, [2, 1, 1, 1])


def test_bad_rows_are_named_by_line_and_nothing_comes_in_until_they_are_left_out(documents, lead):
    rows = ["x:1,y:1,yes,", "x:9,y:1,yes,", "x:1,z:1,yes,", "x:1,x:1,yes,", "x:2,y:2,perhaps,", "y:1,x:1,no,"]
    table = "\n".join(["a,b,label,score", *rows, "x:3,y:3,no,high", "x:3,,no,", "x:3,y:1,partial,"])
    before, failed = stored(), bring(lead, "gold", table)
    assert (failed["state"], stored()) == ("failed", before)
    assert "Line 3: The project has no segment named 'x:9'" in failed["error"]
    problems = bring(lead, "gold", table, skip_bad_rows=True)["report"]["problems"]
    causes = [
        "x:9",
        "different topics",
        "itself",
        "perhaps",
        "on line 2",
        "not a number",
        "two segments",
        "partial",
    ]
    assert [problem["line"] for problem in problems] == list(range(3, 11))
    assert all(cause in problem["cause"] for cause, problem in zip(causes, problems, strict=True))
    assert outcomes() == {"x:1": ("similar", "imported")}


def test_an_interrupted_import_leaves_nothing_and_can_be_run_again(project, lead, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(storing, "ask_for_votes", lambda *_: 1 / 0)
        job = bring(lead, "gold", "text_a,text_b\nOne.,Two.\n")["job"]
    assert (Document.objects.of(project).count(), stored()[1:]) == (0, [0, 0, 0])
    lead.submit("retry-job", job)
    assert stored() == [2, 1, 0, 1]


LARGE = "text_a,text_b,Ann,Eve\n" + "".join(
    f"Left {n}.,Right {n}.,yes,{'no' if n % 2 else 'yes'}\n" for n in range(6)
)


@pytest.fixture
def before_steps(monkeypatch):
    """Has LARGE written two pairs at a time, with each of these functions called before a step."""
    monkeypatch.setattr(storing, "MOST_ROWS_AT_ONCE", 6)
    monkeypatch.setattr(storing, "BATCH_ROWS", 6)
    actions, store = [], storing.PairStore.store

    def store_after_action(self, pairs):
        if actions:
            actions.pop(0)(pairs)
        store(self, pairs)

    monkeypatch.setattr(storing.PairStore, "store", store_after_action)
    return actions


def test_a_large_table_is_written_in_steps_with_the_same_result(project, lead, before_steps):
    seen = []
    before_steps += [lambda _pairs: seen.append(stored()[1:3])] * 3
    report = bring(lead, "votes", LARGE)["report"]
    assert seen == [[0, 0], [2, 4], [4, 8]]
    assert (report["new_pairs"], report["new_labels"], report["taken"]) == (6, 12, 6)
    assert [outcome for _name, (outcome, _by) in sorted(outcomes().items())] == ["similar", "disputed"] * 3
    assert Upload.objects.get().documents.count() == 2


@pytest.mark.parametrize("ending", ["retry", "discard and import again"])
def test_a_large_import_that_stops_keeps_whole_pairs_and_can_be_finished(project, lead, before_steps, ending):
    before_steps += [len, lambda _pairs: 1 / 0]
    failed = bring(lead, "votes", LARGE)
    do_chores()
    assert (failed["state"], stored(), Document.objects.of(project).count()) == ("failed", [12, 2, 4, 0], 2)
    assert "stopped after 2 pairs" in lead.page("import-preview", failed["id"])
    assert "stopped after 2 pairs" in lead.page("imports")
    assert [each["state"] for each in lead.get("api-imports").json()["results"]] == ["failed"]
    if ending == "retry":
        lead.submit("retry-job", failed["job"])
    else:
        assert lead.client.delete(lead.url("api-import", failed["id"])).status_code == 204
        bring(lead, "votes", LARGE)
    assert (stored(), project.pairs.complete().count()) == ([12, 6, 12, 0], 6)


def test_a_pair_that_the_team_begins_between_steps_stays_the_teams(project, lead, before_steps):
    def begin(pairs):
        a, b = pairs[0].key
        topic = project.topics.get()
        project.pairs.create(topic=topic, a_id=a, b_id=b, position=0, begun=True, origin="manual")

    before_steps += [len, begin]
    report = bring(lead, "votes", LARGE)["report"]
    assert (report["known_pairs"], report["for_the_team"], stored()[1:3]) == (1, 1, [6, 12])
    assert project.pairs.open().get().origin == "manual"


def test_votes_taken_as_they_are_settle_or_dispute_and_stay_out_of_the_teams_kappa(documents, lead, ann):
    bring(lead, "votes", WIDE)
    assert outcomes() == {"x:1": ("similar", "imported"), "x:2": ("disputed", ""), "x:3": ("not", "imported")}
    assert (ann.batch(), Assignment.objects.count(), lead.agreement()["items"]) == ([], 0, 0)
    assert set(Vote.objects.values_list("standing", "author__user")) == {("imported", None)}
    annotator_pair = lead.get("api-imported-agreement").json()["agreement"]["pairwise"][0]
    assert (annotator_pair["annotators"], annotator_pair["table"]) == (
        ["Ann (imported)", "Eve (imported)"],
        [[1, 1], [0, 1]],
    )
    assert "Kappa 0.400" in ann.page("agreement").partition("Imported votes")[2]
    (dispute,) = lead.get("api-results").json()["results"]
    assert [vote["label"] for vote in dispute["imported"]] == ["similar", "not"]


def test_a_verdict_overrules_gold_which_overrules_imported_votes(documents, lead):
    bring(lead, "votes", WIDE)
    lead.decide(pair_of("x:2"), "not")
    bring(lead, "gold", "a,b,label\nx:2,y:2,similar\nx:3,y:3,similar\n")
    assert (outcomes()["x:2"], outcomes()["x:3"]) == (("not", "adjudicated"), ("similar", "imported"))
    lead.decide(pair_of("x:2"), None)
    assert outcomes()["x:2"] == ("similar", "imported")


def test_the_same_votes_again_add_nothing_long_or_wide_and_a_correction_counts(documents, lead):
    bring(lead, "votes", WIDE)
    before = stored()
    assert bring(lead, "votes", WIDE)["report"]["known_labels"] == 7
    bring(lead, "votes", "item,a,b,annotator,label\n1,y:1,x:1,ANN,similar\n1,,,eve,1.0\n")
    assert stored() == before
    report = bring(lead, "votes", "item,annotator,label\nx:2 | y:2,Eve,yes\n")["report"]
    assert (report["changed_labels"], outcomes()["x:2"]) == (1, ("similar", "imported"))
    assert Annotator.objects.filter(user=None).count() == 3


def test_afresh_the_team_judges_without_seeing_them_and_its_votes_alone_count(documents, lead, ann, ben):
    bring(
        lead, "votes", "a,b,annotator,label,note\nx:1,y:1,ann,yes,zebra\nx:1,y:1,eve,yes,\n", settle="afresh"
    )
    bring(lead, "gold", "a,b,label,note\nx:1,y:1,yes,zebra\n", settle="afresh")
    (pair,) = ann.judge(["similar"])
    ann.vote(pair, "not")
    assert lead.get("api-imported-agreement").json()["agreement"]["items"] == 0
    assert "zebra" not in json.dumps(ben.reserve()) + lead.get("api-results", show="all").text
    assert not any(b"zebra" in content for content in lead.archive().values())
    ben.vote(pair, "not")
    assert outcomes() == {"x:1": ("not", "votes")}
    assert "zebra" in lead.get("api-results", show="all").text
    assert lead.agreement()["annotators"] == ["ann", "ben"]


def test_an_import_leaves_the_teams_pairs_to_the_team(queued, lead, ann, ben):
    decided, disputed, begun = ann.judge(["not"] * 3)
    ben.judge(["not", "similar"])
    lead.decide(decided, "not")
    untouched, hidden = queued.pairs.filter(begun=False)[:2]

    def gold(*ids):
        return "a,b\n" + "".join(f"{pair.a.name},{pair.b.name}\n" for pair in Pair.objects.filter(pk__in=ids))

    bring(lead, "gold", gold(decided, disputed, begun, untouched.pk))
    bring(lead, "gold", gold(hidden.pk), settle="afresh")
    lead.decide(disputed, "not")
    lead.decide(disputed, None)
    lead.submit("withdraw")
    assert dict(queued.pairs.values_list("pk", "outcome")) == {
        decided: "not",
        disputed: "disputed",
        begun: "",
        untouched.pk: "similar",
        hidden.pk: "",
    }


def test_labels_under_an_unusual_name_are_not_taken_for_all_similar(documents, lead):
    table = "a,b,decision\nx:1,y:1,no\n"
    assert "'decision' looks like one" in bring(lead, "gold", table)["error"]
    bring(lead, "gold", table, columns={"label": "decision"})
    assert outcomes() == {"x:1": ("not", "imported")}


@pytest.mark.parametrize(
    ("name", "first", "second"), [("Urteil", "ja", "nein"), ("ok", "x", ""), ("labels", "p", "q")]
)
def test_labels_in_unknown_words_are_not_taken_for_all_similar(documents, lead, name, first, second):
    table = f"a,b,{name}\nx:1,y:1,{first}\nx:2,y:2,{second}\n"
    assert f"'{name}' looks like one" in bring(lead, "gold", table)["error"]


def test_a_crowd_gets_alpha_and_no_table_for_each_two(documents, lead):
    rows = [f"x:{n},y:{n},worker {who},{n % 2}\n" for n in (1, 2) for who in range(10)]
    bring(lead, "votes", "a,b,annotator,label\n" + "".join(rows))
    page = lead.page("agreement")
    assert ("1.000" in page, "too many annotators" in page, "worker 1" in page) == (True, True, False)


def test_a_table_past_the_limit_is_refused(documents, lead, settings):
    settings.MAX_IMPORT_ROWS = 5
    assert "MONALIGN_MAX_IMPORT_ROWS" in bring(lead, "votes", WIDE)["error"]


def test_the_page_previews_and_asks_what_a_label_means(documents, lead):
    file = SimpleUploadedFile("sheet.csv", b"a,b,A1,A2\nx:1,y:1,2,2\nx:2,y:2,0,0\nx:3,y:3,0,0\n")
    page = lead.submit("imports", kind="votes", file=file)
    assert "Line 2: The label &#x27;2&#x27; is not known" in page
    assert 'id="confirm"' not in page
    number = Upload.objects.latest("pk").pk
    assert "Import the votes" in lead.submit("import-preview", number, label_0="not", label_1="similar")
    assert not Pair.objects.exists()
    assert "Pairs: 3 new" in lead.submit("confirm-upload", number)
    assert outcomes()["x:1"] == ("similar", "imported")


def test_an_option_without_effect_on_the_kind_of_table_is_named(documents, lead):
    reply = bring(lead, "pairs", WIDE, annotators=["Ann", "Eve"])
    assert reply["state"] == "imported" and "“annotators” has no effect" in str(reply["report"])


def undo(lead, imported):
    return lead.call("api-undo-import", imported["id"])


def test_an_undone_import_leaves_no_result_and_can_be_made_again(documents, lead, ann, ben):
    votes = bring(lead, "votes", WIDE)
    before, pair = outcomes(), pair_of("x:1")
    ann.agreement()
    assert lead.get("api-undo-import", votes["id"]).json() == {
        "pairs": 3,
        "labels": 7,
        "added": 3,
        "taken": 3,
    }
    assert [undo(lead, votes).status_code for _ in range(2)] == [204, 204]
    assert (outcomes(), Vote.objects.count(), ben.batch()) == ({}, 14, [])
    assert lead.get("api-imported-agreement").json() == {"agreement": None}
    assert b"undone" in lead.get("imports").content

    bring(lead, "pairs", "a,b\nx:1,y:1\n")
    # She has seen its imported votes.
    assert (ann.batch(), ben.batch()) == ([], [pair])
    ben.vote(pair, "not")
    assert bring(lead, "votes", WIDE)["report"]["new_labels"] == 7
    assert outcomes() == before | {"x:1": ("", "")}
    archive = lead.archive()
    statuses = Counter(row["status"] for row in rows_of(archive["votes.tsv"]))
    assert statuses == {"superseded": 4, "retraction": 4, "imported": 4}
    assert json.loads(archive["datasheet.json"])["imported"] == {"votes": 4, "annotators": 2}


def test_undoing_leaves_what_other_imports_and_the_team_say(documents, lead, ann):
    bring(lead, "pairs", "a,b\nx:3,y:3\n")
    first = bring(lead, "gold", "a,b,label\nx:1,y:1,yes\nx:2,y:2,yes\n")
    second = bring(lead, "gold", "a,b,label\nx:1,y:1,no\nx:2,y:2,yes\nx:3,y:3,no\n")
    third = bring(lead, "gold", "a,b,label\nx:2,y:2,yes\n")
    undo(lead, second)
    assert outcomes() == {"x:1": ("similar", "imported"), "x:2": ("similar", "imported"), "x:3": ("", "")}
    assert ann.batch() == [pair_of("x:3")]
    lead.decide(pair_of("x:1"), "not")
    undo(lead, first)
    assert outcomes() == {"x:1": ("not", "adjudicated"), "x:2": ("similar", "imported"), "x:3": ("", "")}
    assert lead.get("api-results", show="decided").json()["results"][0]["imported"] == []
    undo(lead, third)
    assert set(outcomes()) == {"x:1", "x:3"}


def test_labels_without_a_record_outlast_the_undoing_of_a_later_import(documents, lead):
    old = bring(lead, "votes", WIDE)
    before = outcomes()
    # As the first release left it.
    ImportedPair.objects.all().delete()
    assert undo(lead, old).json()["error"]["code"] == "no_record"
    undo(lead, bring(lead, "votes", WIDE.replace("yes,no", "yes,yes")))
    assert outcomes() == before


def test_new_texts_join_the_projects_topic_in_any_letter_case(documents, project, lead):
    bring(lead, "pairs", "topic,text_a,text_b\nOTHER,Elsewhere.,Far away.\n")
    assert (Pair.objects.get().topic.name, project.topics.count()) == ("other", 2)
