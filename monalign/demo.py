"""The sample project and its four accounts. They exist only in the demo's own data folder."""

import io
import secrets
from importlib import resources

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import transaction

from accounts.models import User
from annotation.candidates.ranking.filling import select_candidates
from annotation.candidates.ranking.scoring import start_ranking
from corpora.models import Member, Project, Role
from corpora.projects import create_project
from corpora.uploads.lifecycle import start_upload
from jobs.running import run_ready_jobs
from summarizer.starting import start_summary

ACCOUNTS = ("lead", "annotator1", "annotator2", "admin")
PROJECT_NAME = "Sample: the sea wall (invented reports)"
_PAIRS = 150


def prepare_demo(*, shared: bool) -> str:
    """Returns the accounts' password, which is a new one whenever other machines can reach the server."""
    if not settings.DEMO:
        raise RuntimeError("The demo's accounts never go into real data.")
    password = secrets.token_urlsafe(9) if shared else "demo"
    with transaction.atomic():
        users = _accounts(password)
        if not Project.objects.exists():
            _sample_project(users)
    return password


def _accounts(password: str) -> dict[str, User]:
    users = {}
    for name in ACCOUNTS:
        is_admin = name == "admin"
        users[name], _ = User.objects.get_or_create(
            username=name, defaults={"is_staff": is_admin, "is_superuser": is_admin}
        )
    # A new hash signs everyone out, so the old one stays if it is right.
    if len({user.password for user in users.values()}) > 1 or not users["lead"].check_password(password):
        User.objects.filter(username__in=ACCOUNTS).update(password=make_password(password))
    return users


def _sample_project(users: dict[str, User]) -> None:
    project = create_project(lead=users["lead"], name=PROJECT_NAME, annotates=False)
    for name in ("annotator1", "annotator2"):
        Member.objects.create(project=project, user=users[name], role=Role.ANNOTATOR)
    reports = sorted(
        (resources.files("monalign") / "sample" / "reports").iterdir(), key=lambda file: file.name
    )
    files = [(report.name, io.BytesIO(report.read_bytes())) for report in reports]
    start_upload(project=project, files=files, options={"topic": "sea wall"})
    start_ranking(project=project, method="adaptive", scope=project.scope, min_words=0)
    run_ready_jobs()
    select_candidates(project=project, count=_PAIRS)
    start_summary(project=project, user=users["admin"], source="topic")
    run_ready_jobs()
