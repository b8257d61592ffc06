"""What follows once enough people have submitted two documents: for agreement, counts and exports."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Count, Exists, F, OuterRef, Q

from annotation.core.submissions import counted_submissions
from annotation.labels import DISPUTED, NOT, write_summary
from annotation.models import LINKED, Comparison, Pair, PairQuerySet
from corpora.models import Project, Segment

# Two documents' ids, the lower first.
Key = tuple[int, int]


@dataclass(frozen=True)
class Submitted:
    """Two documents that enough people have submitted."""

    key: Key
    comparisons: list[Comparison]
    # Each document's segments that all of them judged.
    segments: tuple[list[int], list[int]]
    # How many of the pairs between those are rows.
    rows: int
    # Whether every row is among the results and undisputed, and no segment has been cut since.
    settled: bool

    @property
    def pairs(self) -> int:
        return len(self.segments[0]) * len(self.segments[1])

    @property
    def unlinked(self) -> int:
        """The pairs that every submission left unlinked and that never became rows."""
        return self.pairs - self.rows

    @property
    def annotators(self) -> list[int]:
        return [comparison.annotator_id for comparison in self.comparisons]


def submitted_documents(project: Project, results: PairQuerySet) -> list[Submitted]:
    """Those whose links are all among `results`, so that this tells nothing that the results don't."""
    counted = list(counted_submissions(project, project.comparisons.all()))
    if not counted:
        return []
    documents = project.comparisons.submitted()
    involved = Q(document__in=documents.values("a")) | Q(document__in=documents.values("b"))
    segments, rows = defaultdict(list), _count_rows(project, results)
    for document, pk in (
        Segment.objects.current().filter(involved).in_reading_order().values_list("document", "pk")
    ):
        segments[document].append(pk)
    found = []
    for comparisons in counted:
        key = comparisons[0].key
        covered = min(each.finish.last_segment for each in comparisons if each.finish)
        one, other = ([pk for pk in segments[document] if pk <= covered] for document in key)
        whole = len(one) + len(other) == len(segments[key[0]]) + len(segments[key[1]])
        if not rows[key]["hidden"]:
            settled = whole and not rows[key]["unsettled"]
            judged = rows[key]["rows"] - (0 if whole else _count_uncovered(key, covered))
            found.append(Submitted(key, comparisons, (one, other), judged, settled))
    return found


def implied_summaries(submitted: list[Submitted]) -> Counter[str]:
    """For agreement: the votes on the unlinked pairs."""
    summaries: Counter[str] = Counter()
    for each in submitted:
        summaries[write_summary((annotator, NOT) for annotator in each.annotators)] += each.unlinked
    return +summaries


def _count_uncovered(key: Key, covered: int) -> int:
    """The rows with a segment that was made after the submission. `b` is the newer of a pair's two."""
    later = Segment.objects.filter(document__in=key, pk__gt=covered)
    return Pair.objects.filter(b__in=later, a__document__in=key).exclude(a__document=F("b__document")).count()


def _count_rows(project: Project, results: PairQuerySet) -> dict[Key, Counter[str]]:
    topics = project.comparisons.submitted().values("a__topic")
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
