"""Changing the votes that a pair needs. No vote that was cast stops counting."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery

from annotation.core.eligibility import open_rounds
from annotation.core.finality import HAS_VERDICT
from annotation.core.pairs import ask_for_votes
from annotation.core.rule import Rule
from annotation.core.submissions import store_links
from annotation.models import Assignment, Pair, PairQuerySet, SettledBy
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
        store_links(project, project.comparisons.all())
    for concerned in (_open_pairs, _short_pairs) if ask_again else (_open_pairs,):
        for batch in batches(list(concerned(project, rule).values_list("pk", flat=True))):
            with transaction.atomic():
                lock_project(project.pk)
                # Another lead may have chosen again since.
                pairs: QuerySet = concerned(project, Rule.of(project)).filter(pk__in=batch)
                ask_for_votes(project.pk, dict(pairs.values_list("pk", "wanted")))
            let_others_write()


def _under(project: Project, rule: Rule) -> PairQuerySet:
    """A calibration round sets its own number, and a verdict closes the matter."""
    pairs = Pair.objects.filter(project=project).exclude(calibration__in=open_rounds(project.pk))
    return pairs.filter(Q(completed_at=None) | ~HAS_VERDICT).annotate(wanted=rule.in_sql())


def _open_pairs(project: Project, rule: Rule) -> PairQuerySet:
    return _under(project, rule).open().exclude(votes_needed=F("wanted"))


def _short_pairs(project: Project, rule: Rule) -> PairQuerySet:
    by_votes = _under(project, rule).complete().filter(settled_by__in=(SettledBy.VOTES, ""))
    return by_votes.exclude(ballot="").filter(calibration=None, votes_needed__lt=F("wanted"))
