"""Setting up judged work quickly, on pairs that a test chooses."""

import uuid

from django.db import transaction

from annotation.core.pairs import add_pairs
from annotation.core.voting import cast_vote
from annotation.models import Annotator, Pair


def annotator_of(person):
    return Annotator.objects.of(person.member)


def pair_of(one, other, **fields):
    a, b = sorted((one.pk, other.pk))
    new = Pair(project=one.project, topic=one.document.topic, a_id=a, b_id=b, **fields)
    new.position = one.project.pairs.last_position() + 1
    with transaction.atomic():
        add_pairs(one.project, [new])
    return Pair.objects.get(a=a, b=b).pk


def give(person, pair_id, label, duration_ms=None):
    """A vote as the API casts it, without the request."""
    fields = {"pair_id": pair_id, "uuid": uuid.uuid4(), "sequence": 1, "label": label}
    cast_vote(project=person.project, annotator=annotator_of(person), duration_ms=duration_ms, **fields)


def topics_of_two_documents(names, paragraphs=2):
    """Files in which each topic's two documents share a word in every paragraph."""
    return {
        f"{name}/{document}.txt": "\n\n".join(
            f"The {name} flood reached bridge {number} according to {document}."
            for number in range(paragraphs)
        )
        for name in names
        for document in ("herald", "courier")
    }


def assert_slots_add_up(project):
    for pair in project.pairs.prefetch_related("assignments"):
        slots = list(pair.assignments.all())
        cast = sum(slot.vote_id is not None for slot in slots)
        # A verdict stands in for the votes that were set aside under it.
        lost = pair.votes_needed - cast if pair.settled_by in ("adjudicated", "joint") else 0
        assert lost <= pair.votes.exclude(set_asides=None).count()
        assert pair.free_slots + len(slots) + lost == pair.votes_needed
        assert (pair.completed_at is not None) == (cast + lost == pair.votes_needed)
        assert len(pair.ballot.split()) == (cast if pair.completed_at else 0)
