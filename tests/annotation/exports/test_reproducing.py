"""What a datasheet says follows from its archive."""

import io
import json
import zipfile
from fnmatch import fnmatchcase
from itertools import product

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Pair
from corpora.models import Segment
from jobs.running import run_ready_jobs
from monalign.cli import main
from tests.annotation.exports.recomputing import numbers_in, recompute, unlinked_pairs
from tests.support.corpus import judge, queue_pair
from tests.support.judged import annotator_of
from tests.support.people import rows_of, unzipped
from tests.support.rewrites import STORM_LINKS, TEXTS, Two, upload_rewrites

# What was chosen, and what counts or includes the open pairs, which no export shows.
ON_RECORD = (
    *(
        "format_version",
        "selections.*",
        "yield.pairs_in_scope",
        "*.seed",
        "*.audits",
        "recall_checks.abandoned",
        "recall_checks.unfinished",
        "*.strata.*.size",
        "*.strata.*.start",
    ),
    *("counts.queued", "counts.open", "queued_by_origin.*", "*.waiting"),
    *("set_aside.*.votes", "set_aside.*.verdicts", "set_aside.*.restored_as_surplus"),
)
FLOOD = tuple(
    [f"The flood {verb} bridge {n} on day {n * n}." for n in range(7)] for verb in ("reached", "hit")
)
EARLIER = "a,b,Eve,Joe\n" + "".join(
    f"flood-original-{a},flood-rewrite-6,{labels}\n"
    for a, labels in ((0, "no,no"), (1, "yes,no"), (2, "no,"), (6, "yes,yes"))
)


def import_votes(lead, table):
    file = SimpleUploadedFile("votes.csv", table.encode())
    lead.client.post(lead.url("api-imports"), {"kind": "votes", "file": file, "preview": "false"})
    run_ready_jobs()


def judge_the_queue(*people):
    """Passages in the same place belong together, though the last person sees only a part in some."""
    for person in people:
        for pair in person.reserve()["pairs"]:
            a, b = (int(pair[end]["name"][-1]) for end in "ab")
            label = "not" if a != b else "partial" if a % 2 and person is people[-1] else "similar"
            person.vote(pair["id"], label, duration_ms=4000 + 900 * a)


@pytest.fixture
def worked(project, lead, ann, ben, cat):
    """Calibration, the queue, imports, work side by side, setting aside, resegmenting and an audit."""
    project.with_partial = True
    project.save()
    upload_rewrites(lead, TEXTS | {"flood": FLOOD})
    import_votes(lead, EARLIER)
    lead.rank(scope="cross-side")
    lead.select(count=26)
    assert lead.call("api-rounds", size=4).status_code == 201
    for person, labels in ((ann, "ssnn"), (ben, "snnn"), (cat, "spnu")):
        names = {"s": "similar", "p": "partial", "n": "not", "u": "unsure"}
        person.judge([names[label] for label in labels])
    cat.judge(["not"] * 2)
    assert lead.call("api-set-aside", annotator_of(cat).pk, votes=6, reason="Careless.").status_code == 201
    storm = Two()
    storm.submit(ann, STORM_LINKS | {(3, 3): "partial"}, change_votes=True)
    storm.submit(ben, change_votes=True)
    judge_the_queue(ann, ben)
    retiring = Segment.objects.get(name="library-original-0")
    assert lead.call("api-recut", retiring.pk, action="exclude").status_code < 300
    lead.rank(scope="cross-side")
    lead.submit("audit", size=10)
    judge_the_queue(ann, ben)
    first = Pair.objects.disputed().filter(calibration=None, votes_needed=2).earliest("serial")
    assert ann.decide(first.pk, "similar", "joint").status_code == 201
    for pair in Pair.objects.disputed():
        lead.decide(pair.pk, "partial")
    judge([ann, ben], {"flood-original-0 flood-original-1": ("similar", "unsure")})
    judge([ann], {"flood-original-0 flood-original-2": "not"})
    return project


@pytest.fixture
def command(tmp_path, capsys):
    def command(content, *options, name="corpus.zip"):
        (tmp_path / name).write_bytes(content)
        assert main(["agreement", str(tmp_path / name), "--json", *options]) == 0
        printed, command.warnings = capsys.readouterr()
        return json.loads(printed)

    return command


def test_every_figure_follows_from_the_other_files(worked, lead, command, tmp_path):
    files = lead.archive()
    sheet = json.loads(files["datasheet.json"])
    stated = numbers_in(sheet)
    wanted = {path: n for path, n in stated.items() if not any(fnmatchcase(path, each) for each in ON_RECORD)}
    again = numbers_in(recompute(files))
    assert {path: again.get(path) for path in wanted} == pytest.approx(wanted, abs=1e-5)
    exercised = ("side_by_side.unlinked", "imported_agreement.items", "retired.pairs", "agreement.waiting")
    assert all(
        stated[path] for path in (*exercised, "set_aside.0.judged_again", "joint_verdicts.entered_by_one")
    )

    for options in ({}, {"pairs": "aligned"}, {"names": "pseudonyms", "text": "none"}):
        archive = lead.download("archive", **options)
        sheet = json.loads(unzipped(archive)["datasheet.json"])
        assert command(archive, "--round", "1") == sheet["calibration"][0]["agreement"]
        assert command(archive, "--imported") == sheet["imported_agreement"]
        assert (command(archive), command.warnings) == (sheet["agreement"], "")
    zipfile.ZipFile(io.BytesIO(archive)).extractall(tmp_path / "corpus")
    assert command(unzipped(archive)["votes.tsv"], name="corpus/votes.tsv") == sheet["agreement"]
    assert command(files["votes.tsv"], name="votes.tsv") == lead.agreement() | {"waiting": 0}


def test_the_agreed_negatives_are_exported_and_no_pair_that_is_open_or_was_not_judged(
    project, lead, ann, ben, cat
):
    upload_rewrites(lead)
    two = Two()
    two.propose(lead, 1, 1)
    cat.batch()
    two.submit(ann, STORM_LINKS | {(3, 3): "similar"}), two.submit(ben)
    Segment.objects.create(
        project=project, document_id=two.documents[1], name="new", start=60, end=61, content_words=0, text="A"
    )
    places = set(product(range(4), repeat=2)) - {*STORM_LINKS, (3, 3), (1, 1)}
    expected = [(f"storm-original-{a}", f"storm-rewrite-{b}") for a, b in sorted(places)]
    assert unlinked_pairs(lead.archive()) == expected

    def negatives(rows):
        return [
            (row["a"], row["b"]) for row in rows if (row["label"], row["settled_by"]) == ("not", "unlinked")
        ]

    def trained_on(**options):
        files = unzipped(lead.download("training", **options))
        examples, details = files["data/train.jsonl"].splitlines(), rows_of(files["details/train.tsv"])
        assert [json.loads(line)["label"] for line in examples] == [row["label"] != "not" for row in details]
        return negatives(details)

    assert trained_on(unlinked="all") == negatives(rows_of(lead.download("tsv", unlinked="all"))) == expected
    assert len(lead.download("msrp", unlinked="all").splitlines()) == 1 + 3 + 11
    sample = trained_on(unlinked="sample")
    assert [a for a, _b in sample] == sorted(dict(expected)) and set(sample) < set(expected)
    assert (sample, trained_on()) == (trained_on(unlinked="sample"), [])
    project.documents.filter(side="rewrite").update(restricted=True)
    assert lead.get("api-export", "training", unlinked="all").json()["error"]["code"] == "no_pairs"


def test_the_archive_grows_with_the_segments_and_not_with_their_pairs(lead, ann, ben, command):
    texts = tuple([f"{side} {n}." for n in range(400)] for side in ("Long", "Short"))
    upload_rewrites(lead, {"storm": texts})
    two = Two()
    two.submit(ann, STORM_LINKS | {(3, 3): "similar"}), two.submit(ben)
    archive = lead.download("archive")
    assert max(file.count(b"\n") for file in unzipped(archive).values()) < 1000
    assert command(archive) == lead.agreement()
    assert lead.agreement()["table"] == [[3, 1], [0, 159_996]]


def test_with_only_imported_votes_their_agreement_comes_first(lead, command):
    upload_rewrites(lead, {"flood": FLOOD})
    import_votes(lead, EARLIER)
    page, archive = lead.page("agreement"), lead.download("archive")
    assert "The figures so far are of imported votes" in page and "Eve (imported) and Joe (imported)" in page
    methods = unzipped(lead.download("methods"))["methods.md"].decode()
    assert "On the imported votes on 3 pairs, Cohen's kappa (Cohen, 1960) was 0.400" in methods
    assert "No pair has two votes" not in page + methods + unzipped(archive)["DATASHEET.md"].decode()
    assert command(archive)["items"] == 0 and "add --imported" in command.warnings


def test_pseudonyms_replace_imported_names_too(project, lead, ann, ben):
    upload_rewrites(lead, {"flood": FLOOD})
    ends = "flood-original-0,flood-rewrite-0"
    people = ("Zoë Quist", "王伟", "A", "Rater 2")
    import_votes(
        lead, "a,b,annotator,label,note\n" + "".join(f"{ends},{name},yes,as Quist\n" for name in people)
    )
    note = "A rater 2 km away: ZOE\u0308  QUIST, zoë, 问王伟吧, lead"
    pair = queue_pair(project, "flood-original-1", "flood-rewrite-1")
    ann.vote(pair, "similar", note=note), ben.vote(pair, "not")
    lead.decide(pair, "similar", reason=note)
    files = lead.archive(names="pseudonyms")
    moved = unzipped(lead.call("api-project-file", names="pseudonyms").getvalue())
    whole = b"".join([*files.values(), *moved.values()]).decode().lower()
    assert not [name for name in ("quist", "zoë", "zoe\u0308", "王伟") if name in whole]
    numbers = {each.name: f"annotator-{n}" for n, each in enumerate(project.annotators.order_by("pk"), 1)}
    zoe, wang, rater = (numbers[f"{people[place]} (imported)"] for place in (0, 1, 3))
    (verdict,) = rows_of(files["verdicts.tsv"])
    assert verdict["reason"] == f"A {rater} km away: {zoe}, {zoe}, 问{wang}吧, {numbers['lead']}"
