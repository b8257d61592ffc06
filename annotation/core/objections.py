"""A reviewer's word that a group is wrong. Call these with the project's lock held."""

from collections.abc import Collection

from django.db.models import Q, QuerySet

from annotation.core.settling import settle
from annotation.labels import DISPUTED
from annotation.models import Answer, Objection, Pair

# Of objections: the link still waits for its votes, or for a verdict.
IS_PENDING = Q(pair__retired=False, pair__outcome__in=("", DISPUTED))


def object_to(answer: Answer, pair_ids: Collection[int]) -> None:
    """An alignment is disputed until its next verdict. An open pair is left to its votes."""
    pairs = Pair.objects.filter(pk__in=pair_ids)
    Objection.objects.bulk_create(
        Objection(answer=answer, pair_id=pk, disputes=bool(outcome))
        for pk, outcome in (pairs.aligned() | pairs.open()).values_list("pk", "outcome")
    )
    settle(answer.author.project_id, pair_ids)


def withdraw_objections(project_id: int, objections: QuerySet[Objection]) -> None:
    if pair_ids := set(objections.values_list("pair", flat=True)):
        objections.delete()
        settle(project_id, pair_ids)
