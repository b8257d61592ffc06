"""Text that may not go out, names that may not, and putting the text back."""

import json
from hashlib import sha256

import pytest

from annotation.exports.formats import FORMATS
from corpora.readers.versions import READERS_VERSION
from monalign.cli import main
from tests.support.corpus import judge, upload_segments
from tests.support.people import Person, rows_of, unzipped, zip_of

SECRET = "zebra"


def everything_in(content):
    return b"".join(unzipped(content).values()) if content.startswith(b"PK") else content


@pytest.fixture
def licensed(project, lead, ann, ben):
    upload_segments(
        lead, {("t", "original", "x"): [f"A {SECRET} ran."]}, title=SECRET, teaser=SECRET, source="Wire"
    )
    upload_segments(lead, {("t", "original", "z"): ["A horse ran."], ("t", "simple", "y"): ["It ran."]})
    project.guidelines = f"Such as: a {SECRET} ran."
    project.save()
    pairs = judge([ann, ben], {"x1 y1": ("similar", "not")}, note=f"says {SECRET}")
    judge([ann, ben], {"z1 y1": "similar"}, note="kept")
    lead.decide(pairs["x1 y1"], "similar", reason=f"the {SECRET} again")
    response = lead.client.post(lead.url("restricted") + "?q=wire", {"all": 1}, follow=True)
    assert "1 document is not to be passed on." in response.text
    return project


def test_no_format_gives_away_a_marked_document(licensed, lead):
    assert "1 document is marked as not to be passed on" in lead.page("export")
    # The review's own tests cover that format.
    for name in FORMATS.keys() - {"review"}:
        assert SECRET.encode() not in everything_in(lead.download(name)), name
    for name in FORMATS.keys() - {"methods", "coverage", "unpartnered", "review"}:
        assert b"A horse ran." in everything_in(lead.download(name)), name
        assert SECRET.encode() in everything_in(lead.download(name, text="all")), name
    archive = lead.archive()
    assert len(rows_of(archive["alignments.tsv"])) == 2
    assert [row["note"] for row in rows_of(archive["votes.tsv"])] == ["", "", "kept", "kept"]
    assert b"ran." not in everything_in(lead.download("archive", text="none"))


def test_marks_are_set_and_cleared_only_within_the_project(licensed, lead):
    x, z, _y = licensed.documents.order_by("pk").values_list("pk", flat=True)
    assert lead.call("api-restricted", documents=[z, z + 1000], restricted=True).status_code == 400
    assert [each["id"] for each in lead.get("api-restricted").json()["results"]] == [x]
    assert lead.call("api-restricted", documents=[z], restricted=True).json() == {"marked": 1}
    assert "2 documents may be passed on" in lead.submit("restricted", documents=[x, z], ticked=0)
    assert "Tick at least one" in lead.submit("restricted", ticked=1)


def test_pseudonyms_replace_names_everywhere_and_keep_who_is_who(project, lead):
    people = [Person(name, project, "annotator") for name in ("zofia", "bartholomew")]
    upload_segments(lead, {("t", "", "x"): ["One."], ("t", "", "y"): ["Two."]})
    pairs = judge(people, {"x1 y1": ("similar", "not")}, note="Ask Zofia, not zofiana.")
    people[0].decide(pairs["x1 y1"], "similar", "joint", "BARTHOLOMEW gave in")
    archive = lead.archive(names="pseudonyms")
    whole = b"".join(archive.values()).lower().replace(b"zofiana", b"")
    assert b"zofia" not in whole
    assert b"bartholomew" not in whole
    first, second = rows_of(archive["votes.tsv"])
    (verdict,) = rows_of(archive["verdicts.tsv"])
    assert (first["label"], first["note"]) == ("similar", f"Ask {first['annotator']}, not zofiana.")
    assert (verdict["entered_by"], verdict["decided_with"]) == (first["annotator"], second["annotator"])
    assert json.loads(archive["datasheet.json"])["agreement"]["annotators"] == [
        first["annotator"],
        second["annotator"],
    ]


def test_an_archive_of_alignments_holds_no_other_pair(rewrites, lead):
    archive = lead.archive(pairs="aligned")
    assert (len(rows_of(archive["judged.tsv"])), len(rows_of(archive["votes.tsv"]))) == (9, 18)


class TestAddingText:
    FILES = {
        "a.txt": "Storm at sea\nBoats sank.",
        "b.txt": "Café closed\nNobody came.",
        "c.txt": "Calm again",
    }

    @pytest.fixture
    def add_text(self, lead, tmp_path, capsys):
        lead.upload(self.FILES, rule="empty-lines", encoding="utf-8")
        (tmp_path / "bare.zip").write_bytes(lead.download("archive", text="none"))

        def run(files):
            (tmp_path / "mine.zip").write_bytes(zip_of(files))
            paths = [str(tmp_path / name) for name in ("bare.zip", "mine.zip", "whole.zip")]
            status = main(["add-text", *paths[:2], "--rule", "lines", "-o", paths[2]])
            written = tmp_path / "whole.zip"
            return status, capsys.readouterr().err, written.exists() and unzipped(written.read_bytes())

        return run

    def test_a_copy_under_other_names_and_encodings_gives_the_same_text(self, lead, add_text):
        status, _said, archive = add_text(
            {f"my-{name}": text.replace("\n", "\r\n").encode("utf-16") for name, text in self.FILES.items()}
        )
        whole = lead.archive()
        assert (status, list(archive)) == (0, list(whole))
        assert [archive[name] for name in ("documents.jsonl", "segments.tsv")] == [
            whole["documents.jsonl"],
            whole["segments.tsv"],
        ]

    def test_documents_that_differ_or_are_missing_are_named(self, add_text):
        status, said, archive = add_text({"a.txt": self.FILES["a.txt"], "b.txt": "Café closed\nAll came."})
        assert status == 1
        assert "'b' of the topic 'default' differs from your copy" in said
        assert "'c' of the topic 'default' is not among your files" in said
        assert {row["document"] for row in rows_of(archive["segments.tsv"]) if row["text"]} == {"a"}

    def test_what_earlier_readers_gave_is_left_to_their_version(self, project, lead, add_text, tmp_path):
        page = "<html><body><article><p>The ferry leaves on <time>Friday</time>.</p></article></body></html>"
        lead.upload({"d.html": page})
        assert {upload.readers_version for upload in project.uploads.all()} == {READERS_VERSION}
        project.uploads.update(readers_version="0.1.0")
        project.documents.filter(name="d").update(checksum=sha256(b"The ferry leaves on .").hexdigest())
        lead.upload({"e.html": page.replace("ferry", "bus")})
        (tmp_path / "bare.zip").write_bytes(lead.download("archive", text="none"))

        status, said, archive = add_text(
            self.FILES | {"c.txt": "Other", "d.html": page, "e.html": page + "x"}
        )
        blamed = [line for line in said.splitlines() if "0.1.0 read the original" in line]
        assert (status, len(blamed), "'d' of" in blamed[0], said.count("differs from")) == (1, 1, True, 3)
        assert "Run add-text of Monalign 0.1.0" in said
        assert {row["document"] for row in rows_of(archive["segments.tsv"]) if row["text"]} == {"a", "b"}

    @pytest.mark.parametrize(
        "content", [b"no zip", zip_of({"datasheet.json": "[]"}), zip_of({"other": ""})], ids=range(3)
    )
    def test_another_file_gets_one_line(self, add_text, tmp_path, content):
        (tmp_path / "bare.zip").write_bytes(content)
        assert add_text(self.FILES) == (
            1,
            "monalign: That is not a Monalign corpus archive, or it is damaged.\n",
            False,
        )
