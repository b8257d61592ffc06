"""A pair's id is public, so it must tell nothing of its rank, its origin or the votes that led to it."""

import hashlib
from collections.abc import Collection

from django.conf import settings

from annotation.models import Pair
from common.transactions import batches

Ends = tuple[int, int]

# Above the ids that the first release counted up, and within the 15 digits that a spreadsheet keeps.
_LOWEST, _RANGE = 10**12, 10**14


def give_ids(pairs: Collection[Pair]) -> None:
    """For unsaved pairs. An id is a keyed hash of the segments, so a pair that comes back gets it again."""
    key = hashlib.sha256(f"pair ids {settings.SECRET_KEY}".encode()).digest()
    for pair in pairs:
        digest = hashlib.blake2b(repr(pair.ends).encode(), key=key, digest_size=8).digest()
        pair.pk = _LOWEST + int.from_bytes(digest) % _RANGE
    taken = set[int]()
    for batch in batches(pairs):
        taken.update(
            Pair.with_retired.filter(pk__in=[pair.pk for pair in batch]).values_list("pk", flat=True)
        )
    for pair in pairs:
        while pair.pk in taken:
            pair.pk += 1
        taken.add(pair.pk)


def ids_of(wanted: Collection[Ends]) -> dict[Ends, int]:
    """Of those that are pairs."""
    found = {}
    for batch in map(set, batches(sorted(wanted), 400)):
        near = Pair.objects.filter(a__in={a for a, _b in batch}, b__in={b for _a, b in batch})
        found |= {(a, b): pk for a, b, pk in near.values_list("a", "b", "pk") if (a, b) in batch}
    return found
