"""Changing the votes that a pair needs. No vote that was cast stops counting."""

from collections import defaultdict
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery

from annotation.core.eligibility import open_rounds
from annotation.core.queue import release
from annotation.core.rule import Rule
from annotation.core.settling import reopen_all, settle_all
from annotation.core.submissions import carry_over_to
from annotation.models import Assignment, Pair, PairQuerySet, SettledBy, Verdict, VerdictKind
from common.transactions import batches, let_others_write
from corpora.models import Project
from corpora.projects import lock_project


@dataclass(frozen=True)
class Effect:
    """Numbers of pairs."""

    unbegun: int
    # Begun, and needing more votes than before, or fewer.
    raised: int
    lowered: int
    # Of those lowered: they have enough votes already.
    completed: int
    # Complete on fewer votes than the rule asks. They are asked again only if the lead says so.
    short: int


def effect_of(project: Project, rule: Rule) -> Effect:
    pairs = _open_pairs(project, rule)
    lowered = Q(begun=True, wanted__lt=F("votes_needed"))
    votes = Assignment.objects.voted().filter(pair=OuterRef("pk")).values("pair")
    cast = Subquery(votes.annotate(count=Count("*")).values("count"))
    counts = pairs.aggregate(
        unbegun=Count("pk", filter=Q(begun=False)),
        raised=Count("pk", filter=Q(begun=True, wanted__gt=F("votes_needed"))),
        lowered=Count("pk", filter=lowered),
        completed=Count("pk", filter=lowered & Q(wanted__lte=cast)),
    )
    return Effect(**counts, short=_short_pairs(project, rule).count())


def set_votes_needed(*, project: Project, rule: Rule, ask_again: bool = False) -> None:
    """In batches, so that nobody's vote waits. If it is cut short, calling it again does the rest."""
    with transaction.atomic():
        lock_project(project.pk)
        project.votes_needed, project.double_percent = rule.votes, rule.double_percent
        project.save(update_fields=["votes_needed", "double_percent"])
        open_rounds(project.pk).update(usual_votes=rule.people)
    for concerned in (_open_pairs, _short_pairs) if ask_again else (_open_pairs,):
        for batch in batches(list(concerned(project, rule).values_list("pk", flat=True))):
            with transaction.atomic():
                lock_project(project.pk)
                # Another lead may have chosen again since.
                _change(project, concerned(project, Rule.of(project)).filter(pk__in=batch))
            let_others_write()


def _under(project: Project, rule: Rule) -> PairQuerySet:
    """A calibration round sets its own number, and a verdict closes the matter."""
    undecided = ~Exists(Verdict.objects.filter(pair=OuterRef("pk")).exclude(kind=VerdictKind.IMPORTED))
    pairs = Pair.objects.filter(project=project).exclude(calibration__in=open_rounds(project.pk))
    return pairs.filter(Q(completed_at=None) | undecided).annotate(wanted=rule.in_sql())


def _open_pairs(project: Project, rule: Rule) -> PairQuerySet:
    return _under(project, rule).open().exclude(votes_needed=F("wanted"))


def _short_pairs(project: Project, rule: Rule) -> PairQuerySet:
    by_votes = _under(project, rule).complete().filter(settled_by__in=(SettledBy.VOTES, ""))
    return by_votes.exclude(ballot="").filter(calibration=None, votes_needed__lt=F("wanted"))


def _change(project: Project, pairs: QuerySet) -> None:
    wanted: dict[int, int] = dict(pairs.values_list("pk", "wanted"))
    reopen_all(project.pk, list(wanted))
    slots = defaultdict(list)
    for slot in Assignment.objects.filter(pair__in=wanted).order_by("pk"):
        slots[slot.pair_id].append(slot)
    by_numbers, spare = defaultdict(list), []
    for pair_id, number in wanted.items():
        reserved = [slot for slot in slots[pair_id] if slot.vote_id is None]
        cast = len(slots[pair_id]) - len(reserved)
        needed = max(number, cast)
        spare += reserved[needed - cast :]
        by_numbers[needed, max(needed - len(slots[pair_id]), 0)].append(pair_id)
    release(spare)
    for (needed, free), ids in by_numbers.items():
        Pair.objects.filter(pk__in=ids).update(votes_needed=needed, free_slots=free)
    settle_all([pair_id for pair_id in wanted if slots[pair_id]])
    carry_over_to(project.pk, wanted)
