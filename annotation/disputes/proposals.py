"""The labels that a pair's voters propose as their joint verdict."""

from collections import defaultdict

from django.db.models import Exists, OuterRef

from annotation.core.verdict_history import verdicts_in_force
from annotation.models import Annotator, Assignment, PairQuerySet, Post, Verdict


def open_proposals(pairs: PairQuerySet) -> dict[int, dict[Annotator, Post]]:
    """By pair, each voter's latest. Those made before the verdict that stands have lapsed."""
    has_voted = Assignment.objects.voted().filter(pair=OuterRef("pair"), annotator=OuterRef("author"))
    posts = Post.objects.filter(
        Exists(has_voted), Exists(pairs.filter(pk=OuterRef("pair"))), is_proposal=True
    )
    # Most have plainly lapsed, and need not be fetched.
    verdicts = Verdict.objects.of_the_team().filter(pair=OuterRef("pair"))
    later, undos = verdicts.filter(created_at__gte=OuterRef("created_at")), verdicts.filter(is_undo=True)
    posts = posts.filter(~Exists(later) | Exists(undos))
    in_force = verdicts_in_force(posts.values("pair"))
    found: dict[int, dict[Annotator, Post]] = defaultdict(dict)
    for post in posts.select_related("author").order_by("pk"):
        before = found[post.pair_id].pop(post.author, None)
        if post.label and all(post.created_at > each.created_at for each in in_force[post.pair_id]):
            # To propose the same again is no reason to lose its reason.
            if before and before.label == post.label:
                post.text = post.text or before.text
            found[post.pair_id][post.author] = post
    return found


def to_confirm(reader: Annotator, pairs: PairQuerySet) -> list[int]:
    """The pairs on which someone proposes a label that this person doesn't."""
    return [
        pk
        for pk, posts in open_proposals(pairs).items()
        if any(reader not in posts or post.label != posts[reader].label for post in posts.values())
    ]
