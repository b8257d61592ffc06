"""A side-by-side submission is one person's judgment of every pair between two documents.

A link becomes a pair only once enough people have submitted, and then has all its votes at once. Before that
the pair would give the link away: the queue would put it to the next annotator.
"""

from collections.abc import Collection, Iterator
from itertools import groupby

from annotation.core.pairs import add_pairs
from annotation.core.rule import Rule
from annotation.core.settling import settle
from annotation.core.slots import apply_submission, store_votes_of
from annotation.models import LINKED, Annotator, Comparison, Finish, Origin, Pair, PairQuerySet, VoteStatus
from annotation.models.comparisons import COUNTS_SINCE, ComparisonQuerySet
from common.transactions import batches
from corpora.models import Project


def count_submission(submission: Finish, changed_pairs: Collection[int]) -> None:
    """Call with the lock held. `changed_pairs` are those on which it replaces a vote of its author's."""
    comparison = submission.comparison
    project, pairs = comparison.project, Pair.objects.between(comparison.a_id, comparison.b_id)
    held = comparison.annotator.assignments.reserved().filter(pair__in=pairs).values_list("pair", flat=True)
    for batch in batches([*changed_pairs, *held]):
        apply_submission(submission, Pair.objects.filter(pk__in=batch))
    settle(project.pk, list(pairs.values_list("pk", flat=True)))
    store_links(project, project.comparisons.filter(a=comparison.a_id, b=comparison.b_id))
    _keep_surplus(submission, pairs)


def counted_submissions(project: Project, among: ComparisonQuerySet) -> Iterator[list[Comparison]]:
    """For each two documents that enough people have submitted, the first of those to do so."""
    needed = Rule.of(project).people
    submitted = among.submitted().order_by("a", "b", COUNTS_SINCE, "pk").select_related("finish")
    for _documents, group in groupby(submitted.defer("stored_links", "decided"), lambda each: each.key):
        if len(first := list(group)[:needed]) == needed:
            yield first


def store_links(project: Project, among: ComparisonQuerySet) -> None:
    """Makes pairs of the links that count. Call it whenever other submissions may have come to count."""
    for comparisons in counted_submissions(project, among):
        submissions = [each.finish for each in comparisons if each.finish]
        covered = min(each.last_segment for each in submissions)
        shared = {"project": project, "topic_id": comparisons[0].a.topic_id, "origin": Origin.MANUAL}
        linked = sorted({(a, b) for each in submissions for a, b in each.links if b <= covered})
        pairs = [Pair(a_id=a, b_id=b, position=0, method=LINKED, **shared) for a, b in linked]
        add_pairs(project, pairs, votes_needed=len(submissions))


def keep_links_seen(author: Annotator) -> None:
    """Their submissions are about to stop counting, so note who has seen those documents in the results."""
    project = author.project
    for comparisons in counted_submissions(project, project.comparisons.all()):
        if author.pk in {each.annotator_id for each in comparisons}:
            last = comparisons[-1]
            own = project.comparisons.filter(a=last.a_id, b=last.b_id).exclude(finished_at=None)
            readers = project.annotators.filter(results_seen_at__gte=last.finished_at)
            last.seen_by.add(*readers.exclude(comparisons__in=own))


def _keep_surplus(submission: Finish, pairs: PairQuerySet) -> None:
    """A link on a pair whose slots went to others is kept, as a late vote in the queue is."""
    annotator, links = submission.comparison.annotator, submission.links
    earlier = annotator.votes.filter(pair__in=pairs, standing=VoteStatus.SURPLUS)
    replaced = set(earlier.values_list("pair", flat=True))
    late = pairs.exclude(assignments__annotator=annotator)
    for batch in batches([pair for pair in late if pair.ends in links or pair.pk in replaced]):
        store_votes_of(submission, batch, VoteStatus.SURPLUS)
