"""The second sample project: notices and their rewrites, taken through to the review by a script."""

from dataclasses import asdict

from annotation.candidates.automatic.aligning import start_aligning
from annotation.models import ReviewScope
from annotation.reports.precision import checks as precision
from annotation.reports.recall.check import drawing as recall
from annotation.review.choosing import start_review
from annotation.review.schemes.starters import starters
from annotation.review.schemes.versions import save_scheme
from corpora.guidelines import starting_guidelines
from corpora.models import Goal, Unit
from monalign.demo.judging import judge_queue, read_passages
from monalign.demo.labels import Labels
from monalign.demo.projects import run_jobs, start_project
from monalign.demo.reviewing import review_groups

NAME = "Sample: town notices (invented; votes and answers scripted from a model's labels)"
_PROVENANCE = (
    "**This is a sample.** A language model invented its texts. The votes, verdicts and answers that it "
    "came with were scripted from that model's labels, and were not given by people. Monalign worked out "
    "every figure from them, so the figures show how the pages work and measure nothing."
)
_HOURS = 0.5
_CHECKED_LINKS = 40
_CHECKED_PASSAGES = 25
_REVIEWED_GROUPS = 25
_SEED = 1


def build() -> None:
    lead = start_project(
        name=NAME,
        unit=Unit.SENTENCE,
        guidelines=f"{_PROVENANCE}\n\n{starting_guidelines(with_partial=False)}",
        folder="rewrites",
        options={"folders": "sides"},
        goal=Goal.LARGE,
        hours=_HOURS,
    )
    project = lead.project
    labels = Labels(project)
    judge_queue(lead, labels)

    start_aligning(member=lead)
    run_jobs(project)

    precision.start_check(project=project, size=_CHECKED_LINKS, seed=_SEED)
    run_jobs(project)
    judge_queue(lead, labels)

    recall.start_check(project=project, size=_CHECKED_PASSAGES, seed=_SEED)
    run_jobs(project)
    read_passages(lead, labels)
    judge_queue(lead, labels)

    # It comes last, as whoever has seen an automatic group can no longer check the model.
    save_scheme(member=lead, questions=list(map(asdict, starters()["simplification"]["questions"])))
    start_review(project=project, groups=ReviewScope.BOTH, sample=_REVIEWED_GROUPS, reviewers=2)
    run_jobs(project)
    review_groups(lead, labels)
