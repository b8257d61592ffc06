"""An author may change a vote until they could have learnt another's, or the team has given a verdict."""

from django.db.models import Exists, F, OuterRef, Q
from django.utils.translation import gettext as _

from annotation.core.exposure import exposed_to, has_seen_links, readers_of
from annotation.core.rule import Rule
from annotation.models import Annotator, Comparison, Pair, Task, Verdict
from common.errors import Refused

# Imported gold is no verdict of the team's, and must not show in what can be changed.
HAS_VERDICT = Q(Exists(Verdict.objects.of_the_team().filter(pair=OuterRef("pk"))))


def final_for(annotator: Annotator) -> Q:
    """The pairs on which this person's vote can no longer change."""
    # A verdict that was gone before they were asked binds nobody.
    decided_since = Verdict.objects.of_the_team().filter(
        pair=OuterRef("pk"),
        pair__assignments__annotator=annotator,
        pair__assignments__vote__created_at__lte=F("created_at"),
    )
    return exposed_to(annotator) | Q(Exists(decided_since))


def require_not_final(annotator: Annotator, pair: Pair) -> None:
    row = Pair.with_retired.filter(pk=pair.pk)
    if not row.filter(final_for(annotator)).exists():
        return
    if row.filter(exposed_to(annotator)).exists():
        message = _(
            "This vote is final: you may have seen the pair's other votes, "
            "in the results, an export, a project file or an example."
        )
        raise Refused(message, "vote_is_final")
    raise Refused(_("This vote is final: the pair has been given a verdict."), "vote_is_final")


def is_answer_final(annotator: Annotator, task: Task) -> bool:
    """As with a vote: the task had all its answers when they last fetched results, or they saw another's."""
    return (
        readers_of(task).filter(pk=annotator.pk).exists()
        or annotator.task_slots.filter(task=task, is_final=True).exists()
    )


def is_given_away(comparison: Comparison) -> bool:
    """Its annotator saw another's links before they had submitted their own."""
    return comparison.finished_at is None and has_seen_links(comparison)


def require_not_given_away(comparison: Comparison) -> None:
    if is_given_away(comparison):
        message = _(
            "You have seen another's links between these two documents, in the results or a project file."
        )
        raise Refused(message, "links_seen")


def is_submission_final(comparison: Comparison) -> bool:
    """It is once any of its votes is, once it is set aside, and once its author has seen another's links."""
    if comparison.finished_at is None:
        return False
    annotator = comparison.annotator
    of_documents = Comparison.objects.filter(a=comparison.a_id, b=comparison.b_id)
    voted = Pair.objects.between(comparison.a_id, comparison.b_id).filter(
        assignments__annotator=annotator, assignments__vote__side_by_side=True
    )
    if not of_documents.submitted().filter(pk=comparison.pk).exists() or has_seen_links(comparison):
        return True
    if voted.filter(final_for(annotator)).exists():
        return True
    # Where nobody linked anything there is no vote to be final, and yet the results tell as much.
    seen_at = Annotator.objects.values_list("results_seen_at", flat=True).get(pk=annotator.pk)
    if seen_at is None or seen_at < comparison.finished_at:
        return False
    return of_documents.filter(finished_at__lte=seen_at).count() >= Rule.of(comparison.project).people
