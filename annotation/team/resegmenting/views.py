from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from annotation.models import Assignment, Recut, ResegmentKind
from annotation.team.resegmenting import changes
from annotation.team.resegmenting.flags import close_flags, flagged_segments
from common.errors import InputError
from common.pages import errors_as_messages, page_of
from corpora.access import lead_view
from corpora.models import Member, Segment

_CHANGES_SHOWN = 50


@lead_view
def flags(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    latest = project.recuts.select_related("author").prefetch_related("old", "new").order_by("-pk")
    context = {
        "page": page_of(request, flagged_segments(project), 50),
        "changes": latest[:_CHANGES_SHOWN],
        "awaits_ranking": changes.awaits_ranking(project.rankings.current()),
    }
    return render(request, "team/resegmenting/templates/flags.html", context)


@lead_view
def resegment(request: HttpRequest, member: Member, segment_id: int) -> HttpResponse:
    segment = get_object_or_404(Segment.objects.of(member.project), pk=segment_id)
    before, after = changes.adjacent_to(segment)
    if request.method == "POST":
        with errors_as_messages(request):
            messages.success(
                request, _outcome(_act(request, member, segment, {"before": before, "after": after}))
            )
            return redirect("flags", member.project_id)
    context = {
        "segment": segment,
        "marked": request.POST.get("marked", segment.text),
        "flags": segment.flags.filter(closed_at=None).select_related("author"),
        "is_excluded": changes.is_excluded(segment),
        "before": before,
        "after": after,
        "loss": _loss([segment]),
        "loss_before": before and _loss([segment, before]),
        "loss_after": after and _loss([segment, after]),
    }
    return render(request, "team/resegmenting/templates/resegment.html", context)


def _loss(segments: list[Segment]) -> str:
    pairs = changes.pairs_with(segments)
    counts = {"pairs": pairs.count(), "votes": Assignment.objects.voted().filter(pair__in=pairs).count()}
    return _("Pairs that retire: %(pairs)d. Votes that stop counting, and are kept: %(votes)d.") % counts


def _act(request: HttpRequest, member: Member, segment: Segment, adjacent: dict[str, Any]) -> Recut | None:
    match action := request.POST.get("action", ""):
        case "split":
            at = changes.cuts_marked_in(segment, request.POST.get("marked", ""))
            return changes.split_segment(member=member, segment=segment, at=at)
        case "before" | "after" if adjacent[action] and request.POST.get(action) == str(adjacent[action].pk):
            return changes.join_segments(member=member, segment=segment, other=adjacent[action])
        case "exclude":
            return changes.exclude_segment(member=member, segment=segment)
        case "restore":
            return changes.restore_segment(member=member, segment=segment)
        case "keep":
            close_flags(segment=segment)
            return None
    raise InputError(_("The segments here have changed since you opened the page. Look again."))


def _outcome(done: Recut | None) -> str:
    if done is None:
        return _("The segment stays as it is.")
    if done.kind == ResegmentKind.EXCLUDE:
        return _("The segment is excluded, and its pairs have retired.")
    names = ", ".join(done.new.order_by("start").values_list("name", flat=True))
    return _("New segments: %s. They are in the queue with any partners that their text had.") % names
