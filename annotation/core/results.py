"""The only door to other people's votes. Going through it is what makes one's own votes final."""

from collections import Counter

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from annotation.labels import DISPUTED, NOT, POSITIVE
from annotation.models import (
    LINKED,
    Annotator,
    Comparison,
    KeptPair,
    Pair,
    PairQuerySet,
    ReviewedGroup,
    ReviewedGroupQuerySet,
    TaskQuerySet,
    Vote,
)
from common.errors import Refused
from corpora.models import Member, Project
from corpora.projects import lock_project


def open_results(member: Member) -> PairQuerySet:
    """The pairs complete by now. This member's votes on them become final, and none is put to them again."""
    reader = Annotator.objects.of(member)
    with transaction.atomic():
        # With the lock, a pair is completed or reopened wholly before this moment or wholly after it.
        lock_project(member.project_id)
        reader.results_seen_at = timezone.now()
        reader.save(update_fields=["results_seen_at"])
    return _seen_by(reader)


def open_answers(member: Member) -> ReviewedGroupQuerySet:
    """The review's groups that have all their answers by now. It does for those what `open_results` does."""
    reader = Annotator.objects.of(member)
    with transaction.atomic():
        lock_project(member.project_id)
        # A group tells how its pairs were settled.
        reader.results_seen_at = reader.answers_seen_at = timezone.now()
        reader.save(update_fields=["results_seen_at", "answers_seen_at"])
    return ReviewedGroup.objects.of(member.project).filter(task__completed_at__lte=reader.answers_seen_at)


def known_answers(member: Member) -> ReviewedGroupQuerySet:
    """As `known_results`: those that this member has fetched, or all if looking costs them nothing."""
    reader = Annotator.objects.of(member)
    if not is_blind(member) and not reader.answers.exists():
        return open_answers(member)
    groups = ReviewedGroup.objects.of(member.project)
    return (
        groups.filter(task__completed_at__lte=reader.answers_seen_at)
        if reader.answers_seen_at
        else groups.none()
    )


def count_unseen_answers(member: Member) -> int:
    """The complete groups that `known_answers` leaves out."""
    groups, until = (
        ReviewedGroup.objects.of(member.project).complete(),
        Annotator.objects.of(member).answers_seen_at,
    )
    return (groups.filter(task__completed_at__gt=until) if until else groups).count()


def known_results(member: Member) -> PairQuerySet:
    """For pages that people pass through: as much as can be shown without making a vote final."""
    return _seen_by(_caught_up(member))


def known_to(member: Member, path: str = "") -> Q:
    """`known_results` as a condition, for the path to a pair."""
    until = _caught_up(member).results_seen_at
    return Q(**{f"{path}completed_at__lte": until}) if until else Q(pk__in=[])


def count_unseen(member: Member) -> int:
    """The complete pairs that `known_results` leaves out."""
    if not is_blind(member):
        return 0
    complete, until = member.project.pairs.complete(), Annotator.objects.of(member).results_seen_at
    # The index is by outcome first, so naming them all leads straight to the latest of each.
    later = Q(outcome__in=(*POSITIVE, NOT, DISPUTED), completed_at__gt=until)
    return (complete.filter(later) if until else complete).count()


def is_blind(member: Member) -> bool:
    """Whether looking at results costs this member anything: a vote to change, or a pair to be asked."""
    return member.annotates or Annotator.objects.of(member).votes.exists()


def _caught_up(member: Member) -> Annotator:
    if not is_blind(member):
        open_results(member)
    return Annotator.objects.of(member)


def open_result(member: Member, pair_id: int) -> Pair:
    """One complete pair. Where it is known already, no further vote becomes final."""
    pair = _seen_by(Annotator.objects.of(member)).filter(pk=pair_id).first()
    pair = pair or open_results(member).filter(pk=pair_id).first()
    if pair is None:
        raise Refused(
            _("This project has no such complete pair. A vote may have been taken back."), "not_complete"
        )
    return pair


def retired_results(project: Project) -> PairQuerySet:
    """Complete pairs that retired with a segment. Their votes can no longer change, and count for nothing."""
    return Pair.with_retired.filter(project=project, retired=True).complete()


def _seen_by(reader: Annotator) -> PairQuerySet:
    if reader.results_seen_at is None:
        return Pair.objects.none()
    return Pair.objects.filter(project=reader.project_id, completed_at__lte=reader.results_seen_at)


def known_tasks(member: Member) -> TaskQuerySet:
    """The lists whose answers this member may see. Call `open_results` first, to have all that can be had."""
    tasks = member.project.tasks.lists().current().answered()
    if not is_blind(member):
        return tasks
    # Without these filters a judge would learn who kept a pair, and a screener what the other answered.
    unknown = KeptPair.objects.filter(task=OuterRef("pk"), pair__retired=False).exclude(
        known_to(member, "pair__")
    )
    stopped = Q(completed_at=None) & ~Q(pk__in=tasks.under_way())
    return tasks.filter(~Exists(unknown), known_to(member) | stopped)


def without_open_keeps(tasks: TaskQuerySet) -> TaskQuerySet:
    """What `known_tasks` gives someone who judges and has just opened the results."""
    open_keeps = KeptPair.objects.filter(task=OuterRef("pk"), pair__retired=False, pair__completed_at=None)
    return tasks.filter(~Exists(open_keeps)).exclude(pk__in=tasks.under_way())


def count_outcomes(results: PairQuerySet) -> dict[str, int]:
    counts = Counter(dict(results.order_by().values_list("outcome").annotate(count=Count("*"))))
    return {
        "complete": counts.total(),
        "aligned": sum(counts[label] for label in POSITIVE),
        "rejected": counts[NOT],
        "disputed": counts[DISPUTED],
    }


def countable_pairs(member: Member) -> PairQuerySet:
    """The pairs that a count may show this member. The rest would tell how many links the others made."""
    pairs = Pair.objects.filter(project=member.project_id)
    if not member.annotates:
        return pairs
    reader = Annotator.objects.of(member)
    if reader.results_seen_at is None:
        return pairs.exclude(method=LINKED)
    # The method comes last, as the index answers the rest.
    return pairs.filter(
        Q(completed_at=None) | Q(completed_at__lte=reader.results_seen_at) | ~Q(method=LINKED)
    )


def unseen_links(user: User, projects: list[Project]) -> Counter[int]:
    """By project, the complete pairs that `countable_pairs` keeps from this user."""
    compared = Exists(Comparison.objects.filter(project=OuterRef("project"), finished_at__isnull=False))
    judging = Member.objects.filter(compared, user=user, project__in=projects, annotates=True)
    seen = Annotator.objects.filter(
        project=OuterRef("project"), user=user, results_seen_at__gte=OuterRef("completed_at")
    )
    links = Pair.objects.complete().filter(
        ~Exists(seen), project__in=judging.values("project"), method=LINKED
    )
    return Counter(dict(links.values_list("project").annotate(Count("pk"))))


def listable_pairs(member: Member) -> Q:
    """The pairs that a list may show this member. One that someone linked is there only by their vote."""
    if not is_blind(member):
        return Q()
    linked = Vote.objects.filter(author__in=member.project.annotators.all(), side_by_side=True)
    return known_to(member) | ~Q(pk__in=linked.values("pair"))
