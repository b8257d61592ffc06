"""A matches B, B matches C, and A with C was rejected. That can be right, but often one label is wrong."""

from collections import defaultdict
from dataclasses import dataclass

from annotation.labels import NOT, SIMILAR
from annotation.models import PairQuerySet, SettledBy


@dataclass(frozen=True)
class Contradiction:
    # Pairs' ids: A with C, A with B, and B with C.
    rejected: int
    first: int
    second: int
    # Segments' ids.
    a: int
    b: int
    c: int
    # How many passages match both A and C. B is the earliest.
    witnesses: int
    # The rejection is a verdict, so someone has given it a second look.
    decided: bool


def contradictions_in(results: PairQuerySet) -> list[Contradiction]:
    """One for each rejected pair: the undecided first, and among them the best attested.

    Only `similar` counts as a match: two parts of one passage need have nothing in common.
    """
    partners: dict[int, dict[int, int]] = defaultdict(dict)
    for pk, a, b in results.filter(outcome=SIMILAR).values_list("pk", "a", "b"):
        partners[a][b] = partners[b][a] = pk
    found = []
    for pk, a, c, settled_by in results.filter(outcome=NOT).values_list("pk", "a", "b", "settled_by"):
        if a in partners and c in partners and (shared := partners[a].keys() & partners[c].keys()):
            b, decided = min(shared), settled_by != SettledBy.VOTES
            found.append(Contradiction(pk, partners[a][b], partners[c][b], a, b, c, len(shared), decided))
    return sorted(found, key=lambda each: (each.decided, -each.witnesses, each.a, each.c))
