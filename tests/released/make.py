"""Makes the files in stored/0.1/ with the first release's own code. From a checkout of 786d69e:

    .venv/bin/python LATER_CHECKOUT/tests/released/make.py NEW_FOLDER

Stored files are never made again: their worth is that they are old. A later release adds a folder of its own.
"""

import itertools
import json
import os
import re
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

import django

SECRET_KEY = "not-a-secret-the-key-of-an-invented-installation"
# By the end of an address. Each is also asked with no query.
_QUERIES = {
    "/results/": ["show=all", "show=aligned", "show=decided", "show=all&after={disputed}&limit=5"],
    "/pairs/": ["state=open", "state=aligned&order=highest", "origin=imported"],
    "/segments/": ["search=ferry"],
    "/guidelines/": ["version=1"],
    "/neighbours/": ["segments={segment}"],
    "/exports/archive/": ["text=all&names=real", "text=none", "splits=topic"],
    "/exports/tsv/": ["pairs=judged&text=all"],
    "/exports/csv/": ["pairs=judged&separator=semicolon"],
}
# What a member sees of these depends on who they are.
_PERSONAL = re.compile(
    r"/(me|tokens|votes|surplus|history|overview|results|next|calibration/\d+)/$|by-side/\d"
)


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def readings(scenario, schema):
    """Each GET of the API with its reader, for a few rows of each kind."""
    from django.apps import apps

    from annotation.exports.formats import FORMATS
    from corpora.models import Project

    notes, project = scenario.notes, Project.objects.get(pk=scenario.notes["project"])

    def ids(rows):
        return list(rows.order_by("pk").values_list("pk", flat=True))

    values = {
        "project_id": [project.pk],
        "document_id": scenario.flood[:1],
        "other_id": scenario.flood[1:3],
        "segment_id": [scenario.segments[0][1]["id"]],
        "pair_id": [notes["discussed"]],
        "token": [notes["invitation"]],
        "name": list(FORMATS),
        "extension": ["json"],
        "upload_id": ids(project.uploads),
        "round_id": ids(project.calibration_rounds),
        "annotator_id": ids(project.annotators)[:3],
        "job_id": ids(project.jobs)[-1:],
        "selection_id": ids(project.rankings.current().selections),
        "token_id": ids(apps.get_model("accounts.ApiToken").objects.filter(user__username="lead")),
        "arrival_id": ids(apps.get_model("workspace.Arrival").objects),
        "summary_id": ids(apps.get_model("summarizer.StoredSummary").objects)[:1],
        "summary_job_id": ids(apps.get_model("summarizer.SummaryJob").objects)[:1],
    }
    for kind in ("audit", "pilot", "invitation", "member", "ranking", "topic"):
        values[f"{kind}_id"] = ids(getattr(project, f"{kind}s"))[-1:]
    for path in (path for path, operations in schema["paths"].items() if "get" in operations):
        names = re.findall(r"{(\w+)}", path)
        assert all(values[name] for name in names), path
        for chosen in itertools.product(*(values[name] for name in names)):
            address = path.format(**dict(zip(names, chosen, strict=True)))
            readers = ["admin" if re.match(r"/api/v1/(accounts|jobs|processes|arrivals)/", path) else "lead"]
            queries = next((queries for end, queries in _QUERIES.items() if address.endswith(end)), [])
            for query in queries:
                yield readers[0], f"{address}?{query.format(segment=values['segment_id'][0], **notes)}"
            yield from (
                (name, address) for name in readers + ["ann", "ben"] * bool(_PERSONAL.search(address))
            )
    for end in ("", "overview/", "results/?show=all", "agreement/", "exports/archive/", "exports/groups/"):
        yield "lead", f"/api/v1/projects/{notes['archived']}/{end}"


def record_replies(scenario, schema):
    """In this order, since some readings make votes final."""
    from django.test import Client

    index, bodies = [], {}
    for reader, address in readings(scenario, schema):
        response = Client().get(address, headers={"Authorization": f"Bearer {scenario.people[reader].token}"})
        # An upload's id is tried as an import's too.
        if response.status_code == 404:
            continue
        kind, bodies[str(len(index))] = response["Content-Type"], response.getvalue()
        index.append({"reader": reader, "address": address, "status": response.status_code, "type": kind})
    return {"index.json": json.dumps(index, indent=1), **bodies}


def make(target, data_folder):
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connection
    from django.test import Client
    from django.utils import timezone
    from interface import interface
    from scenario import DOCUMENTS, Scenario

    from monalign.backup.saving import save_backup

    settings.ALLOWED_HOSTS, settings.PASSWORD_HASHERS = ["testserver"], ["tests.support.hashers.QuickHasher"]
    call_command("migrate", verbosity=0)
    scenario = Scenario()
    scenario.work()
    for name, text in (("archive", "all"), ("archive-without-text", "none")):
        (target / f"{name}.zip").write_bytes(scenario.lead.get(f"exports/archive/?text={text}&names=real"))
    write_zip(target / "documents.zip", DOCUMENTS)
    project_file = scenario.admin.post("project-file/", names="real", confirmed=True)
    (target / "project.monalign").write_bytes(project_file)
    scenario.queue_jobs(project_file)

    save_backup(target / "backup.zip")
    connection.close()
    write_zip(target / "data-folder.zip", {path.name: path.read_bytes() for path in data_folder.iterdir()})
    notes = scenario.notes | {
        "made_at": timezone.now().isoformat(),
        "tokens": {name: person.token for name, person in scenario.people.items()},
        "cookies": {name: cookie.value for name, cookie in scenario.ben.client.cookies.items()},
    }
    (target / "notes.json").write_text(json.dumps(notes, indent=1) + "\n")

    schema = Client().get("/api/v1/schema/")
    write_zip(target / "replies.zip", record_replies(scenario, schema.json()))
    write_zip(target / "schema.zip", {"schema.json": schema.content})
    shutil.copyfile("tests/monalign/routes.txt", target / "routes.txt")
    names = {kind: sorted(facts) for kind, facts in interface().items()}
    (target / "interface.json").write_text(json.dumps(names, indent=1) + "\n")


if __name__ == "__main__":
    sys.path.insert(0, str(Path.cwd()))
    with tempfile.TemporaryDirectory() as folder:
        for variable in [variable for variable in os.environ if variable.startswith("MONALIGN_")]:
            del os.environ[variable]
        os.environ.update(MONALIGN_DATA_DIR=folder, DATABASE_URL="", REDIS_URL="")
        os.environ["DJANGO_SETTINGS_MODULE"] = "monalign.settings"
        Path(folder, "secret-key").write_text(SECRET_KEY)
        django.setup()
        Path(sys.argv[1]).mkdir()
        make(Path(sys.argv[1]), Path(folder))
