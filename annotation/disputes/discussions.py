"""Talking over a complete pair from afar. A label that all its voters propose is their joint verdict."""

from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.core.results import open_result
from annotation.core.verdicts import give_verdict, require_not_adjudicated
from annotation.core.voting import check_label
from annotation.disputes.decisions import shown_verdicts
from annotation.disputes.proposals import open_proposals
from annotation.labels import decisive_labels
from annotation.models import Annotator, Pair, Post, VerdictKind
from common.errors import InputError, Refused
from corpora.models import Member
from corpora.projects import lock_project

MAX_POSTS = 500


def open_discussion(member: Member, pair_id: int) -> dict[str, Any]:
    pair = open_result(member, pair_id)
    posts = pair.posts.select_related("author").order_by("pk")
    return {
        "pair": pair.pk,
        "outcome": pair.outcome,
        "verdicts": shown_verdicts(pair.verdicts.select_related("author").order_by("pk")),
        "proposals": {author.name: post.label for author, post in _proposals(pair).items()},
        "posts": [
            {
                "id": post.pk,
                "author": post.author.name,
                "is_proposal": post.is_proposal,
                "label": post.label or None,
                "text": post.text,
                "time": post.created_at,
            }
            for post in posts
        ],
    }


@transaction.atomic
def comment(*, member: Member, pair_id: int, uuid: UUID, text: str) -> None:
    if not text.strip():
        raise InputError(_("Write something, or propose a label."))
    lock_project(member.project_id)
    _add(Post(pair=open_result(member, pair_id), author=Annotator.objects.of(member), uuid=uuid, text=text))


@transaction.atomic
def propose(*, member: Member, pair_id: int, uuid: UUID, label: str, text: str = "") -> None:
    """An empty label withdraws the proposal. The verdict gets the reasons of all who proposed it."""
    check_label(label, decisive_labels(with_partial=member.project.with_partial))
    lock_project(member.project_id)
    pair, author = open_result(member, pair_id), Annotator.objects.of(member)
    voters = set(Annotator.objects.filter(assignments__pair=pair))
    if author not in voters:
        raise PermissionDenied(_("Only those who voted on a pair can propose its joint verdict."))
    if label:
        require_not_adjudicated(pair)
    is_new = _add(Post(pair=pair, author=author, uuid=uuid, is_proposal=True, label=label, text=text))
    agreeing = [post for post in _proposals(pair).values() if post.label == label]
    if is_new and len(agreeing) == len(voters):
        give_verdict(
            member=member,
            pair_id=pair_id,
            label=label,
            kind=VerdictKind.JOINT,
            reason="; ".join(dict.fromkeys(post.text for post in agreeing if post.text)),
            confirmed=len(voters) > 1,
        )


def _add(post: Post) -> bool:
    """False if it was sent before."""
    if stored := Post.objects.filter(uuid=post.uuid).first():
        fields = ("pair_id", "author_id", "is_proposal", "label", "text")
        if any(getattr(stored, field) != getattr(post, field) for field in fields):
            raise Refused(_("A different post already has this UUID."), "uuid_in_use")
        return False
    if post.pair.posts.count() >= MAX_POSTS:
        raise Refused(_("A discussion holds %d posts. Ask a lead to decide.") % MAX_POSTS, "discussion_full")
    post.save()
    return True


def _proposals(pair: Pair) -> dict[Annotator, Post]:
    return open_proposals(Pair.objects.filter(pk=pair.pk))[pair.pk]
