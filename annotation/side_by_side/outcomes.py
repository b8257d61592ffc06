"""What follows once enough people have finished two documents: for agreement, counts and exports."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from django.db.models import Count, Exists, F, OuterRef, Q

from accounts.models import User
from annotation.core.settling import write_summary
from annotation.labels import NOT
from annotation.models import DISPUTED, Annotator, Comparison, Pair, PairQuerySet
from annotation.side_by_side.document_pairs import Key, submissions_needed
from corpora.models import Member, Project, Segment

# The `method` of a pair that is a row only because somebody linked it.
LINKED = "side-by-side"


@dataclass(frozen=True)
class Submitted:
    """Two documents that enough people have finished."""

    key: Key
    annotators: list[int]
    # Each document's segments that all of them judged.
    segments: tuple[list[int], list[int]]
    # How many of the pairs between those are rows.
    rows: int
    # Whether every row is among the results and undisputed, and no segment has been cut since.
    settled: bool

    @property
    def pairs(self) -> int:
        return len(self.segments[0]) * len(self.segments[1])


def submitted_documents(project: Project, results: PairQuerySet) -> list[Submitted]:
    """Those whose links are all among `results`, so that this tells nothing that the results don't."""
    finishers = dict(_finishers(project))
    if not finishers:
        return []
    documents = project.comparisons.finished()
    involved = Q(document__in=documents.values("a")) | Q(document__in=documents.values("b"))
    segments, rows = defaultdict(list), _count_rows(project, results)
    for document, pk in (
        Segment.objects.current().filter(involved).in_reading_order().values_list("document", "pk")
    ):
        segments[document].append(pk)
    found = []
    for key, (annotators, covered) in finishers.items():
        one, other = ([pk for pk in segments[document] if pk <= covered] for document in key)
        whole = len(one) + len(other) == len(segments[key[0]]) + len(segments[key[1]])
        if not rows[key]["hidden"]:
            settled = whole and not rows[key]["unsettled"]
            judged = rows[key]["rows"] - (0 if whole else _count_uncovered(key, covered))
            found.append(Submitted(key, annotators, (one, other), judged, settled))
    return found


def implied_summaries(finished: list[Submitted]) -> Counter[str]:
    """For agreement: the pairs that every finisher left unlinked and that never became rows."""
    summaries: Counter[str] = Counter()
    for each in finished:
        summaries[write_summary((annotator, NOT) for annotator in each.annotators)] += each.pairs - each.rows
    return +summaries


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


def _finishers(project: Project) -> Iterator[tuple[Key, tuple[list[int], int]]]:
    """The first to finish each couple, where they are enough, and the last segment that all judged."""
    needed = submissions_needed(project)
    finished = project.comparisons.finished().order_by("a", "b", "finished_at", "pk")
    rows = finished.values_list("a", "b", "annotator", "finish__last_segment")
    for key, group in groupby(rows, lambda row: (row[0], row[1])):
        if len(first := list(group)[:needed]) == needed:
            yield key, ([row[2] for row in first], min(row[3] for row in first))


def _count_uncovered(key: Key, covered: int) -> int:
    """The rows with a segment that was cut after the finish. `b` is the newer of a pair's two."""
    later = Segment.objects.filter(document__in=key, pk__gt=covered)
    return Pair.objects.filter(b__in=later, a__document__in=key).exclude(a__document=F("b__document")).count()


def _count_rows(project: Project, results: PairQuerySet) -> dict[Key, Counter[str]]:
    topics = project.comparisons.finished().values("a__topic")
    pairs = Pair.objects.filter(topic__in=topics, a__retired=False, b__retired=False)
    unknown = ~Q(Exists(results.filter(pk=OuterRef("pk"))))
    grouped = pairs.values(one=F("a__document"), other=F("b__document")).annotate(
        rows=Count("pk"),
        hidden=Count("pk", filter=unknown & Q(method=LINKED)),
        unsettled=Count("pk", filter=unknown | Q(outcome=DISPUTED)),
    )
    counts: dict[Key, Counter[str]] = defaultdict(Counter)
    for row in grouped.order_by():
        key = min(row["one"], row["other"]), max(row["one"], row["other"])
        counts[key].update({name: row[name] for name in ("rows", "hidden", "unsettled")})
    return counts
