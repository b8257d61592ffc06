"""A project's course from documents to export, without the stages that it doesn't use."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

from annotation.candidates.automatic.versions import current_version
from annotation.reports.precision import findings as precision
from annotation.reports.recall.check import findings as recall
from corpora.models import Goal, Member

# By the page that it opens, each stage's name and what happens there.
_STAGES = {
    "documents": (_("Documents"), _("Add your texts")),
    "screening": (_("Screening"), _("Keep the likely pairs")),
    "candidates": (_("Judging"), _("People judge pairs")),
    "disputes": (_("Disputes"), _("Decide where they differ")),
    "automatic": (_("The rest"), _("A model aligns it")),
    "precision": (_("Checks"), _("Precision and recall")),
    "review": (_("Review"), _("Say what was changed")),
    "export": (_("Export"), _("Download the corpus")),
}
# The stage of a step whose page is no stage's own. All other steps belong to judging.
_STAGE_OF_PAGE = {
    "screen": "screening",
    "recall": "precision",
    "review-groups": "review",
    "review-figures": "review",
    "group-disputes": "review",
}


@dataclass(frozen=True)
class Stage:
    page: str
    name: str
    about: str
    is_done: bool
    is_current: bool


def course_of(member: Member, facts: dict[str, Any]) -> list[Stage]:
    """`facts` are the overview's, so the course tells of no result that the member has not opened."""
    if not member.is_lead or not facts["steps"]:
        return []
    done, current = _progress(member, facts)
    return [
        Stage(_page_of(page, member), str(name), str(about), done[page] and page != current, page == current)
        for page, (name, about) in _STAGES.items()
        if page in done
    ]


def _page_of(stage: str, member: Member) -> str:
    return "judge" if stage == "candidates" and member.annotates else stage


def _progress(member: Member, facts: dict[str, Any]) -> tuple[dict[str, bool], str]:
    """For each stage that the project uses, whether it is done; and the stage that it has reached."""
    project, compared = member.project, facts["side_by_side"]
    has_work, is_comparing = bool(facts["pairs"] or compared), bool(compared and compared.left)
    is_judged = has_work and facts["complete"] == facts["pairs"] and not is_comparing
    done = {
        "documents": facts["counts"]["documents"] > 0,
        "candidates": is_judged,
        "disputes": is_judged and not facts["unseen"] and not facts["outcomes"]["disputed"],
        "export": False,
    }
    page = facts["steps"][0].page
    current = _STAGE_OF_PAGE.get(page, page)
    if facts["screening"]:
        done["screening"] = not facts["screening"].pairs_left
    if project.scheme_version:
        done["review"] = current == "export"
    version = current_version(project)
    if project.goal == Goal.LARGE or (version and project.goal != Goal.VERIFIED):
        is_checked = bool(version) and precision.standing_checks(project).filter(version=version).exists()
        is_past, is_checking = current in ("review", "export"), is_checked or recall.check_under_way(project)
        done |= {"automatic": version is not None, "precision": is_checked and is_past and is_judged}
        # A check's pairs are judged and settled like any others, but that is no step back.
        if is_checking and not is_past and current != "automatic":
            return done | {"candidates": True, "disputes": True}, "precision"
        if any(job.kind == "align" for job in facts["jobs"]):
            current = "automatic"
    if current not in done:
        current = "candidates" if done["documents"] else "documents"
    return done, current
