"""Putting imported pairs that were taken as they are to the team after all."""

from dataclasses import dataclass
from typing import Annotated

from django.db import transaction
from django.db.models import Count, Exists, OuterRef
from django.utils.translation import gettext as _

from annotation.core.eligibility import askable_if_reopened, judges_of
from annotation.core.exposure import note_exposure
from annotation.core.finality import HAS_VERDICT
from annotation.core.pairs import ask_for_votes
from annotation.core.rule import Rule
from annotation.core.submissions import store_links
from annotation.models import Annotator, ImportedPair, Pair, PairQuerySet, SettledBy
from common.errors import Refused
from common.transactions import batches, let_others_write
from corpora.models import Member, Project, Upload
from corpora.projects import lock_project


@dataclass(frozen=True)
class Askable:
    """It tells nothing of the pairs' labels."""

    pairs: Annotated[int, "Those taken as they are, on which the team has given no verdict."]
    by_annotator: Annotated[
        dict[str, int], "How many of them each may be asked, never having seen the labels."
    ]
    people_needed: int


def taken_pairs(project: Project, upload: Upload | None = None) -> PairQuerySet:
    pairs = Pair.objects.filter(~HAS_VERDICT, project=project, votes_needed=0)
    if upload:
        pairs = pairs.filter(Exists(upload.imported_pairs.filter(pair=OuterRef("pk"), undone_by=None)))
    return pairs.exclude(settled_by=SettledBy.IDENTICAL)


def askable(project: Project, upload: Upload | None = None) -> Askable:
    judges = {f"judge_{each.pk}": each for each in judges_of(project)}
    counts = taken_pairs(project, upload).aggregate(
        pairs=Count("pk"),
        **{key: Count("pk", filter=askable_if_reopened(each)) for key, each in judges.items()},
    )
    by_annotator = {each.name: counts[key] for key, each in judges.items()}
    return Askable(counts["pairs"], by_annotator, Rule.of(project).people)


def ask_the_team(
    *, lead: Member, upload: Upload | None = None, count: int | None = None, knows_labels: bool = False
) -> int:
    """All of them, or `count` at random. With `knows_labels`, this lead is never asked them.

    In batches, so that nobody's vote waits. Gives the number of pairs.
    """
    project = lead.project
    if upload and upload.state == "importing":
        raise Refused(_("This upload is being imported. Wait for it first."), "importing")
    chosen = list(taken_pairs(project, upload).order_by("?").values_list("pk", flat=True)[:count])
    if not chosen:
        raise Refused(_("No imported pair is taken as it is, so there is none to ask."), "nothing_to_ask")
    author, asked = Annotator.objects.of(lead), 0
    for batch in batches(chosen):
        with transaction.atomic():
            lock_project(project.pk)
            pairs = taken_pairs(project).filter(pk__in=batch).annotate(wanted=Rule.of(project).in_sql())
            needed = dict(pairs.values_list("pk", "wanted"))
            note_exposure(author.pk, needed if knows_labels else ())
            ImportedPair.objects.filter(pair__in=needed).update(took=False, was_taken=False)
            ask_for_votes(project.pk, needed)
        asked += len(needed)
        let_others_write()
    with transaction.atomic():
        lock_project(project.pk)
        store_links(project, project.comparisons.all())
    return asked
