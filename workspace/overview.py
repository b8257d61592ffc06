"""Where a project stands, and what a member should do next."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from annotation.candidates.pace import pace_of
from annotation.core.results import count_outcomes, countable_pairs, is_blind, known_results, unseen_links
from annotation.core.rule import Rule
from annotation.judging.progress import progress_of, why_empty
from annotation.models import Annotator, Pair
from annotation.reports.statistics.contradictions import contradictions_in
from annotation.reports.statistics.forecast import WHY_NO_DATE
from annotation.reports.statistics.quick_votes import quick_votes
from annotation.reports.statistics.workload import Workload, workload_of
from annotation.side_by_side.document_pairs import count_awaiting
from annotation.team.resegmenting.changes import awaits_ranking
from annotation.team.resegmenting.flags import flagged_segments
from common.transactions import snapshot
from corpora.counts import corpus_counts
from corpora.models import Member, Project

# With more complete pairs than this, the checks are counted on their own pages alone.
_CHECKED_AT_A_GLANCE = 10_000


@dataclass(frozen=True)
class Step:
    text: str
    action: str = ""
    page: str = ""
    offers_fewer_votes: bool = False


def overview_of(member: Member) -> dict[str, Any]:
    project, results = member.project, known_results(member)
    facts: dict[str, Any] = {
        "project": project,
        "jobs": list(project.jobs.active().order_by("pk")) if member.is_lead else [],
        "counts": corpus_counts(project),
        **countable_pairs(member).aggregate(pairs=Count("*"), complete=Count("completed_at")),
        "outcomes": count_outcomes(results),
        "rule": Rule.of(project),
        "own": None,
        "workload": None,
    }
    facts["unseen"] = max(facts["complete"] - facts["outcomes"]["complete"], 0) if is_blind(member) else 0
    if member.is_lead and facts["pairs"]:
        facts |= _outlook(member)
        if 0 < facts["outcomes"]["complete"] <= _CHECKED_AT_A_GLANCE:
            quick = quick_votes(project, results).count()
            facts["checks"] = {"contradictions": len(contradictions_in(results)), "quick": quick}
    elif member.annotates:
        facts["own"] = progress_of(Annotator.objects.of(member))
    return facts | {"steps": [] if project.archived_at else _next_steps(member, facts)}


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


def _outlook(member: Member) -> dict[str, Any]:
    workload, pace = workload_of(member.project), pace_of(member.project)
    own_id = Annotator.objects.of(member).pk
    return {
        "workload": workload,
        "own": next((vars(person) for person in workload.people if person.id == own_id), None),
        "pace": pace,
        "seconds_to_go": workload.votes_to_go * pace["seconds_per_vote"],
        "why_no_date": WHY_NO_DATE.get(workload.forecast.undefined or ""),
    }


def _next_steps(member: Member, facts: dict[str, Any]) -> list[Step]:
    steps = _setting_up(member, facts) if member.is_lead else []
    if facts["own"] and (left := facts["own"]["left"]):
        text = ngettext("%s pair is waiting for you.", "%s pairs are waiting for you.", left) % f"{left:,}"
        steps.append(Step(text, _("Judge pairs"), "judge"))
    if member.annotates and (awaiting := count_awaiting(Annotator.objects.of(member))):
        text = _("Documents begun side by side are waiting for you: %s to compare.") % f"{awaiting:,}"
        steps.append(Step(text, _("Compare documents"), "next-comparison"))
    if disputed := facts["outcomes"]["disputed"]:
        text = ngettext("%s pair is disputed.", "%s pairs are disputed.", disputed) % f"{disputed:,}"
        steps.append(Step(text, _("Settle disputes"), "disputes"))
    return steps or [_waiting_or_ending(member, facts)]


def _setting_up(member: Member, facts: dict[str, Any]) -> list[Step]:
    project, steps = member.project, []
    if not facts["counts"]["documents"]:
        return [Step(_("The project has no documents yet."), _("Add documents"), "documents")]
    ranking = project.rankings.current()
    if flagged := flagged_segments(project).count():
        text = ngettext(
            "%s segment is flagged as badly cut.", "%s segments are flagged as badly cut.", flagged
        )
        steps.append(Step(text % f"{flagged:,}", _("Mend segments"), "flags"))
    if awaits_ranking(project):
        steps.append(
            Step(_("Passages have been resegmented since the ranking."), _("Rank again"), "candidates")
        )
    elif ranking is None or ranking.segments != facts["counts"]["segments"]:
        steps.append(
            Step(_("There are documents that have not been ranked."), _("Find candidates"), "candidates")
        )
    elif not facts["pairs"]:
        steps.append(
            Step(_("The pairs are ranked. Choose how many to judge."), _("Choose pairs"), "candidates")
        )
    return steps + _staffing(member, facts["rule"], facts["workload"])


def _staffing(member: Member, rule: Rule, workload: Workload | None) -> list[Step]:
    invite = _("Invite annotators")
    if member.project.members.filter(annotates=True).count() < rule.people:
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


def _waiting_or_ending(member: Member, facts: dict[str, Any]) -> Step:
    if facts["pairs"] and facts["complete"] == facts["pairs"]:
        if facts["unseen"] or not member.is_lead:
            return Step(_("Every pair has its votes."), _("See the agreement"), "agreement")
        return Step(_("Every pair is settled. Export the corpus, or add more pairs."), _("Export"), "export")
    if member.annotates:
        return Step(why_empty(Annotator.objects.of(member))["message"])
    return Step(_("The annotators have pairs to judge."), _("Watch the agreement"), "agreement")
