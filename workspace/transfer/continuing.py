"""Letting a member go on as an annotator who has no account here, so that nobody is asked a pair twice."""

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from annotation.core.merging import count_repeats, merge
from annotation.models import Annotator, Pair, VoteStatus
from common.errors import Refused
from corpora.models import Member
from corpora.projects import lock_project
from workspace.transfer.exposure import expose_in_batches


@transaction.atomic
def continue_as(*, member: Member, annotator: Annotator, confirmed: bool = False) -> None:
    """The two become one, under the annotator's name. What either of them has seen, they have seen."""
    lock_project(member.project_id)
    annotator.refresh_from_db()
    own = Annotator.objects.of(member)
    names = {"member": member, "annotator": annotator}
    if annotator.user_id is not None or annotator.project_id != member.project_id:
        raise Refused(_("Someone already continues as %(annotator)s.") % names, "annotator_taken")
    if not confirmed and any((repeats := count_repeats(own, annotator)).values()):
        message = _(
            "%(member)s has already judged here what the earlier annotator %(annotator)s had judged or seen "
            "(pairs: %(pairs)d; document pairs side by side: %(documents)d). If they are one person, those "
            "repeats stop counting, and someone else is asked instead. That can't be undone."
        )
        raise Refused(message % (names | repeats), "has_judged")
    merge(own, annotator)
    # An imported vote fills no slot, so the queue would not know of it.
    voted = annotator.votes.filter(pair=OuterRef("pk"), standing=VoteStatus.IMPORTED)
    expose_in_batches(annotator, Pair.objects.filter(Exists(voted), project=member.project))
