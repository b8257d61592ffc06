"""Starting a check of recall, drawing its passages, and abandoning it."""

import secrets
from collections import defaultdict

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from aligner.recall_check.drawing import Passage, draw_check
from annotation.candidates.automatic.versions import current_version, freeze
from annotation.candidates.ranking.pools import Numbering, pools_for_recall
from annotation.core.answers import pairs_of, settle_tasks
from annotation.core.blind_checks import lift_bars
from annotation.core.pair_ids import Ends, ends_of
from annotation.models import CheckedPassage, KeptPair, RecallCheck, Task, TaskSlot
from annotation.reports.recall.check.findings import check_under_way
from annotation.reports.recall.check.planning import Links, links_to_check, plan_for
from annotation.reports.recall.reach import Reach, ranking_to_check
from common.errors import Refused
from common.transactions import snapshot
from corpora.models import Project
from corpora.projects import enqueue_in_turn, lock_project
from jobs.claims import Claim
from jobs.models import JobQuerySet

JOB_KIND = "recall-check"
MAX_SIZE = 2000


@transaction.atomic
def start_check(*, project: Project, size: int, seed: int | None = None) -> RecallCheck:
    """It covers the current automatic alignment too, and freezes it."""
    lock_project(project.pk)
    ranking, version = ranking_to_check(project), current_version(project)
    _require_none_under_way(project, project.jobs)
    if version:
        freeze(version)
    check = project.recall_checks.create(
        ranking=ranking, version=version, size=size, seed=secrets.randbits(31) if seed is None else seed
    )
    check.job = enqueue_in_turn(project, JOB_KIND, _("Draw a check of recall"), check_id=check.pk)
    check.save(update_fields=["job"])
    return check


def _require_none_under_way(project: Project, jobs: JobQuerySet) -> None:
    if jobs.active().filter(kind=JOB_KIND).exists() or check_under_way(project):
        raise Refused(_("A check is under way. Let it finish, or abandon it."), "check_under_way")


def draw(claim: Claim, check_id: int) -> None:
    check = RecallCheck.objects.select_related("project", "version").get(pk=check_id)
    project = check.project
    check.ranking = ranking_to_check(project)
    # A job that is tried again did not come through `start_check`.
    _require_none_under_way(project, project.jobs.filter(pk__gt=claim.job.pk))
    claim.report(0, _("Drawing the passages"))
    with snapshot():
        check.drawn_at, results = timezone.now(), project.pairs.complete()
        pools, numbering = pools_for_recall(check.ranking)
        links = links_to_check(check.version, results)
        plan = plan_for(pools, numbering, results, links)
        known = set(results.aligned().values_list("a", "b"))
        reach = Reach(check.ranking, check.drawn_at)
        check.verified = reach.count(results.aligned())
        check.verified_beside_links = reach.count(results.aligned().exclude(topic__in=links.other_topics))
    if not check.verified and not links.ends:
        raise Refused(
            _("No alignment has been found yet, so there is no recall to check."), "nothing_to_check"
        )
    sample = draw_check(plan, check.size, check.seed)
    check.size, check.design, check.segments = len(sample.passages), sample.design, check.ranking.segments
    check.links, check.left_out = len(links.ends), links.left_out
    drawn = [_drawn(check, numbering, passage, known, links) for passage in sample.passages]
    screeners = _screeners(project, [each.task for each in drawn])
    with claim.publishing():
        lock_project(project.pk)
        check.save()
        Task.objects.bulk_create(each.task for each in drawn)
        CheckedPassage.objects.bulk_create(drawn)
        through = CheckedPassage.screened_by.through
        through.objects.bulk_create(
            through(checkedpassage=each, annotator_id=pk)
            for each, people in zip(drawn, screeners, strict=True)
            for pk in people
        )


def _drawn(
    check: RecallCheck, numbering: Numbering, passage: Passage, known: set[Ends], links: Links
) -> CheckedPassage:
    """With its task, which comes before those of any screening. Neither is saved."""
    ids, topic_id = numbering.segment_ids(passage.topic), int(numbering.topic_ids[passage.topic])
    task = Task(project=check.project, topic_id=topic_id, recall_check=check, position=0)
    task.passage_id, task.candidates = int(ids[passage.index]), ids[passage.candidates].tolist()
    task.size = len(task.candidates)
    return CheckedPassage(
        task=task,
        weights=passage.weights,
        known=[place for place, ends in enumerate(pairs_of(task)) if ends in known],
        automatic=[place for place, ends in enumerate(pairs_of(task)) if ends in links.ends],
        checks_model=bool(links.ends) and topic_id not in links.other_topics,
    )


def _screeners(project: Project, tasks: list[Task]) -> list[set[int]]:
    """For each task, the ids of those who screened any of its pairs."""
    place_of = {ends: place for place, task in enumerate(tasks) for ends in pairs_of(task)}
    passages, people = {task.passage_id for task in tasks}, defaultdict(set)
    slots = TaskSlot.objects.exclude(answer=None).filter(task__screening__project=project)
    for annotator_id, passage, others in slots.values_list(
        "annotator", "task__passage", "task__candidates"
    ).iterator():
        for other in others if passage in passages else passages.intersection(others):
            people[place_of.get(ends_of(passage, other))].add(annotator_id)
    return [people[place] for place in range(len(tasks))]


@transaction.atomic
def abandon(check: RecallCheck) -> None:
    """Its kept pairs that nobody was shown leave the queue. The others go on as any pair."""
    lock_project(check.project_id)
    check.refresh_from_db()
    if check.abandoned_at:
        return
    _require_under_way(check)
    check.abandoned_at = timezone.now()
    check.save(update_fields=["abandoned_at"])
    pair_ids = list(KeptPair.objects.filter(task__recall_check=check).values_list("pair", flat=True))
    check.tasks.filter(slots=None, answers=None).only("pk").delete()
    settle_tasks(check.tasks.all())
    lift_bars(check.project_id, pair_ids)


@transaction.atomic
def open_to_screeners(check: RecallCheck) -> None:
    """For when those who did not screen have no time."""
    lock_project(check.project_id)
    _require_under_way(check)
    check.open_to_screeners = True
    check.save(update_fields=["open_to_screeners"])


def _require_under_way(check: RecallCheck) -> None:
    if check != check_under_way(check.project):
        raise Refused(_("This check is not under way."), "not_under_way")
