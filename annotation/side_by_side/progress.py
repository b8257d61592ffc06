"""How far the work side by side has come. Who has submitted tells of no link."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, F, Max

from annotation.core.rule import Rule
from annotation.side_by_side.document_pairs import groups_by_topic
from corpora.models import Project


@dataclass(frozen=True)
class Submitter:
    name: str
    submitted: int
    last_submitted_at: datetime


@dataclass(frozen=True)
class SideBySideProgress:
    # Those in the project's scope, and any others that somebody has submitted.
    document_pairs: int
    # Those that enough people have submitted.
    complete: int
    # Those that nobody has.
    not_begun: int
    people: list[Submitter]

    @property
    def left(self) -> int:
        return self.document_pairs - self.complete


def side_by_side_progress(project: Project) -> SideBySideProgress | None:
    """None until somebody has submitted two documents."""
    if not project.comparisons.exclude(finished_at=None).exists():
        return None
    submitted, needed = project.comparisons.submitted(), Rule.of(project).people
    counts = Counter(submitted.values_list("a", "b"))
    in_scope, group_of = 0, dict[int, int]()
    for groups in groups_by_topic(project):
        sizes = [len(group) for group in groups]
        in_scope += (sum(sizes) ** 2 - sum(size**2 for size in sizes)) // 2
        group_of |= {pk: group[0] for group in groups for pk in group}
    begun_in_scope = sum(a in group_of and b in group_of and group_of[a] != group_of[b] for a, b in counts)
    people = submitted.values(name=F("annotator__name")).order_by("name")
    return SideBySideProgress(
        document_pairs=len(counts) + in_scope - begun_in_scope,
        complete=sum(count >= needed for count in counts.values()),
        not_begun=in_scope - begun_in_scope,
        people=[
            Submitter(**row)
            for row in people.annotate(submitted=Count("pk"), last_submitted_at=Max("finished_at"))
        ],
    )
