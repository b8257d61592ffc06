"""Changing and removing an own model."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from annotation.candidates.predictions.options import model_name
from annotation.models import OwnModel, Ranking, TopicCandidates
from common.errors import InputError, Refused
from common.label_words import fold_name
from corpora.projects import lock_project, require_no_job


@transaction.atomic
def change_model(*, model: OwnModel, **changes: Any) -> None:
    """Any of `name`, `cutoff` and `feeds_aligner`. A cutoff of None is the middle of the scale."""
    _lock(model)
    if changes.get("cutoff") is not None and model.gives_labels:
        raise InputError(_("A model that gives labels has no cutoff."))
    if "name" in changes:
        name = changes["name"] = model_name(changes["name"])
        others = model.project.own_models.exclude(pk=model.pk).values_list("name", flat=True)
        if fold_name(name) in map(fold_name, others):
            raise InputError(_("The project has a model called “%s” already.") % name)
        model.project.rankings.filter(own_model=model.name).update(own_model=name)
    for field, value in changes.items():
        setattr(model, field, value)
    model.save(update_fields=list(changes))


@transaction.atomic
def remove_model(*, model: OwnModel) -> None:
    """The pairs that it put into the queue stay, and so does the record that it chose them."""
    _lock(model)
    require_no_job(model.project)
    drop_its_ranking(model)
    OwnModel.objects.filter(pk=model.pk).delete()


def drop_its_ranking(model: OwnModel) -> None:
    """So that no more pairs are queued by predictions that no longer hold."""
    rankings = model.project.rankings
    current = rankings.defer("curve").current()
    if current and current.method == Ranking.OWN_MODEL_METHOD and current.own_model == model.name:
        TopicCandidates.objects.filter(rankings=current).delete()
        rankings.update(published_at=None)


def _lock(model: OwnModel) -> None:
    lock_project(model.project_id)
    try:
        model.refresh_from_db()
    except OwnModel.DoesNotExist:
        raise Refused(_("This model has been removed."), "removed") from None
