"""Bringing in a table of predictions. It comes in whole or not at all, and adds no pair, vote or text."""

from collections.abc import Mapping
from typing import IO, Any

import numpy as np
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.candidates.predictions.arrays import MOST_IN_A_TOPIC, in_topic, keys_of, packed
from annotation.candidates.predictions.changing import drop_its_ranking
from annotation.candidates.predictions.options import ROLES, PredictionOptions
from annotation.candidates.predictions.plans import PredictionPlan
from annotation.models import OwnModel, OwnPredictions
from common.columns import as_subquery
from common.errors import InputError
from corpora.models import Project, Upload, UploadKind
from corpora.projects import lock_project
from corpora.uploads.lifecycle import (
    claimed_upload,
    publish,
    publish_preview,
    read_again,
    receive,
    without_command_options,
)
from jobs.claims import Claim


def start_predictions(
    *,
    project: Project,
    file: tuple[str, IO[bytes]],
    options: Mapping[str, Any] | None = None,
    preview: bool = False,
) -> Upload:
    """`options` are fields of `PredictionOptions`. From here on it is an upload like any other."""
    options = dict(options or {})
    PredictionOptions(**options).check()
    upload = Upload(project=project, kind=UploadKind.PREDICTIONS, options=options, confirmed=not preview)
    return receive(upload, [file])


def read_as_predictions(*, upload: Upload) -> None:
    """For a table that was sent as earlier work, and of which nothing is stored."""
    if upload.imported_pairs.exists() or upload.documents.exists():
        raise InputError(_("Part of this table is imported already. Undo that, and send it again."))
    if len(upload.files) > 1:
        raise InputError(_("Predictions come in one table at a time."))
    kept = ("encoding", "labels", "sheet", "header")
    options = {name: upload.options[name] for name in kept if upload.options.get(name)}
    chosen = upload.options.get("columns", {})
    options["columns"] = {role: name for role, name in chosen.items() if role in ROLES}
    read_again(upload=upload, options=options, kind=UploadKind.PREDICTIONS)


def preview_predictions(claim: Claim, upload_id: int) -> None:
    claim.report(0.1, _("Reading the table"))
    plan = PredictionPlan(claimed_upload(claim, upload_id))
    report = plan.report() | {"samples": plan.samples()}
    publish_preview(claim, plan.upload, report, without_command_options(plan.obstacle()))


def import_predictions(claim: Claim, upload_id: int) -> None:
    claim.report(0.1, _("Reading the table"))
    plan = PredictionPlan(claimed_upload(claim, upload_id))
    if obstacle := plan.obstacle():
        raise InputError(obstacle)
    claim.report(0.7, _("Storing the predictions"))
    known, report = plan.known_model(), plan.report()
    model = known or OwnModel(project=plan.project, name=plan.name)
    kept_from = None if plan.options.replace else known
    rows = [packed(model, pk, _joined(kept_from, pk, predicted)) for pk, predicted in plan.by_topic()]
    with claim.publishing():
        lock_project(plan.project.pk)
        if plan.known_model() != known:
            raise InputError(_("A model was renamed or removed in the meantime. Try again."))
        _store(model, rows, plan)
        publish(plan.upload, report | {"own_model": model.pk})


def _joined(model: OwnModel | None, topic_id: int, predicted: np.ndarray) -> np.ndarray:
    """With the model's earlier predictions for the topic's other pairs."""
    if model:
        earlier = in_topic(model, topic_id)
        predicted = np.concatenate([predicted, earlier[~np.isin(keys_of(earlier), keys_of(predicted))]])
    if len(predicted) > MOST_IN_A_TOPIC:
        raise InputError(_("A model can have at most %s predictions in one topic.") % f"{MOST_IN_A_TOPIC:,}")
    return predicted


def _store(model: OwnModel, rows: list[OwnPredictions], plan: PredictionPlan) -> None:
    if model.pk:
        model.refresh_from_db()
    if plan.options.replace:
        # The new scores may be on another scale.
        model.cutoff = None
    model.kind, model.changed_at = plan.kind, timezone.now()
    model.save()
    touched = model.topics.filter(topic__in=as_subquery([row.topic_id for row in rows]))
    (model.topics.all() if plan.options.replace else touched).delete()
    OwnPredictions.objects.bulk_create(rows, batch_size=200)
    drop_its_ranking(model)
