"""What has changed since a release."""

import json
import zlib
from dataclasses import astuple, dataclass
from typing import Annotated

import numpy as np
from django.db.models import Case, When

from annotation.candidates.automatic.versions import current_version
from annotation.labels import PARTIAL
from annotation.models import PairQuerySet, Release, ReviewedGroup, ReviewedGroupQuerySet
from common.columns import columns, pair_keys
from corpora.models import Document, Project

# Two segments' ids, and 1 where the label is partial.
ALIGNMENT = np.dtype([("a", "<i8"), ("b", "<i8"), ("is_partial", "i1")])
COUNTS = ("documents", "alignments", "complete", "reviewed", "guidelines", "scheme", "automatic")


@dataclass(frozen=True)
class ReleaseChanges:
    documents_added: int
    documents_deleted: int
    pairs_judged: Annotated[int, "Those that have got all their votes since."]
    alignments_added: int
    alignments_gone: int
    alignments_relabelled: int
    groups_reviewed: Annotated[int, "Those whose settled answers are new, or differ."]
    groups_gone: Annotated[int, "Reviewed groups that are outdated, deleted or open again."]
    guidelines_changed: bool
    scheme_changed: bool
    automatic_changed: Annotated[bool, "Of a release with automatic links: another version counts now."]

    def __bool__(self) -> bool:
        return any(astuple(self))


def record_state(release: Release) -> None:
    """Fills in what `changes_since` compares with. Call in the snapshot in which the files are made."""
    project = Project.objects.get(pk=release.project_id)
    results, alignments = project.pairs.complete(), _alignments(project.pairs.complete())
    release.documents = list(Document.objects.of(project).order_by("pk").values_list("pk", flat=True))
    release.alignments = alignments.tobytes()
    release.reviewed = list(map(list, _reviewed(ReviewedGroup.objects.of(project).complete()).items()))
    release.counts = _versions(project) | {
        "documents": len(release.documents),
        "alignments": len(alignments),
        "complete": results.count(),
        "reviewed": len(release.reviewed),
    }


def _versions(project: Project) -> dict[str, int]:
    version = current_version(project)
    return {
        "guidelines": project.guidelines_version,
        "scheme": project.scheme_version,
        "automatic": version.number if version else 0,
    }


def _alignments(results: PairQuerySet) -> np.ndarray:
    a, b, is_partial = columns(results.aligned(), "a", "b", Case(When(outcome=PARTIAL, then=1), default=0))
    found = np.empty(len(a), ALIGNMENT)
    found["a"], found["b"], found["is_partial"] = a, b, is_partial
    return found[np.argsort(pair_keys(a, b))]


def _reviewed(groups: ReviewedGroupQuerySet) -> dict[int, int]:
    """By task, a checksum of the settled values."""
    rows = groups.up_to_date().values_list("task", "settled").iterator()
    return {task: zlib.crc32(json.dumps(settled, sort_keys=True).encode()) for task, settled in rows}


def changes_since(release: Release, results: PairQuerySet, reviewed: ReviewedGroupQuerySet) -> ReleaseChanges:
    then, now = np.frombuffer(release.alignments, ALIGNMENT), _alignments(results)
    keys = [pair_keys(each["a"], each["b"]) for each in (then, now)]
    _shared, in_then, in_now = np.intersect1d(keys[0], keys[1], return_indices=True)
    documents = set(Document.objects.of(release.project).values_list("pk", flat=True))
    counts, versions, kept = (
        release.counts,
        _versions(release.project),
        len(documents.intersection(release.documents)),
    )
    reviewed_then, reviewed_now = dict(release.reviewed), _reviewed(reviewed)
    return ReleaseChanges(
        documents_added=len(documents) - kept,
        # From the counts, as a project file has no id for what was deleted.
        documents_deleted=counts["documents"] - kept,
        pairs_judged=results.filter(completed_at__gt=release.frozen_at).count(),
        alignments_added=len(now) - len(in_now),
        alignments_gone=counts["alignments"] - len(in_then),
        alignments_relabelled=int((then["is_partial"][in_then] != now["is_partial"][in_now]).sum()),
        groups_reviewed=len(reviewed_now.items() - reviewed_then.items()),
        groups_gone=counts["reviewed"] - len(reviewed_then.keys() & reviewed_now.keys()),
        guidelines_changed=versions["guidelines"] != counts["guidelines"],
        scheme_changed=versions["scheme"] != counts["scheme"],
        automatic_changed=release.options["automatic"] == "all"
        and versions["automatic"] != counts["automatic"],
    )
