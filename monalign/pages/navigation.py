"""A project's tabs, and the pages under each."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Literal

from django import template
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from corpora.models import Member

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


TABS = [
    (
        _("Overview"),
        [
            Page("project", _("Status")),
            Page("trends", _("Trends"), "leads"),
            Page("annotators", _("Annotators"), "leads", "set-aside"),
            Page("document-map", _("Map"), "leads"),
            Page("contradictions", _("Contradictions"), "leads"),
            Page("quick-votes", _("Quick votes"), "leads"),
            Page("pairs", _("All pairs"), "leads"),
        ],
    ),
    (
        _("Documents"),
        [
            Page(
                "documents",
                _("Documents"),
                beneath="document preview* import* ask-the-team delete-document delete-upload",
            ),
            Page("search", _("Search"), beneath="passage"),
            Page("candidates", _("Candidates"), "leads"),
            Page("screening", _("Screening"), "leads"),
            Page("predictions", _("Your own model"), "leads", "predictions-preview *own-model*"),
            Page("flags", _("Flagged segments"), "leads", "recut"),
        ],
    ),
    (
        _("Judge"),
        [
            Page("judge", _("Pairs"), "judges", "history screen"),
            Page("review-groups", _("Groups to review"), "judges", of_review=True),
        ],
    ),
    (_("Side by side"), [Page("comparisons", _("Side by side"), beneath="compare")]),
    (
        _("Disputes"),
        [Page("disputes", _("Pairs")), Page("group-disputes", _("Reviewed groups"), of_review=True)],
    ),
    (
        _("Results"),
        [
            Page("agreement", _("Agreement")),
            Page("automatic", _("Automatic alignment"), "leads", "automatic-* precision"),
            Page("recall", _("Recall"), "leads", "pilot"),
            Page("groups", _("Groups"), "leads"),
            Page("review", _("Review"), "leads", "scheme", of_review=True),
            Page("review-figures", _("What the review found"), of_review=True),
            Page("export", _("Export"), "leads", "restricted project-file"),
            Page("releases", _("Releases"), "leads"),
        ],
    ),
    (_("Summaries"), [Page("summaries", _("Summaries"), beneath="summary*")]),
    (
        _("Guidelines"),
        [
            Page("guidelines", _("Guidelines"), beneath="edit-guidelines"),
            Page("calibration", _("Calibration"), beneath="calibration-round"),
            Page("labels", _("Labels and tags"), "leads"),
        ],
    ),
    (
        _("Settings"),
        [
            Page("project-settings", _("General"), "leads", "delete-project"),
            Page("people", _("People"), "leads", "earlier-annotators"),
            Page("topics", _("Topics"), "leads"),
            Page("votes-needed", _("Votes needed"), "leads"),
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
        links = tuple(
            Link(page.label, reverse(page.route, args=[member.project_id]), page.covers(here))
            for page in pages
            if page.is_for(member, here)
        )
        if links:
            tabs.append(Link(label, links[0].url, any(link.is_current for link in links), links))
    return tabs
