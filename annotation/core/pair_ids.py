"""A pair's id is public, so it must tell nothing of its rank, its origin or the votes that led to it."""

import hashlib
from collections.abc import Collection
from itertools import count

from django.conf import settings
from django.db.models import Max

from annotation.models import Pair, PairQuerySet
from common.columns import as_subquery
from common.transactions import batches

# Two segments' ids, the lower first, as a pair is stored.
Ends = tuple[int, int]

# Above the ids that the first release counted up, and within the 15 digits that a spreadsheet keeps.
_LOWEST, _RANGE = 10**12, 10**14


def ends_of(one: int, other: int) -> Ends:
    return min(one, other), max(one, other)


def give_ids(pairs: Collection[Pair]) -> None:
    """For unsaved pairs. An id is a keyed hash, so a pair that comes back gets it again."""
    key = hashlib.sha256(f"pair ids {settings.SECRET_KEY}".encode()).digest()
    for pair in pairs:
        digest = hashlib.blake2b(repr(pair.ends).encode(), key=key, digest_size=8).digest()
        pair.pk = _LOWEST + int.from_bytes(digest) % _RANGE
    _give_serials(pairs)
    given, waiting = set[int](), list(pairs)
    # An id that is taken gives way to the next number.
    while waiting:
        stored = Pair.with_retired.filter(pk__in=as_subquery([pair.pk for pair in waiting]))
        given.update(stored.values_list("pk", flat=True))
        tried, waiting = waiting, []
        for pair in tried:
            if pair.pk in given:
                pair.pk += 1
                waiting.append(pair)
            else:
                given.add(pair.pk)


def _give_serials(pairs: Collection[Pair]) -> None:
    serials = count(Pair.with_retired.aggregate(last=Max("serial", default=0))["last"] + 1)
    for pair in pairs:
        pair.serial = pair.serial or next(serials)


def ids_of(wanted: Collection[Ends], among: PairQuerySet | None = None) -> dict[Ends, int]:
    """Of those that are pairs."""
    found: dict[Ends, int] = {}
    pairs = Pair.objects.all() if among is None else among
    for batch in map(set, batches(sorted(wanted), 400)):
        near = pairs.filter(a__in={a for a, _b in batch}, b__in={b for _a, b in batch})
        found |= {(a, b): pk for a, b, pk in near.values_list("a", "b", "pk") if (a, b) in batch}
    return found
