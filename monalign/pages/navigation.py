"""A project's tabs, and the pages under each."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Literal

from django import template
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from corpora.models import Goal, Member

if TYPE_CHECKING:
    from django_stubs_ext import StrPromise

register = template.Library()


@dataclass(frozen=True)
class Page:
    route: str
    label: "StrPromise"
    audience: Literal["members", "leads", "judges"] = "members"
    # Routes that are reached from this page, and count as part of it.
    beneath: str = ""
    # A project that has no scheme doesn't review, and is shown this page only while someone is on it.
    of_review: bool = False
    # It stands behind "More": always, or where the goal is to verify every alignment.
    is_rare: bool = False
    of_large_corpus: bool = False

    def is_folded(self, member: Member) -> bool:
        return self.is_rare or (self.of_large_corpus and member.project.goal == Goal.VERIFIED)

    def is_for(self, member: Member, here: str) -> bool:
        if self.of_review and not member.project.scheme_version and not self.covers(here):
            return False
        return {"members": True, "leads": member.is_lead, "judges": member.annotates}[self.audience]

    def covers(self, route: str) -> bool:
        return any(fnmatchcase(route, name) for name in (self.route, *self.beneath.split()))


@dataclass(frozen=True)
class Link:
    label: "StrPromise"
    url: str
    is_current: bool
    under: tuple["Link", ...] = ()
    more: tuple["Link", ...] = ()


TABS = [
    (_("Overview"), [Page("project", _("Overview"))]),
    (
        _("Documents"),
        [
            Page("documents", _("Documents"), beneath="document preview* delete-document delete-upload"),
            Page("search", _("Search"), beneath="passage"),
            Page("summaries", _("Summaries"), beneath="summary*"),
            Page("imports", _("Import earlier work"), "leads", "import* ask-the-team", is_rare=True),
            Page(
                "predictions", _("Your own model"), "leads", "predictions-preview *own-model*", is_rare=True
            ),
            Page("flags", _("Flagged segments"), "leads", "recut", is_rare=True),
        ],
    ),
    (
        _("Judge"),
        [
            Page("judge", _("Pairs"), "judges", "history screen"),
            Page("disputes", _("Disputes")),
            Page("review-groups", _("Groups to review"), "judges", of_review=True),
            Page("group-disputes", _("Disputed groups"), of_review=True),
            Page("comparisons", _("Side by side"), beneath="compare"),
            Page("guidelines", _("Guidelines"), beneath="edit-guidelines"),
            Page("calibration", _("Calibration"), beneath="calibration-round", is_rare=True),
            Page("screening", _("Screening"), "leads", is_rare=True),
        ],
    ),
    (
        _("Results"),
        [
            Page("agreement", _("Agreement")),
            Page(
                "automatic", _("Automatic alignment"), "leads", "automatic-* precision", of_large_corpus=True
            ),
            Page("recall", _("Recall"), "leads", "pilot"),
            Page("groups", _("Groups"), "leads"),
            Page("review", _("Review"), "leads", "scheme", of_review=True),
            Page("review-figures", _("What the review found"), of_review=True),
            Page("export", _("Export"), "leads", "restricted project-file"),
            Page("releases", _("Releases"), "leads"),
            Page("pairs", _("All pairs"), "leads", is_rare=True),
            Page("document-map", _("Map"), "leads", is_rare=True),
            Page("trends", _("Trends"), "leads", is_rare=True),
            Page("contradictions", _("Contradictions"), "leads", is_rare=True),
        ],
    ),
    (
        _("Team"),
        [
            Page("people", _("People"), "leads", "earlier-annotators"),
            Page("annotators", _("Annotators"), "leads", "set-aside"),
            Page("votes-needed", _("Votes needed"), "leads"),
            Page("topics", _("Topics"), "leads", is_rare=True),
            Page("quick-votes", _("Quick votes"), "leads", is_rare=True),
        ],
    ),
    (
        _("Settings"),
        [
            Page("project-settings", _("General"), "leads", "delete-project"),
            Page("candidates", _("Goal and queue"), "leads"),
            Page("labels", _("Labels and tags"), "leads"),
        ],
    ),
]


@register.simple_tag
def project_tabs(request: HttpRequest) -> list[Link]:
    member: Member | None = getattr(request, "member", None)
    if not member or not request.resolver_match:
        return []
    here, tabs = request.resolver_match.view_name, []
    for label, pages in TABS:
        usual: list[Link] = []
        more: list[Link] = []
        for page in pages:
            if page.is_for(member, here):
                link = Link(page.label, reverse(page.route, args=[member.project_id]), page.covers(here))
                (more if page.is_folded(member) and not link.is_current else usual).append(link)
        if len(more) == 1:
            usual.append(more.pop())
        if usual:
            tabs.append(
                Link(label, usual[0].url, any(link.is_current for link in usual), (*usual,), (*more,))
            )
    return tabs
