"""Where a project stands, and what a member should do next."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from annotation.candidates.automatic.goal import budget_of
from annotation.candidates.pace import pace_of
from annotation.candidates.ranking.changes import was_dropped
from annotation.core.results import (
    count_outcomes,
    count_unseen_answers,
    countable_pairs,
    is_blind,
    known_answers,
    known_results,
    unseen_links,
)
from annotation.core.rule import Rule
from annotation.core.tasks import askable_tasks, groups_for
from annotation.judging.progress import progress_of, why_empty
from annotation.models import LINKED, Annotator, Comparison, Origin, Pair
from annotation.reports.automatic.stages import Stage, stage_of
from annotation.reports.recall.check.findings import standing_checks
from annotation.reports.recall.running.refreshing import estimate_for, estimate_jobs
from annotation.reports.recall.running.showing import LEAST_FOUND, shown_estimate
from annotation.reports.statistics.contradictions import contradictions_in
from annotation.reports.statistics.forecast import WHY_NO_DATE
from annotation.reports.statistics.quick_votes import quick_votes
from annotation.reports.statistics.workload import Workload, workload_of
from annotation.review.disputes.deciding import decidable_by
from annotation.review.regrouping import catch_up
from annotation.screening.standing import screening_under_way
from annotation.side_by_side.document_pairs import count_awaiting, next_document_pair
from annotation.side_by_side.progress import side_by_side_progress
from annotation.team.resegmenting.changes import awaits_ranking
from annotation.team.resegmenting.flags import flagged_segments
from common.transactions import snapshot
from corpora.counts import corpus_counts
from corpora.models import Goal, Member, Project

# With more complete pairs than this, the checks are counted on their own pages alone.
_CHECKED_AT_A_GLANCE = 10_000


@dataclass(frozen=True)
class Step:
    text: str
    action: str = ""
    page: str = ""
    offers_fewer_votes: bool = False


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
    return facts | {"steps": [] if project.archived_at else _next_steps(member, own, facts)}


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


def _next_steps(member: Member, own: Annotator, facts: dict[str, Any]) -> list[Step]:
    steps = _setting_up(member, facts) if member.is_lead else []
    if facts["own"] and (left := facts["own"]["left"]):
        text = ngettext("%s pair is waiting for you.", "%s pairs are waiting for you.", left) % f"{left:,}"
        steps.append(Step(text, _("Judge pairs"), "judge"))
    if member.annotates and facts["has_tasks"] and (passages := askable_tasks(own).count()):
        text = ngettext(
            "%s passage is waiting for you to screen.", "%s passages are waiting for you to screen.", passages
        )
        steps.append(Step(text % f"{passages:,}", _("Screen passages"), "screen"))
    if member.annotates and (awaiting := count_awaiting(own)):
        text = _("Documents begun side by side are waiting for you: %s to compare.") % f"{awaiting:,}"
        steps.append(Step(text, _("Compare documents"), "next-comparison"))
    if disputed := facts["outcomes"]["disputed"]:
        text = ngettext("%s pair is disputed.", "%s pairs are disputed.", disputed) % f"{disputed:,}"
        steps.append(Step(text, _("Settle disputes"), "disputes"))
    steps = (steps + _reviewing(member, own, facts)) or _going_on(member, facts)
    if member.is_lead and _goes_on_unranked(facts):
        steps += _ranking(member, facts)
    return steps


def _reviewing(member: Member, own: Annotator, facts: dict[str, Any]) -> list[Step]:
    """Without numbers, which would tell how pairs were settled that this member has not seen."""
    if not member.project.scheme_version:
        return []
    review = catch_up(member.project)
    if review is None:
        return [
            Step(
                _("The review has its questions, and has not been started."), _("Start the review"), "review"
            )
        ] * member.is_lead
    steps = []
    may_have_more = facts["unseen"] and not review.stopped_at and review.sample is None
    if member.annotates and (may_have_more or groups_for(own, unopened_too=True).exists()):
        steps.append(Step(_("Groups are being reviewed."), _("Review groups"), "review-groups"))
    elif member.is_lead and review.tasks.to_review().exists():
        steps.append(Step(_("Groups are being reviewed."), _("See the review"), "review"))
    if decidable_by(member, known_answers(member)).up_to_date().filter(disputed=True).exists():
        steps.append(Step(_("Reviewers differ on some groups."), _("Settle the groups"), "group-disputes"))
    elif not steps and count_unseen_answers(member):
        steps.append(
            Step(_("More groups have all their answers."), _("See what was found"), "review-figures")
        )
    return steps


def _setting_up(member: Member, facts: dict[str, Any]) -> list[Step]:
    project, steps = member.project, []
    if not facts["counts"]["documents"]:
        return [Step(_("The project has no documents yet."), _("Add documents"), "documents")]
    if flagged := flagged_segments(project).count():
        text = ngettext(
            "%s segment is flagged as badly cut.", "%s segments are flagged as badly cut.", flagged
        )
        steps.append(Step(text % f"{flagged:,}", _("Mend segments"), "flags"))
    ranking = [] if _goes_on_unranked(facts) else _ranking(member, facts)
    if facts["screening"] and facts["screening"].is_stuck:
        steps.append(Step(_("Nobody here can screen what is left."), _("See the screening"), "screening"))
    return steps + (ranking or _budgeting(project)) + _staffing(member, facts["rule"], facts["workload"])


def _budgeting(project: Project) -> list[Step]:
    budget = budget_of(project) if project.goal == Goal.LARGE else None
    if budget is None or budget.spare >= 0 or not project.pairs.withdrawable().exists():
        return []
    text = _("At the team's pace, the queue takes more of your hours than the check can spare.")
    return [Step(text, _("Set the goal again"), "candidates")]


def _goes_on_unranked(facts: dict[str, Any]) -> bool:
    """Pairs that were imported, or have outlasted their ranking, are judged and exported without one."""
    return facts["has_queue"] and facts["ranking"] is None


def _ranking(member: Member, facts: dict[str, Any]) -> list[Step]:
    project, ranking = member.project, facts["ranking"]
    if facts["side_by_side"] and not project.pairs.filter(origin=Origin.RANKED).exists():
        return []
    if awaits_ranking(ranking):
        return [Step(_("Passages have been resegmented since the ranking."), _("Rank again"), "candidates")]
    if ranking is None and was_dropped(project):
        text = _(
            "The ranking no longer holds, as documents were deleted, its model changed or the project moved."
        )
        return [Step(text, _("Rank again"), "candidates")]
    if ranking is None and stage_of(member) not in (None, Stage.UNALIGNED):
        return []
    if ranking is None and not project.goal and not facts["pairs"]:
        text = _("Say what you want from the project, and how much time you have. The pairs are then ranked.")
        return [Step(text, _("Find candidates"), "candidates")]
    if ranking is None or ranking.segments != facts["counts"]["segments"]:
        return [Step(_("There are documents that have not been ranked."), _("Find candidates"), "candidates")]
    if not facts["pairs"] and project.goal != Goal.LARGE and not facts["screening"]:
        return [Step(_("The pairs are ranked. Choose how many to judge."), _("Choose pairs"), "candidates")]
    return []


def _staffing(member: Member, rule: Rule, workload: Workload | None) -> list[Step]:
    invite = _("Invite annotators")
    if member.project.members.judging().count() < rule.people:
        text = _("The project asks for %s, and too few members judge pairs.") % rule
        return [Step(text, invite, "people", offers_fewer_votes=rule.people > 1)]
    if workload and (count := workload.short_handed_topics):
        text = ngettext(
            "%d topic is given to fewer people than its pairs need votes.",
            "%d topics are given to fewer people than their pairs need votes.",
            count,
        )
        return [Step(text % count, _("Give out topics"), "topics")]
    if workload and workload.is_stuck:
        text = _(
            "Nobody here can give the remaining votes: each has voted on those pairs or seen their votes."
        )
        return [Step(text, invite, "people", offers_fewer_votes=rule.people > 1)]
    return []


def _going_on(member: Member, facts: dict[str, Any]) -> list[Step]:
    progress = facts["side_by_side"]
    if not progress or not progress.left:
        return [_waiting_or_ending(member, facts)]
    text = (
        ngettext(
            "%s document pair has yet to be finished side by side.",
            "%s document pairs have yet to be finished side by side.",
            progress.left,
        )
        % f"{progress.left:,}"
    )
    if member.annotates and next_document_pair(Annotator.objects.of(member)):
        comparing = Step(text, _("Compare documents"), "next-comparison")
    else:
        comparing = Step(text, _("See who has submitted"), "comparisons")
    return [comparing, _waiting_or_ending(member, facts)] if facts["has_queue"] else [comparing]


def _has_unseen_submissions(member: Member) -> bool:
    """Whether they brought links or disputes must not show, so it goes by their time alone."""
    seen_at, submitted = Annotator.objects.of(member).results_seen_at, member.project.comparisons.submitted()
    return is_blind(member) and (submitted.filter(finished_at__gt=seen_at) if seen_at else submitted).exists()


def _aligning_the_rest(member: Member) -> Step | None:
    again = _("Align again"), "automatic"
    match stage_of(member):
        case Stage.UNALIGNED:
            return Step(
                _("The queue is done, and the model can take over."), _("Align the rest"), "automatic"
            )
        case Stage.SEGMENTS_CHANGED:
            return Step(_("The documents have changed since the automatic alignment."), *again)
        case Stage.MORE_LABELS:
            return Step(_("The model has not learnt from the latest pairs."), *again)
        case Stage.UNCHECKED:
            text = _("The rest is aligned. Choose a threshold, and measure how many links are right.")
            return Step(text, _("See the alignment"), "automatic")
        case Stage.CHECKED:
            return Step(_("The rest is aligned, and its check is done."), _("Export"), "export")
    return None


def _waiting_or_ending(member: Member, facts: dict[str, Any]) -> Step:
    if facts["screening"] and facts["screening"].pairs_left:
        return Step(_("Pairs are being screened."), _("See the screening"), "screening")
    if (
        member.is_lead
        and facts["has_tasks"]
        and member.project.tasks.under_way().exclude(recall_check=None).exists()
    ):
        return Step(_("The passages of a check of recall are being read."), _("See the check"), "recall")
    # Unseen pairs may be disputed, and settling those first gives the model more to learn from.
    is_done = facts["complete"] == facts["pairs"] and not facts["unseen"]
    if member.is_lead and is_done and not facts["jobs"] and (step := _aligning_the_rest(member)):
        return step
    if facts["jobs"] and is_done and member.project.goal:
        return Step(_("The next step shows here when the job is done."))
    if (facts["pairs"] or facts["side_by_side"]) and facts["complete"] == facts["pairs"]:
        if facts["unseen"] or not member.is_lead or _has_unseen_submissions(member):
            return Step(_("Every pair so far has its votes."), _("See the agreement"), "agreement")
        text = _("Every pair so far is settled. Export the corpus, or add more pairs.")
        return Step(text, _("Export"), "export")
    if member.annotates:
        return Step(why_empty(Annotator.objects.of(member))["message"])
    return Step(_("The annotators have pairs to judge."), _("Watch the agreement"), "agreement")
