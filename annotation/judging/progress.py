"""How far an annotator has come, and what follows when nothing is left. None of it tells of a label."""

from django.db.models import Count, Exists, Min, OuterRef
from django.utils import timezone
from django.utils.timesince import timeuntil
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.core.eligibility import askable, meant_for, new_to, open_rounds
from annotation.core.rule import Rule
from annotation.core.tasks import askable_tasks
from annotation.models import Annotator, Assignment
from common.transactions import snapshot


def progress_of(annotator: Annotator) -> dict[str, int]:
    slots = annotator.assignments
    # How many votes a submission cast depends on what the others linked.
    submitted = annotator.votes.filter(side_by_side=True, assignment__isnull=False)
    return {
        "judged": slots.voted().count() - submitted.count(),
        "left": askable(annotator).count() + slots.reserved().count(),
    }


def held_with_progress(annotator: Annotator, pair_ids: list[int]) -> tuple[list[int], dict[str, int]]:
    """The pairs still held, and the progress, at one moment: a vote that lands meanwhile is in only one."""
    with snapshot():
        held = set(annotator.assignments.reserved().values_list("pair", flat=True))
        return [pk for pk in pair_ids if pk in held], progress_of(annotator)


def why_empty(annotator: Annotator) -> dict[str, str]:
    """Why there is nothing to judge, and what happens next."""
    project = annotator.project
    if project.archived_at:
        return _reason("archived", _("This project is archived. Judging goes on if a lead restores it."))
    if project.jobs.active().exclude(lane="").exists():
        return _reason("preparing", _("Pairs are being prepared. They will appear here by themselves."))
    if askable_tasks(annotator).exists():
        return _reason("to_screen", _("Passages are waiting for you to screen. What is kept comes here."))
    if project.tasks.under_way().exists():
        return _reason("screening", _("Passages are being screened. What is kept appears here by itself."))
    if not project.pairs.exists():
        message = _("No pairs have been chosen yet. They will appear here once a lead has added some.")
        return _reason("no_pairs", message)
    unjudged = project.pairs.open().filter(new_to(annotator))
    if unjudged.filter(calibration__in=open_rounds(project.pk)).exclude(meant_for(annotator)).exists():
        message = _("The pairs that are left belong to a calibration round that began before you joined.")
        return _reason("others_calibrating", message)
    held = Assignment.objects.reserved().filter(
        Exists(unjudged.filter(meant_for(annotator), pk=OuterRef("pair"))),
        annotator__in=project.annotators.all(),
    )
    # In one query: between two, the holder may vote, and nothing would be left to wait for.
    holding = held.aggregate(count=Count("pair", distinct=True), first=Min("expires_at"))
    if count := holding["count"]:
        wait = timeuntil(holding["first"], timezone.now())
        message = ngettext(
            "Others are holding the last pair. If they have stopped, you get it in %(wait)s.",
            "Others are holding the last %(count)d pairs. If they have stopped, you get them in %(wait)s.",
            count,
        )
        return _reason("held_by_others", message % {"count": count, "wait": wait})
    if project.pairs.with_room().exclude(meant_for(annotator)).exists():
        message = _("Nothing is left in your topics. The rest are given to others; a lead can give you more.")
        return _reason("topics_finished", message)
    if Rule.of(project).people == 1:
        return _reason(
            "finished", _("Every pair has its vote. A lead exports the corpus or adds more pairs.")
        )
    message = _(
        "You have judged every pair there is for you. When the others have too, the overview shows "
        "the next step."
    )
    return _reason("finished", message)


def _reason(code: str, message: str) -> dict[str, str]:
    return {"code": code, "message": message}
