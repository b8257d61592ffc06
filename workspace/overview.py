"""Where a project stands."""

from typing import Any

from django.db.models import Count

from accounts.models import User
from annotation.candidates.pace import pace_of
from annotation.core.results import (
    count_outcomes,
    countable_pairs,
    is_blind,
    known_results,
    unseen_links,
)
from annotation.core.rule import Rule
from annotation.judging.progress import progress_of
from annotation.models import LINKED, Annotator, Comparison, Pair
from annotation.reports.recall.check.findings import standing_checks
from annotation.reports.recall.running.display import LEAST_FOUND, shown_estimate
from annotation.reports.recall.running.refreshing import estimate_for, estimate_jobs
from annotation.reports.statistics.contradictions import contradictions_in
from annotation.reports.statistics.forecast import WHY_NO_DATE
from annotation.reports.statistics.quick_votes import quick_votes
from annotation.reports.statistics.workload import workload_of
from annotation.screening.under_way import screening_under_way
from annotation.side_by_side.progress import side_by_side_progress
from common.transactions import snapshot
from corpora.counts import corpus_counts
from corpora.models import Goal, Member, Project
from workspace.next_steps import next_steps

# With more complete pairs than this, the checks are counted on their own pages alone.
_CHECKED_AT_A_GLANCE = 10_000


def overview_of(member: Member) -> dict[str, Any]:
    project, results, own = member.project, known_results(member), Annotator.objects.of(member)
    own.project, has_tasks = project, project.tasks.under_way().exists()
    facts: dict[str, Any] = {
        "project": project,
        "jobs": list(project.jobs.active().order_by("pk")) if member.is_lead else [],
        "counts": corpus_counts(project),
        **countable_pairs(member).aggregate(pairs=Count("*"), complete=Count("completed_at")),
        "results": results,
        "outcomes": count_outcomes(results),
        "rule": Rule.of(project),
        "own": None,
        "workload": None,
        "ranking": project.rankings.defer("curve").current() if member.is_lead else None,
        "side_by_side": side_by_side_progress(project),
        "screening": screening_under_way(project) if member.is_lead and has_tasks else None,
        "has_tasks": has_tasks,
    }
    if member.is_lead and not facts["ranking"]:
        ranking_job = project.jobs.to_watch("rank")
        facts["failed_job"] = ranking_job if ranking_job and not ranking_job.is_active else None
    # Links alone make pairs too, but no queue.
    queued = project.pairs.exclude(method=LINKED, completed_at__isnull=False)
    facts["has_queue"] = queued.exists() if facts["side_by_side"] else facts["pairs"] > 0
    facts["unseen"] = max(facts["complete"] - facts["outcomes"]["complete"], 0) if is_blind(member) else 0
    if member.is_lead and facts["pairs"]:
        facts |= _outlook(member, own)
        if 0 < facts["outcomes"]["complete"] <= _CHECKED_AT_A_GLANCE:
            quick = quick_votes(project, results).count()
            facts["checks"] = {"contradictions": len(contradictions_in(results)), "quick": quick}
    elif member.annotates:
        facts["own"] = progress_of(own)
    return facts | {"steps": [] if project.archived_at else next_steps(member, own, facts)}


def estimate_in(facts: dict[str, Any], member: Member) -> dict[str, Any]:
    """It is about verified alignments, which a project that wants a large corpus does not collect."""
    if (
        not facts["ranking"]
        or member.project.goal == Goal.LARGE
        or facts["outcomes"]["aligned"] < LEAST_FOUND
    ):
        return {}
    estimate = shown_estimate(estimate_for(member, facts["results"]))
    is_due, is_checked = (
        estimate_jobs(member.project).active().exists(),
        standing_checks(member.project).exists(),
    )
    return {"estimate": estimate, "awaits_estimate": is_due, "is_checked": is_checked}


def progress_by_project(user: User, projects: list[Project]) -> dict[int, dict[str, int]]:
    """For the list of projects: the pairs that this user may count, where there are any."""
    pairs = Pair.objects.filter(project__in=projects).values_list("project")
    with snapshot():
        hidden = unseen_links(user, projects)
        counts = list(pairs.annotate(Count("pk"), Count("completed_at")))
    return {
        pk: {"pairs": total - hidden[pk], "complete": complete - hidden[pk]}
        for pk, total, complete in counts
        if total > hidden[pk]
    }


def side_by_side_by_project(projects: list[Project]) -> dict[int, dict[str, int]]:
    """For the list of projects: how many document pairs are finished, where any has been submitted."""
    compared = Project.objects.filter(
        pk__in=Comparison.objects.filter(project__in=projects).values("project")
    )
    return {
        project.pk: {"document_pairs": progress.document_pairs, "complete": progress.complete}
        for project in compared
        if (progress := side_by_side_progress(project))
    }


def _outlook(member: Member, own: Annotator) -> dict[str, Any]:
    workload, pace = workload_of(member.project), pace_of(member.project)
    return {
        "workload": workload,
        "own": next((vars(person) for person in workload.people if person.id == own.pk), None),
        "pace": pace,
        "seconds_to_go": workload.votes_to_go * pace["seconds_per_vote"],
        "why_no_date": WHY_NO_DATE.get(workload.forecast.undefined or ""),
    }
