"""Letting a member go on as an annotator who has no account here, so that nobody is asked a pair twice."""

from django.db import IntegrityError, transaction
from django.db.models import Exists, ManyToOneRel, OuterRef
from django.utils.translation import gettext as _

from annotation.core.exposure import share_exposure
from annotation.core.reservations import release
from annotation.models import Annotator, Pair, VoteStatus
from common.errors import Refused
from corpora.models import Member
from corpora.projects import lock_project
from workspace.transfer.exposure import expose_in_batches


@transaction.atomic
def continue_as(*, member: Member, annotator: Annotator) -> None:
    """The annotator's votes become the member's. What either of them has seen, they have seen."""
    lock_project(member.project_id)
    annotator.refresh_from_db()
    own = Annotator.objects.of(member)
    names = {"member": member, "annotator": annotator}
    if annotator.user_id is not None or annotator.project_id != member.project_id:
        raise Refused(_("Someone already continues as %(annotator)s.") % names, "annotator_taken")
    has_worked = Refused(
        _("%(member)s has already judged here, so can't also be %(annotator)s.") % names, "has_judged"
    )
    if own.votes.exists() or own.verdicts.exists():
        raise has_worked
    release(member.project_id, own.assignments.reserved())
    share_exposure(own, annotator)
    own.allotments.filter(topic__in=annotator.allotments.values("topic")).delete()
    try:
        _hand_over(own, annotator)
    except IntegrityError:
        raise has_worked from None
    own.delete()
    annotator.user = member.user
    annotator.save(update_fields=["user"])
    # An imported vote fills no slot, so the queue would not know of it.
    voted = annotator.votes.filter(pair=OuterRef("pk"), standing=VoteStatus.IMPORTED)
    expose_in_batches(annotator, Pair.objects.filter(Exists(voted), project=member.project))


def _hand_over(old: Annotator, new: Annotator) -> None:
    for relation in Annotator._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):
            model, key = relation.field.model, relation.field.name
            rows = model._base_manager.filter(**{key: old})
            # Where both are in a set, such as a round's participants, one of them is enough.
            if model._meta.auto_created:
                (other,) = (each.name for each in model._meta.fields if each.is_relation and each.name != key)
                rows = rows.exclude(
                    **{f"{other}__in": model._base_manager.filter(**{key: new}).values(other)}
                )
            rows.update(**{key: new})
