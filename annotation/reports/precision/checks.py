"""Starting a check of precision, drawing its sample, and abandoning it."""

import secrets
from collections.abc import Iterator

import numpy as np
from django.db import transaction
from django.db.models import Count, Max
from django.utils import timezone
from django.utils.translation import gettext as _

from aligner.precision import Lottery
from annotation.candidates.automatic.links import is_at_least, predictions
from annotation.candidates.automatic.versions import freeze, require_version
from annotation.core.blind_checks import bar_all_from_checks, lift_bars, topics_not_blind
from annotation.core.mixing import mix_in
from annotation.core.pairs import check_room, withdraw
from annotation.models import CheckedPair, Origin, PrecisionCheck
from annotation.reports.precision.costs import pairs_to_add
from annotation.reports.precision.findings import check_under_way
from common.errors import Refused
from common.transactions import snapshot
from corpora.models import Project, Segment
from corpora.projects import enqueue_in_turn, lock_project
from jobs.claims import Claim
from jobs.models import JobQuerySet

JOB_KIND = "precision-check"
# Ids of a topic and two segments.
Drawn = list[tuple[int, int, int]]


@transaction.atomic
def start_check(
    *, project: Project, size: int, version: int | None = None, seed: int | None = None
) -> PrecisionCheck:
    """`version` is the number of the one whose cost the lead saw."""
    lock_project(project.pk)
    current = require_version(project)
    if version not in (None, current.number):
        raise Refused(_("The automatic alignment has just changed. Look at it again."), "version_replaced")
    _require_none_under_way(project, project.jobs)
    check_room(project, size + pairs_to_add(project, size))
    freeze(current)
    check = project.precision_checks.create(
        version=current, size=size, seed=secrets.randbits(31) if seed is None else seed
    )
    check.job = enqueue_in_turn(project, JOB_KIND, _("Draw a check of precision"), check_id=check.pk)
    check.save(update_fields=["job"])
    return check


def draw(claim: Claim, check_id: int) -> None:
    check = PrecisionCheck.objects.select_related("project", "version").get(pk=check_id)
    project, random = check.project, np.random.default_rng(check.seed)
    # A job that is tried again did not come through `start_check`.
    _require_none_under_way(project, project.jobs.filter(pk__gt=claim.job.pk))
    claim.report(0, _("Drawing the sample"))
    with snapshot():
        links, others = _sample(check, random)
        segments = Segment.objects.of(project).current().aggregate(count=Count("pk"), last=Max("pk"))
    check.size, check.segments, check.last_segment = len(links), segments["count"], segments["last"]
    with claim.publishing():
        lock_project(project.pk)
        check.drawn_at = timezone.now()
        check.save()
        ids, sampled = mix_in(project, links + others, Origin.CHECK, random), {row[1:] for row in links}
        CheckedPair.objects.bulk_create(
            CheckedPair(precision_check=check, pair_id=pk, is_link=ends in sampled)
            for ends, pk in ids.items()
        )
        bar_all_from_checks(project.pk)


def _sample(check: PrecisionCheck, random: np.random.Generator) -> tuple[Drawn, Drawn]:
    """Links, and pairs that the model rejected. It also counts the links, in `check`."""
    project, not_blind = check.project, topics_not_blind(check.project)
    links, others = Lottery(check.size, random), Lottery(pairs_to_add(project, check.size), random)
    for topic_id, rows, is_link in _predicted(check):
        if topic_id in not_blind:
            check.left_out += int(is_link.sum())
        else:
            links.enter(rows[is_link])
            others.enter(rows[~is_link])
    check.links = links.entered
    if not check.links:
        raise Refused(why_no_links(left_out=check.left_out), "nothing_to_check")
    return links.winners, others.winners[: pairs_to_add(project, len(links.winners))]


def _predicted(check: PrecisionCheck) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    for topic_id, found in predictions(check.version, check.project.pairs.complete()):
        rows = np.column_stack([np.full(len(found), topic_id), found["a"], found["b"]])
        yield topic_id, rows, is_at_least(found, check.version.threshold)


def why_no_links(*, left_out: int) -> str:
    if left_out:
        return _(
            "Too few people are left who have not seen the model's predictions, so no link can be judged "
            "blind. Invite someone new, or ask for fewer votes a pair."
        )
    return _("This version has no automatic link left to check.")


def _require_none_under_way(project: Project, jobs: JobQuerySet) -> None:
    if jobs.active().filter(kind=JOB_KIND).exists() or check_under_way(project):
        raise Refused(_("A check is under way. Let it finish, or abandon it."), "check_under_way")


@transaction.atomic
def abandon(check: PrecisionCheck) -> None:
    """Its pairs that nobody was shown leave the queue. The others go on as any pair, with their votes."""
    project = check.project
    lock_project(project.pk)
    check.refresh_from_db()
    if check.abandoned_at:
        return
    if check != check_under_way(project):
        raise Refused(_("Only a check that is under way can be abandoned."), "not_under_way")
    check.abandoned_at = timezone.now()
    check.save(update_fields=["abandoned_at"])
    pair_ids = list(check.drawn.values_list("pair", flat=True))
    check.drawn.all().delete()
    lift_bars(project.pk, pair_ids)
    withdraw(project.pairs.filter(origin=Origin.CHECK))
