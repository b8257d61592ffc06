"""The first sample project: news reports of one event, ranked and ready to judge."""

from accounts.models import User
from annotation.candidates.pace import PAPER_SECONDS_PER_VOTE
from corpora.models import Goal
from monalign.demo.projects import run_jobs, start_project
from summarizer.starting import start_summary

NAME = "Sample: the sea wall (invented reports)"
# For 150 pairs of two votes.
_HOURS = 150 * 2 * PAPER_SECONDS_PER_VOTE / 3600


def build() -> None:
    lead = start_project(
        name=NAME, folder="reports", options={"topic": "sea wall"}, goal=Goal.VERIFIED, hours=_HOURS
    )
    start_summary(project=lead.project, user=User.objects.get(username="admin"), source="topic")
    run_jobs(lead.project)
