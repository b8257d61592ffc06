"""Schemathesis against a real server. It takes minutes, so it runs only when this file is named."""

import json
import os
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from accounts.tokens import issue_token
from annotation.candidates.ranking.scoring import start_ranking
from jobs import control
from monalign.api.docs import openapi
from tests.monalign.route_world import arguments_in
from tests.support.people import PASSWORD, Person
from tests.support.processes import Server
from workspace.models import Arrival

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# After these, the other operations would find little to work on. So they come last, in this order.
LATER = [
    "post_(confirm_import|project_file|set_aside|votes_needed|topic_plan|withdraw|recut)",
    "delete_(?!project$|document$|upload_documents$).*|patch_member",
    "delete_(document|upload_documents)",
    "patch_project",
    "delete_project",
]


@pytest.fixture
def world(transactional_db, queued, lead, ann, ben):
    known = arguments_in(queued, lead, ann, ben)
    caller = Person("root", queued, "lead", admin=True)
    issue_token(user=caller.user, name="spare")
    pairs = [*caller.batch(3), *queued.pairs.complete().values_list("pk", flat=True)]
    ids = {
        "pair": pairs,
        "user": [caller.user.pk],
        "password": [PASSWORD],
        "label": ["similar", "not", "unsure", None],
    }
    for rows, names in (
        (queued.segments, "segment other a b"),
        (queued.documents, "document documents"),
        (queued.annotators, "annotators share_among"),
    ):
        ids |= {name: list(rows.values_list("pk", flat=True)) for name in names.split()}
    own = {"token_id": caller.user.api_tokens.get().pk, **unfinished_work(queued, caller)}
    path = {name: value for name, value in known.items() if name.endswith(("_id", "token"))} | own
    return {"token": issue_token(user=caller.user, name="fuzzer"), "path": path, "fields": ids}


def unfinished_work(project, caller):
    """Much can be done only to a preview, or to a job that has not ended well."""
    caller.preview({"late.txt": "The sea wall is mended."})
    preview = project.uploads.latest("pk").pk
    job = start_ranking(project=project, method="svsm", scope=project.scope, min_words=0).job
    control.cancel(job)
    Arrival.objects.update(user=caller.user)
    return {"job_id": job.pk, "api-upload upload_id": preview, "api-confirm-upload upload_id": preview}


def test_no_server_error_and_no_reply_that_breaks_the_schema(world, database_environment, tmp_path):
    program = shutil.which("schemathesis")
    assert program, "Install schemathesis."
    (tmp_path / "world.json").write_text(json.dumps(world))
    hooks = {"SCHEMATHESIS_HOOKS": str(Path(__file__).with_name("fuzz_hooks.py")), "no_proxy": "127.0.0.1"}
    options = [
        *("--header", f"Authorization: Bearer {world['token']}", "--checks", CHECKS, "--max-redirects", "0"),
        *("--phases", "coverage,fuzzing", "--max-examples", os.environ.get("FUZZ_EXAMPLES", "20")),
        *("--seed", os.environ.get("FUZZ_SEED", "1"), "--generation-database", "none", "--no-shrink"),
        *("--suppress-health-check", "all", "--warnings", "off", "--continue-on-failure"),
    ]
    rounds = [f"^(?!({'|'.join(LATER)})$)", *(f"^({pattern})$" for pattern in LATER)]
    with Server(environment=database_environment | {"HF_HUB_OFFLINE": "1"}) as server:
        command = [program, "run", f"{server.url}/api/v1/schema/", *options, "--include-operation-id-regex"]
        codes = [
            subprocess.run([*command, chosen], cwd=tmp_path, env=os.environ | hooks, timeout=3600).returncode
            for chosen in rounds
        ]
        log = server.output
    report(tmp_path / "answers.txt")
    assert "Traceback" not in log, log
    assert not any(codes)


def report(answers):
    rows = [line.split() for line in answers.read_text().splitlines()]
    operations = {each["operationId"] for methods in openapi()["paths"].values() for each in methods.values()}
    unreached = operations - {operation for operation, status in rows if status.startswith("2")}
    print(
        f"{len(rows)} requests to {len(operations)} operations:",
        sorted(Counter(row[1] for row in rows).items()),
    )
    print(f"Never succeeded ({len(unreached)}):", *sorted(unreached))
