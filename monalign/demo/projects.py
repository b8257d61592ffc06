"""What both sample projects begin with: a team, texts and a goal."""

import io
from pathlib import Path
from typing import Any

from accounts.models import User
from annotation.candidates.automatic.goal import set_goal
from corpora.models import Member, Project, Role
from corpora.projects import create_project
from corpora.uploads.lifecycle import start_upload
from jobs.models import STOPPED, Job
from jobs.running import run_job
from monalign.demo.accounts import ANNOTATORS

SAMPLE = Path(__file__).parents[1] / "sample"


def start_project(*, folder: str, options: dict[str, str], goal: str, hours: float, **fields: Any) -> Member:
    """Returns its lead."""
    project = create_project(lead=User.objects.get(username="lead"), annotates=False, **fields)
    lead = project.members.get()
    for name in ANNOTATORS:
        Member.objects.create(project=project, user=User.objects.get(username=name), role=Role.ANNOTATOR)
    paths = sorted((SAMPLE / folder).rglob("*.txt"))
    files = [(path.relative_to(SAMPLE / folder).as_posix(), io.BytesIO(path.read_bytes())) for path in paths]
    start_upload(project=project, files=files, options=options)
    run_jobs(project)
    # The upload has named the sides.
    project.refresh_from_db()
    set_goal(member=lead, goal=goal, hours=hours)
    run_jobs(project)
    return lead


def run_jobs(project: Project) -> None:
    """Those that are new since the project. Any that a visitor left waiting are the server's to run."""
    jobs = Job.objects.filter(created_at__gte=project.created_at)
    while job := jobs.ready().first():
        run_job(job.pk)
    if failed := jobs.filter(state__in=STOPPED).first():
        raise RuntimeError(f"The demo's job “{failed.title}” failed: {failed.error}")
