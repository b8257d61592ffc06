"""A project's agreement, from votes alone: verdicts never move it."""

from collections import Counter

from django.db.models import Count, Exists, OuterRef, QuerySet

from annotation.core.submitted import implied_summaries, submitted_documents
from annotation.labels import POSITIVE, VoteSummary, decisive_labels, read_summary
from annotation.models import Assignment, CalibrationRound, PairQuerySet, Vote
from annotation.reports.agreement.report import Agreement, measure, note_single_votes
from corpora.models import Project


def agreement_of(
    project: Project,
    results: PairQuerySet,
    names: dict[int, str] | None = None,
    *,
    calibration: CalibrationRound | None = None,
) -> Agreement:
    """Of one calibration round, or else of the pairs that were in none."""
    submitted = [] if calibration else submitted_documents(project, results)
    results = results.filter(calibration=calibration)
    names = names or dict(project.annotators.values_list("pk", "name"))
    summaries: Counter[VoteSummary] = Counter()
    stored = results.exclude(ballot="").values_list("ballot").annotate(Count("pk"))
    for summary, count in (*stored, *implied_summaries(submitted).items()):
        summaries[tuple(sorted((names[author], label) for author, label in read_summary(summary)))] += count
    agreement = measure(summaries, decisive_labels(with_partial=project.with_partial), POSITIVE)
    note_single_votes(agreement)
    agreement.waiting = _waiting(project).filter(calibration=calibration).count()
    return agreement


def count_waiting(project: Project) -> int:
    """Pairs that have a vote, but not yet all that they need."""
    return _waiting(project).count()


def _waiting(project: Project) -> QuerySet:
    has_a_vote = Exists(Assignment.objects.voted().filter(pair=OuterRef("pk")))
    return project.pairs.filter(outcome="").begun().filter(has_a_vote)


def imported_agreement(
    project: Project, results: PairQuerySet, names: dict[int, str] | None = None
) -> Agreement | None:
    """None if no vote was imported. `waiting` counts the pairs with one vote, and those still hidden."""
    authors = dict(project.annotators.filter(user=None).values_list("pk", "name"))
    names = names or authors
    votes = Vote.objects.filter(author__in=list(authors)).imported()
    pairs = votes.values("pair").distinct().count() if authors else 0
    if not pairs:
        return None
    shown = votes.filter(pair__in=results).imported_labels()
    summaries: Counter[VoteSummary] = Counter(
        tuple(sorted((names[author], label) for author, label in given.items())) for given in shown.values()
    )
    agreement = measure(summaries, decisive_labels(with_partial=project.with_partial), POSITIVE)
    agreement.waiting += pairs - len(shown)
    return agreement
