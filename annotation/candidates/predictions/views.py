from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.candidates.predictions.api import ModelQueueRequest, ToScoreQuery, file_to_score, model_in
from annotation.candidates.predictions.changing import change_model, remove_model
from annotation.candidates.predictions.forms import PredictionOptionsForm, SettingsForm, TableForm
from annotation.candidates.predictions.importing import read_as_predictions, start_predictions
from annotation.candidates.predictions.options import PredictionOptions
from annotation.candidates.predictions.queueing import queue_by_model
from annotation.candidates.predictions.to_score import DEFAULT_PER_SEGMENT, reveals_predictions
from annotation.core.predictions import needs_warning, warning
from common.downloads import attachment
from common.pages import as_the_api_takes, errors_as_messages, errors_on, posted, require_valid
from corpora.access import lead_view
from corpora.models import Member
from corpora.uploads.lifecycle import read_again
from corpora.views.uploads import preview_context


@lead_view
def predictions(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        with errors_as_messages(request):
            body = require_valid(TableForm(request.POST, request.FILES))
            file, options = (body["file"].name, body["file"]), _filled({"model": body["model"]})
            return redirect(start_predictions(project=project, file=file, options=options, preview=True))
    waiting = list(project.uploads.of_predictions().filter(published_at=None).defer("report"))
    context = {
        "project": project,
        "uploads": waiting,
        "working": any(upload.job and upload.job.is_active for upload in waiting),
        "models": project.own_models.with_figures(),
        "form": TableForm(),
        "per_segment": DEFAULT_PER_SEGMENT,
        "has_restricted": project.documents.filter(restricted=True).exists(),
        "warning": reveals_predictions(project) and needs_warning(member) and warning(),
    }
    return render(request, "candidates/predictions/templates/predictions.html", context)


@lead_view
def preview(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(member.project.uploads.of_predictions(), pk=upload_id)
    if upload.state in ("importing", "imported"):
        return redirect("predictions", member.project_id)
    form = PredictionOptionsForm(posted(request), upload.options, upload.report)
    if form.is_valid():
        with errors_on(form):
            PredictionOptions(**form.options()).check()
            read_again(upload=upload, options=form.options())
            return redirect(upload)
    context = preview_context(upload) | {"form": form}
    return render(request, "candidates/predictions/templates/predictions_preview.html", context)


@lead_view
@require_POST
def as_predictions(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(member.project.uploads.of_earlier_work(), pk=upload_id)
    with errors_as_messages(request):
        read_as_predictions(upload=upload)
    return redirect(upload)


@lead_view
def to_score(request: HttpRequest, member: Member) -> HttpResponseBase:
    with errors_as_messages(request):
        return attachment(file_to_score(member, as_the_api_takes(ToScoreQuery, _filled(request.GET))))
    return redirect("predictions", member.project_id)


@lead_view
@require_POST
def change(request: HttpRequest, member: Member, model_id: int) -> HttpResponse:
    model = model_in(member, model_id)
    with errors_as_messages(request):
        change_model(model=model, **require_valid(SettingsForm(request.POST, model)))
        messages.success(request, _("Saved."))
    return redirect("own-model", member.project_id, model_id)


@lead_view
@require_POST
def queue(request: HttpRequest, member: Member, model_id: int) -> HttpResponse:
    model = model_in(member, model_id)
    with errors_as_messages(request):
        queue_by_model(model=model, **as_the_api_takes(ModelQueueRequest, _filled(request.POST)))
        return redirect("candidates", member.project_id)
    return redirect("own-model", member.project_id, model_id)


@lead_view
def remove(request: HttpRequest, member: Member, model_id: int) -> HttpResponse:
    model = model_in(member, model_id)
    if request.method == "POST":
        with errors_as_messages(request):
            remove_model(model=model)
            messages.success(request, _("“%s” and its predictions are removed.") % model.name)
        return redirect("predictions", member.project_id)
    return render(request, "candidates/predictions/templates/remove_model.html", {"model": model})


def _filled(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
