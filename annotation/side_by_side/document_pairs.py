"""Two documents of one topic, and which two an annotator should take next."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import combinations, groupby, islice, product
from operator import itemgetter

from django.db.models import Count, Q, QuerySet
from django.http import Http404
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.core.eligibility import barred_from
from annotation.core.exposure import same_documents
from annotation.core.finality import is_submission_final
from annotation.core.rule import Rule
from annotation.models import Annotator, Comparison, Pair, PairQuerySet
from annotation.models.comparisons import SUBMITTED, ComparisonQuerySet
from common.errors import Refused
from corpora.models import Document, Project, Scope, Segment

MAX_SEGMENTS = 3000
# A draft keeps others from being sent to its documents for this long after its last change.
DRAFT_HOLDS_FOR = timedelta(days=1)

# Two documents' ids, the lower first.
Key = tuple[int, int]


@dataclass(frozen=True)
class DocumentPair:
    project: Project
    first: Document
    second: Document

    @classmethod
    def of(cls, project: Project, one: Document, other: Document) -> "DocumentPair":
        return cls(project, *sorted((one, other), key=lambda each: (project.side_rank(each.side), each.pk)))

    @property
    def documents(self) -> tuple[Document, Document]:
        return self.first, self.second

    @property
    def key(self) -> Key:
        return min(self.first.pk, self.second.pk), max(self.first.pk, self.second.pk)

    @property
    def url(self) -> str:
        return reverse("compare", args=[self.project.pk, self.first.pk, self.second.pk])

    @property
    def comparisons(self) -> ComparisonQuerySet:
        return Comparison.objects.filter(a=self.key[0], b=self.key[1])

    @property
    def pairs(self) -> PairQuerySet:
        """The rows. They include other people's links, so not even their number may be shown."""
        return Pair.objects.between(*self.key)

    @cached_property
    def segment_ids(self) -> tuple[list[int], list[int]]:
        first, second = (list(segments_of(each).values_list("pk", flat=True)) for each in self.documents)
        if max(len(first), len(second)) > MAX_SEGMENTS:
            message = _("Documents of more than %s segments can't be shown side by side. Use the queue.")
            raise Refused(message % f"{MAX_SEGMENTS:,}", "too_long")
        return first, second

    @cached_property
    def sides(self) -> dict[int, int]:
        """For each segment's id, 0 in the first document and 1 in the second."""
        return {pk: side for side, ids in enumerate(self.segment_ids) for pk in ids}


def segments_of(document: Document) -> QuerySet[Segment]:
    return document.segments.current().in_reading_order()


def documents_of(project: Project) -> QuerySet[Document]:
    return Document.objects.of(project).select_related("topic").defer("text", "extra")


def document_pair_in(project: Project, one_id: int, other_id: int) -> DocumentPair:
    found = list(documents_of(project).filter(pk__in=(one_id, other_id)))
    if len(found) != 2 or found[0].topic_id != found[1].topic_id:
        raise Http404
    return DocumentPair.of(project, *found)


def document_pairs_of(project: Project, keys: list[Key]) -> list[DocumentPair]:
    documents = documents_of(project).in_bulk({pk for key in keys for pk in key})
    return [
        DocumentPair.of(project, documents[a], documents[b]) for a, b in keys if {a, b} <= documents.keys()
    ]


def counterparts(project: Project, document: Document) -> QuerySet[Document]:
    """The documents that this one is compared with."""
    others = documents_of(project).filter(topic=document.topic_id).exclude(pk=document.pk).order_by("pk")
    if project.scope != Scope.CROSS_SIDE:
        return others
    return others.exclude(side__in=(document.side, "")) if document.side else others.none()


def every_key(project: Project, barred: Iterable[int] = ()) -> Iterator[Key]:
    """The document pairs in the project's scope that can be shown, lazily: a large topic has millions."""
    for groups in groups_by_topic(project, barred):
        for ones, others in combinations(groups, 2):
            yield from ((min(two), max(two)) for two in product(ones, others))


def groups_by_topic(project: Project, barred: Iterable[int] = ()) -> Iterator[list[list[int]]]:
    """Each topic's documents by side, or else one by one. Two of one group are not compared."""
    sizes = project.segments.current().values("document").annotate(size=Count("*"))
    rows = (
        Document.objects.of(project)
        .filter(pk__in=sizes.filter(size__lte=MAX_SEGMENTS).values("document"))
        .exclude(topic__in=barred)
        .order_by("topic__turn", "topic", "pk")
        .values_list("topic", "side", "pk")
    )
    for _topic, documents in groupby(list(rows), itemgetter(0)):
        if project.scope != Scope.CROSS_SIDE:
            yield [[row[2]] for row in documents]
            continue
        by_side: dict[str, list[int]] = {}
        for _topic, side, pk in documents:
            by_side.setdefault(side, []).append(pk)
        yield [ids for side, ids in by_side.items() if side]


def keys_needing(annotator: Annotator) -> Iterator[Key]:
    """Their own drafts, then what others have submitted or begun, then the rest in order."""
    project, since = annotator.project, timezone.now() - DRAFT_HOLDS_FOR
    needed, comparisons = Rule.of(project).people, _open_to(annotator)
    own = comparisons.filter(annotator=annotator)
    rows = comparisons.values_list("a", "b").annotate(
        done=Count("pk", filter=SUBMITTED),
        held=Count("pk", filter=SUBMITTED | Q(finished_at=None, touched_at__gt=since)),
    )
    counts = {(a, b): (done, held) for a, b, done, held in rows.order_by("-done", "a", "b")}
    for draft in own.filter(Q(finished_at=None) | Q(reopened=True)).order_by("-touched_at"):
        if not is_submission_final(draft) and (draft.reopened or counts[draft.key][0] < needed):
            yield draft.key
    taken = set(own.values_list("a", "b"))
    begun = {key: held for key, (done, held) in counts.items() if done < needed and key not in taken}
    yield from (key for key, held in begun.items() if held < needed)
    touched = set(project.comparisons.values_list("a", "b"))
    yield from (key for key in every_key(project, barred_from(annotator)) if key not in touched)
    # When nothing else is left, other people's drafts hold nobody back.
    yield from (key for key, held in begun.items() if held >= needed)


def count_awaiting(annotator: Annotator) -> int:
    """The document pairs that somebody has begun, and that still need this annotator's submission."""
    rows = (
        _open_to(annotator)
        .values("a", "b")
        .annotate(
            done=Count("pk", filter=SUBMITTED),
            own=Count("pk", filter=Q(annotator=annotator, finished_at__isnull=False)),
        )
    )
    return rows.filter(done__lt=Rule.of(annotator.project).people, own=0).count()


def _open_to(annotator: Annotator) -> ComparisonQuerySet:
    """Everyone's work on the documents that this annotator may be sent to."""
    unseen = annotator.project.comparisons.exclude(same_documents(annotator.comparisons_seen.all()))
    return unseen.exclude(a__topic__in=barred_from(annotator))


def next_document_pair(annotator: Annotator) -> DocumentPair | None:
    return next(iter(document_pairs_of(annotator.project, list(islice(keys_needing(annotator), 1)))), None)
