"""What a member should do next. The first step is the one that the overview puts forward."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.candidates.automatic.goal import budget_of
from annotation.candidates.automatic.versions import current_version
from annotation.candidates.ranking.changes import was_dropped
from annotation.core.results import (
    count_unseen_answers,
    is_blind,
    known_answers,
)
from annotation.core.rule import Rule
from annotation.core.tasks import askable_tasks, groups_for
from annotation.judging.progress import why_empty
from annotation.models import Annotator, Origin
from annotation.reports.automatic.stages import Stage, stage_of
from annotation.reports.recall.check.findings import standing_checks
from annotation.reports.statistics.workload import Workload
from annotation.review.disputes.deciding import decidable_by
from annotation.review.regrouping import catch_up
from annotation.side_by_side.document_pairs import count_awaiting, next_document_pair
from annotation.team.resegmenting.changes import awaits_ranking
from annotation.team.resegmenting.flags import flagged_segments
from corpora.models import Goal, Member, Project, Role

# The jobs that lead from an upload to a queue.
_PREPARING = ("upload", "rank", "rank-by-predictions", "goal", "fill")
# How long the overview points to a calibration round that has closed.
_TIME_TO_TALK = timedelta(days=1)


@dataclass(frozen=True)
class Aside:
    text: str
    page: str


@dataclass(frozen=True)
class Step:
    text: str
    action: str = ""
    page: str = ""
    # Where nothing is left to choose, the button does the deed: it sends `fields` to this route.
    deed: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    otherwise: Aside | None = None

    @property
    def offers_fewer_votes(self) -> bool:
        return self.otherwise is not None and self.otherwise.page == "votes-needed"


def next_steps(member: Member, own: Annotator, facts: dict[str, Any]) -> list[Step]:
    if any(job.kind == "upload" for job in facts["jobs"]) and not facts["pairs"]:
        return [Step(_("The documents are being stored."))]
    steps = _setting_up(member, facts) if member.is_lead else []
    has_work = member.is_lead and facts["counts"]["documents"]
    staffing = _staffing(member, facts["rule"], facts["workload"]) if has_work else []
    # Once a link is out, the lead can only wait for it to be used.
    if staffing and staffing[0].deed:
        steps, staffing = steps + staffing, []
    if facts["own"] and (left := facts["own"]["left"]):
        text = ngettext("%s pair is waiting for you.", "%s pairs are waiting for you.", left) % f"{left:,}"
        steps.append(Step(text, _("Judge pairs"), "judge"))
    if member.annotates and facts["has_tasks"] and (passages := askable_tasks(own).count()):
        text = ngettext(
            "%s passage is waiting for you to read.", "%s passages are waiting for you to read.", passages
        )
        steps.append(Step(text % f"{passages:,}", _("Read passages"), "screen"))
    if member.annotates and (awaiting := count_awaiting(own)):
        text = _("Documents begun side by side are waiting for you: %s to compare.") % f"{awaiting:,}"
        steps.append(Step(text, _("Compare documents"), "next-comparison"))
    if disputed := facts["outcomes"]["disputed"]:
        text = ngettext("%s pair is disputed.", "%s pairs are disputed.", disputed) % f"{disputed:,}"
        steps.append(Step(text, _("Settle disputes"), "disputes"))
    steps = (steps + _reviewing(member, own, facts) + staffing) or _when_nothing_waits(member, facts)
    if member.is_lead and _goes_on_unranked(facts):
        steps += _ranking(member, facts)
    return steps


def calibration_steps(project: Project) -> list[Step]:
    """For the page alone. Programs rely on the steps that the API has always given."""
    latest = None if project.archived_at else project.calibration_rounds.order_by("number").last()
    if latest is None or (latest.closed_at and latest.closed_at < timezone.now() - _TIME_TO_TALK):
        return []
    if latest.closed_at:
        text = _("The calibration round is over. Talk about the pairs on which people differed.")
    else:
        text = _("A calibration round is under way, in which everyone judges the same pairs first.")
    return [Step(text, _("See the round"), "calibration")]


def _reviewing(member: Member, own: Annotator, facts: dict[str, Any]) -> list[Step]:
    """Without numbers, which would tell how pairs were settled that this member has not seen."""
    if not member.project.scheme_version:
        return []
    review = catch_up(member.project)
    if review is None:
        text = _("The review has its questions, and has not been started.")
        return [Step(text, _("Start the review"), "review")] if member.is_lead else []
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
    return steps + (ranking or _budgeting(project))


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
    is_preparing = any(job.kind in _PREPARING for job in facts["jobs"])
    if is_preparing and not facts["pairs"]:
        return [Step(_("Monalign is looking for the pairs that are worth judging."))]
    if is_preparing and project.goal:
        return []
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
        text = _("Say what you want from the project, and how much time you have.")
        return [Step(text, _("Set the goal"), "candidates")]
    if ranking is None or ranking.segments != facts["counts"]["segments"]:
        if project.goal and not facts["pairs"] and not facts["has_tasks"]:
            return [_starting(member)]
        if project.goal_hours and ranking:
            text = _(
                "Documents have been added. Set the goal again, with more hours, to judge their pairs too."
            )
            return [Step(text, _("Add hours"), "candidates")]
        return [Step(_("There are documents that have not been ranked."), _("Rank the pairs"), "candidates")]
    if not facts["pairs"] and not ranking.candidates:
        return [Step(f"{_('No pairs were found.')} {ranking.why_empty}", _("See the documents"), "documents")]
    if not facts["pairs"] and project.goal != Goal.LARGE and not facts["screening"]:
        return [Step(_("The pairs are ranked. Choose how many to judge."), _("Choose pairs"), "candidates")]
    return []


def _starting(member: Member) -> Step:
    return Step(
        _("The documents are in. Monalign can now find the pairs that are worth judging."),
        _("Start judging") if member.annotates and member.project.goal_hours else _("Find the pairs"),
        "candidates",
        deed="start",
        otherwise=Aside(_("Or choose the pairs yourself."), "candidates"),
    )


def _inviting(project: Project, rule: Rule, text: str) -> Step:
    fewer = Aside(_("Or ask for fewer votes."), "votes-needed") if rule.people > 1 else None
    if project.invitations.usable().exists():
        return Step(text, _("See the invitation"), "people", otherwise=fewer)
    return Step(text, _("Invite annotators"), "people", "invite", {"role": Role.ANNOTATOR.value}, fewer)


def _staffing(member: Member, rule: Rule, workload: Workload | None) -> list[Step]:
    if member.project.members.judging().count() < rule.people:
        text = _("The project asks for %s, so it needs more people who judge.") % rule
        return [_inviting(member.project, rule, text)]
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
        return [_inviting(member.project, rule, text)]
    return []


def _when_nothing_waits(member: Member, facts: dict[str, Any]) -> list[Step]:
    progress = facts["side_by_side"]
    if not progress or not progress.left:
        step = _after_the_queue(member, facts)
        return [step, *_completing_groups(member.project)] if step.page == "export" else [step]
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
    return [comparing, _after_the_queue(member, facts)] if facts["has_queue"] else [comparing]


def _completing_groups(project: Project) -> list[Step]:
    """Without a count, as finding the likely links takes too long for the overview."""
    if project.goal != Goal.VERIFIED or len(project.sides) < 2:
        return []
    text = _("The groups show whether a passage that was split or merged lacks a partner.")
    return [Step(text, _("See the groups"), "groups")]


def _has_unseen_submissions(member: Member) -> bool:
    """Whether they brought links or disputes must not show, so it goes by their time alone."""
    seen_at, submitted = Annotator.objects.of(member).results_seen_at, member.project.comparisons.submitted()
    return is_blind(member) and (submitted.filter(finished_at__gt=seen_at) if seen_at else submitted).exists()


def _aligning_the_rest(member: Member) -> Step | None:
    again = _("Align again"), "automatic"
    match stage_of(member):
        case Stage.UNALIGNED:
            text = _("The judging is done, and the model can take over.")
            return Step(text, _("Align the rest"), "automatic", deed="automatic")
        case Stage.SEGMENTS_CHANGED:
            return Step(_("The documents have changed since the automatic alignment."), *again)
        case Stage.MORE_LABELS:
            return Step(_("The model has not learnt from the latest pairs."), *again)
        case Stage.UNCHECKED:
            text = _("The rest is aligned. A sample now shows how many of the model's links are right.")
            looking = Aside(_("Or first choose between more links and surer ones."), "automatic")
            return Step(text, _("Measure the precision"), "precision", otherwise=looking)
        case Stage.CHECKED:
            return _after_the_precision(member.project)
    return None


def _after_the_precision(project: Project) -> Step:
    if standing_checks(project).filter(version=current_version(project)).exists():
        figures = Aside(_("See the figures to quote."), "recall")
        return Step(_("Precision and recall are measured."), _("Export"), "export", otherwise=figures)
    text = _("The precision is measured. A second sample shows how many alignments were missed.")
    return Step(
        text, _("Measure the recall"), "recall", otherwise=Aside(_("Or export without it."), "export")
    )


def _after_the_queue(member: Member, facts: dict[str, Any]) -> Step:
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
        if not member.is_lead:
            disputes = Aside(_("Or settle the pairs on which you differ."), "disputes")
            text = _("Every pair so far has its votes.")
            return Step(text, _("See the agreement"), "agreement", otherwise=disputes)
        if facts["unseen"] and facts["rule"].people == 1:
            text = _("Every pair so far has its vote. Any that were marked as unsure now need a decision.")
            return Step(text, _("Settle disputes"), "disputes")
        if facts["unseen"] or _has_unseen_submissions(member):
            text = _("Every pair so far has its votes. Any on which people differ now need a decision.")
            return Step(
                text,
                _("Settle disputes"),
                "disputes",
                otherwise=Aside(_("Or see the agreement first."), "agreement"),
            )
        more = Aside(_("Or judge more pairs, to find more alignments."), "candidates")
        return Step(_("Every pair so far is settled."), _("Export"), "export", otherwise=more)
    if member.annotates:
        return Step(why_empty(Annotator.objects.of(member))["message"])
    return Step(_("The annotators have pairs to judge."), _("Watch the agreement"), "agreement")
