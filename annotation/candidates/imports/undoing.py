"""Undoing an import, by appending: each of its pairs gets back what the other imports say of it."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from annotation.core.finality import HAS_VERDICT
from annotation.core.pairs import ask_for_votes, shelve
from annotation.core.rule import Rule
from annotation.core.submissions import store_links
from annotation.labels import read_summary
from annotation.models import Annotator, ImportedPair, Origin, Pair, Verdict, VerdictKind, Vote, VoteStatus
from common.errors import Refused
from common.transactions import batches, let_others_write
from corpora.models import Member, Project, Upload, UploadKind
from corpora.projects import lock_project


@dataclass(frozen=True)
class Undoable:
    """What still stands of an import. It tells nothing of the team's work."""

    pairs: int
    labels: int
    # Of the pairs: those that it brought, and those that it took as they are.
    added: int
    taken: int


def recorded_imports(project: Project) -> tuple[QuerySet[Upload], QuerySet[Upload]]:
    """Those that can be undone and those that have been, the latest first."""
    records = ImportedPair.objects.filter(upload=OuterRef("pk"))
    uploads = project.uploads.filter(Exists(records)).defer("report").order_by("-pk")
    stands = Exists(records.filter(undone_by=None))
    return uploads.filter(stands), uploads.filter(~stands)


def undoable(upload: Upload) -> Undoable:
    records = upload.imported_pairs.filter(undone_by=None)
    labels = sum(len(each.split()) * n for each, n in records.values_list("labels").annotate(Count("pk")))
    counts = {"added": Count("pk", filter=Q(added=True)), "taken": Count("pk", filter=Q(took=True))}
    return Undoable(labels=labels, **records.aggregate(pairs=Count("pair", distinct=True), **counts))


def undo_import(*, lead: Member, upload: Upload) -> None:
    """In batches, so that nobody's vote waits. If it is cut short, calling it again does the rest."""
    if upload.state == "importing":
        raise Refused(_("This upload is being imported. Cancel that first."), "importing")
    if not upload.imported_pairs.exists():
        raise Refused(
            _("There is no record of what this import brought, so it can't be undone."), "no_record"
        )
    author, standing = Annotator.objects.of(lead), upload.imported_pairs.filter(undone_by=None)
    for batch in batches(list(standing.values_list("pair", flat=True).distinct())):
        with transaction.atomic():
            lock_project(lead.project_id)
            standing.filter(pair__in=batch).update(undone_by=author)
            records = defaultdict(list)
            for record in ImportedPair.objects.filter(pair__in=batch).order_by("pk"):
                records[record.pair_id].append(record)
            _relabel(upload, records)
            _requeue(lead.project, records)
        let_others_write()
    with transaction.atomic():
        lock_project(lead.project_id)
        store_links(lead.project, lead.project.comparisons.all())


def _relabel(upload: Upload, records: dict[int, list[ImportedPair]]) -> None:
    """Where this import's label counts, appends the one that counts without it, or else a retraction."""
    imported: QuerySet[Any] = Vote.objects.filter(standing=VoteStatus.IMPORTED)
    if upload.kind == UploadKind.GOLD:
        imported = Verdict.objects.filter(kind=VerdictKind.IMPORTED)
    given: dict[tuple[int, int], list[Any]] = defaultdict(list)
    for row in imported.filter(pair__in=records).order_by("pk"):
        given[row.pair_id, row.author_id].append(row)
    of_its_kind = set(upload.project.uploads.filter(kind=upload.kind).values_list("pk", flat=True))
    appended = []
    for (pair_id, author_id), rows in given.items():
        of_pair = [each for each in records[pair_id] if each.upload_id in of_its_kind]
        said = {each: label for each in of_pair if (label := dict(read_summary(each.labels)).get(author_id))}
        unrecorded = [row.label for row in rows if said and row.created_at < of_pair[0].created_at]
        labels = ["", *unrecorded, *(label for each, label in said.items() if not each.undone_by_id)]
        if any(each.upload_id == upload.pk for each in said) and labels[-1] != rows[-1].label:
            appended.append(_again(rows, labels[-1]))
    imported.bulk_create(appended)


def _again(rows: list[Any], label: str) -> Any:
    """A new row with this label, and the words that it had last."""
    last = rows[-1]
    earlier = next((row for row in reversed(rows) if row.label == label), type(last)())
    fields = {"pair_id": last.pair_id, "author_id": last.author_id, "label": label}
    if isinstance(last, Verdict):
        return Verdict(kind=last.kind, reason=earlier.reason, **fields)
    return Vote(standing=last.standing, sequence=last.sequence, note=earlier.note, **fields)


def _requeue(project: Project, records: dict[int, list[ImportedPair]]) -> None:
    """A pair that no import takes any more is the team's. One that only imports wanted leaves the project."""
    standing = {pk: [each for each in rows if not each.undone_by_id] for pk, rows in records.items()}
    pairs, rule = Pair.with_retired.filter(pk__in=records), Rule.of(project)
    needed = {}
    for pk, a, b, number in pairs.values_list("pk", "a", "b", "votes_needed"):
        stays_taken = records[pk][0].was_taken or any(each.took for each in standing[pk])
        needed[pk] = number if number or stays_taken else rule.for_pair(a, b)
    unwanted = pairs.filter(~HAS_VERDICT, origin=Origin.IMPORTED, begun=False).not_requested()
    gone = [
        pk
        for pk in unwanted.values_list("pk", flat=True)
        if not standing[pk] and any(each.added for each in records[pk])
    ]
    shelve(gone)
    ask_for_votes(project.pk, needed)
