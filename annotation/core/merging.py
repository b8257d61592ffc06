"""Two annotators turn out to be one person. Call these with the project's lock held."""

from django.db.models import Exists, Field, ManyToOneRel, OuterRef, Q, QuerySet, UniqueConstraint

from annotation.core.answers import settle_tasks
from annotation.core.eligibility import new_to
from annotation.core.exposure import covered_by, given_away_to, same_documents
from annotation.core.settling import settle
from annotation.core.submissions import store_links
from annotation.labels import read_summary, write_summary
from annotation.models import Annotator, Assignment, Finish, ImportedPair, Pair, Task, VoteStatus

_SEEN_AT = ("results_seen_at", "answers_seen_at")


def count_repeats(later: Annotator, earlier: Annotator) -> dict[str, int]:
    """What would stop counting, as nobody judges anything twice."""
    own, others = (
        each.votes.filter(standing=VoteStatus.IMPORTED).values("pair") for each in (later, earlier)
    )
    return {
        "pairs": _repeated_votes(later, earlier).count() + own.filter(pair__in=others).distinct().count(),
        "documents": later.comparisons.filter(same_documents(earlier.comparisons.all())).count(),
    }


def merge(later: Annotator, earlier: Annotator) -> None:
    """All that was `later`'s, the account too, goes to `earlier`. A repeated vote is kept, without a slot."""
    touched = {*later.assignments.values_list("pair", flat=True), *later.votes.values_list("pair", flat=True)}
    _repeated_votes(later, earlier).delete()
    later.assignments.reserved().delete()
    tasks = _merge_task_slots(later, earlier)
    _merge_comparisons(later, earlier)
    _rename_in_imports(later, earlier)
    for relation in Annotator._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):
            _hand_over(relation.field, later, earlier)
    later.delete()
    earlier.user_id = later.user_id
    for time in _SEEN_AT:
        setattr(
            earlier, time, max(filter(None, [getattr(later, time), getattr(earlier, time)]), default=None)
        )
    earlier.save(update_fields=["user", *_SEEN_AT])
    settle(earlier.project_id, touched | _forget_seeing_own_links(earlier))
    settle_tasks(tasks)
    store_links(earlier.project, earlier.project.comparisons.all())


def _merge_task_slots(later: Annotator, earlier: Annotator) -> list[Task]:
    """Gives the tasks that change. Where both have a slot, the earlier answer stays, or else the later."""
    earlier.task_slots.filter(
        answer=None, task__in=later.task_slots.exclude(answer=None).values("task")
    ).delete()
    # A group's tally names its reviewers.
    shared_or_reviewed = Q(pk__in=earlier.task_slots.values("task")) | Q(review__isnull=False)
    return list(Task.objects.filter(shared_or_reviewed, slots__annotator=later))


def _repeated_votes(later: Annotator, earlier: Annotator) -> QuerySet[Assignment]:
    """The slots of votes that the same person would not have been asked for."""
    voted = Pair.with_retired.filter(assignments__annotator=later)
    submitted = voted.filter(covered_by(earlier.comparisons.submitted()))
    repeated = Q(pair__in=voted.exclude(new_to(earlier))) | Q(pair__in=submitted, vote__side_by_side=True)
    return later.assignments.voted().filter(repeated)


def _merge_comparisons(later: Annotator, earlier: Annotator) -> None:
    """Of two on the same documents, the earlier submission stays, or else the later work."""
    for second in later.comparisons.filter(same_documents(earlier.comparisons.all())):
        first = earlier.comparisons.get(a=second.a_id, b=second.b_id)
        staying, going = (first, second) if first.finished_at else (second, first)
        Finish._base_manager.filter(comparison=going).update(comparison=staying)
        staying.seen_by.add(*going.seen_by.all())
        going.delete()


def _rename_in_imports(later: Annotator, earlier: Annotator) -> None:
    """An import's record names its authors outside a foreign key."""
    for record in ImportedPair.objects.filter(pair__in=later.votes.values("pair")):
        labels = dict(read_summary(record.labels))
        if later.pk in labels:
            labels[earlier.pk] = labels.pop(later.pk)
            record.labels = write_summary(labels.items())
            record.save(update_fields=["labels"])


def _hand_over(key: Field, later: Annotator, earlier: Annotator) -> None:
    """Where both have a row that one person has once, such as a place in a round, one is enough."""
    rows, meta = key.model._base_manager, key.model._meta
    uniques = [
        (each.fields, each.condition) for each in meta.constraints if isinstance(each, UniqueConstraint)
    ]
    for names, condition in [*uniques, *((names, None) for names in meta.unique_together)]:
        if key.name in names:
            among, same = rows.filter(condition or Q()), {name: OuterRef(name) for name in names}
            among.filter(Exists(among.filter(**same | {key.name: earlier})), **{key.name: later}).delete()
    rows.filter(**{key.name: later}).update(**{key.name: earlier})


def _forget_seeing_own_links(annotator: Annotator) -> set[int]:
    """Those gave nothing away. Returns the ids of the pairs that are open to them again."""
    annotator.comparisons_seen.remove(*annotator.comparisons.values_list("pk", flat=True))
    own = covered_by(annotator.comparisons.all()) & ~given_away_to(annotator)
    unjudged = annotator.project.pairs.filter(own, votes=None, verdicts=None)
    sightings = annotator.sightings.filter(pair__in=unjudged)
    pair_ids = set(sightings.values_list("pair", flat=True))
    sightings.delete()
    return pair_ids
