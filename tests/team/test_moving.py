"""A project file goes from SQLite to PostgreSQL, is worked on there, and comes back."""

import json

from corpora.models import Document
from tests.released.kept import KEPT
from tests.support.backups import Installation
from tests.support.people import Person, unzipped
from tests.support.processes import Postgres
from tests.support.transfer import bring_in, tables_of, take

JUDGE = """
from tests.support.people import Person
settings.ALLOWED_HOSTS = ["testserver"]
zoe = Person("zoe", Project.objects.latest("pk"), "annotator")
zoe.vote(zoe.batch(1)[0], "similar", note="Größer 😀")
"""


def files_of(archive):
    """Without the datasheet, which says when it was made. PostgreSQL orders JSON keys in its own way."""
    return {
        name: [json.loads(line) for line in content.splitlines()] if name.endswith(".jsonl") else content
        for name, content in unzipped(archive).items()
        if not name.lower().startswith("datasheet")
    }


def test_a_project_moves_to_postgresql_and_back_with_the_same_content(db, tmp_path):
    lead = Person("mover")
    bring_in(lead, (KEPT / "project.monalign").read_bytes())
    Document.objects.update(extra={"zz": "1.50", "a": "\u2028\r\n😀 100%s"})
    sent = take(lead)
    (tmp_path / "sent.monalign").write_bytes(sent)
    with Postgres() as server:
        team = Installation(tmp_path / "team", server.url)
        # The second gets other ids than it had, as on a server that is in use.
        for _ in range(2):
            team.run("import", tmp_path / "sent.monalign")

        def export(*words):
            return team.run("export", "--project", 2, "--format", *words).stdout

        assert tables_of(export("project")) == tables_of(sent)
        team.evaluate(f"from django.conf import settings{JUDGE}")
        archive, returned = export("archive", "--pairs", "judged"), export("project")
    assert tables_of(returned)["annotation.Vote"][-1]["note"] == "Größer 😀"
    assert "is here" in bring_in(lead, returned)
    assert files_of(lead.download("archive", pairs="judged")) == files_of(archive)
    before, after = tables_of(returned), tables_of(take(lead))
    assert len(before["annotation.Vote"]) > 100
    # Whoever brings a file in is added, with what they have seen. A row's id is its number.
    bringer = len(after["annotation.Annotator"])
    assert after["annotation.Annotator"].pop()["name"].startswith("mover")
    assert {
        name: [row for row in rows if row.get("annotator") != bringer] for name, rows in after.items()
    } == before
