from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.judging.news import note_read
from annotation.models import Annotator, Example
from annotation.team.guidelines import guidance
from annotation.team.guidelines.forms import GuidelinesForm, LabelsForm, TagForms
from annotation.team.guidelines.tagging import rename_labels, set_tags
from common.errors import Refused
from common.pages import errors_on, number_in, posted
from corpora.access import lead_view, member_view
from corpora.guideline_text import as_html, changes
from corpora.models import GuidelineVersion, Member


@member_view
def guidelines(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    number = number_in(request, "version") or project.guidelines_version
    version = get_object_or_404(project.guideline_versions, number=number)
    context = _reading(member, version, number - 1 if "version" in request.GET else None)
    context["versions"] = project.guideline_versions.defer("text").order_by("-number")
    return render(request, "team/guidelines/templates/guidelines.html", context)


@member_view
def panel(request: HttpRequest, member: Member) -> HttpResponse:
    """What G opens on the keyboard screens."""
    version = guidance.version_of(member.project, member.project.guidelines_version)
    context = _reading(member, version, number_in(request, "since"))
    return render(request, "team/guidelines/templates/guidelines_text.html", context)


def _reading(member: Member, version: GuidelineVersion, since: int | None) -> dict[str, Any]:
    """Changes are shown since this version, or else since the last that the member read."""
    reader = Annotator.objects.of(member)
    since = (reader.guidelines_read or 0) if since is None else since
    earlier = member.project.guideline_versions.filter(number=since, number__lt=version.number).first()
    if version.number == member.project.guidelines_version:
        note_read(annotator=reader, version=version.number)
    between = member.project.guideline_versions.filter(number__range=(since + 1, version.number))
    return {
        "version": version,
        "html": as_html(version.text),
        "examples": guidance.open_examples(member, version.number),
        "earlier": earlier,
        "between": between.defer("text").order_by("number"),
        "changes": changes(earlier.text, version.text) if earlier else [],
    }


@lead_view
def edit(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    initial = {"text": project.guidelines, "based_on": project.guidelines_version}
    form = GuidelinesForm(posted(request), initial=initial)
    if not form.is_valid():
        return render(request, "team/guidelines/templates/edit_guidelines.html", {"form": form})
    text = form.cleaned_data["text"]
    if "preview" not in request.POST:
        with errors_on(form):
            return _save(request, member, form)
    context = {"form": form, "html": as_html(text), "changes": changes(project.guidelines, text)}
    return render(request, "team/guidelines/templates/edit_guidelines.html", context)


def _save(request: HttpRequest, member: Member, form: GuidelinesForm) -> HttpResponse:
    try:
        number = guidance.revise_guidelines(member=member, **form.cleaned_data)
    except Refused:
        # The page now shows the difference from the other's version, so saving again is a choice.
        form.data = request.POST.dict() | {"based_on": member.project.guidelines_version}
        raise
    if number == form.cleaned_data["based_on"]:
        messages.info(request, _("You changed nothing, so the guidelines stay at version %d.") % number)
    else:
        messages.success(request, _("The guidelines are saved as version %d.") % number)
    return redirect("guidelines", member.project_id)


@lead_view
@require_POST
def unpin(request: HttpRequest, member: Member, example_id: int) -> HttpResponse:
    example = get_object_or_404(Example, pair__project=member.project_id, pk=example_id)
    guidance.unpin_example(member=member, example=example)
    messages.success(request, _("The example is unpinned."))
    return redirect("guidelines", member.project_id)


@lead_view
def labels(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = LabelsForm(posted(request), project)
    rows = TagForms(posted(request), initial=list(project.tags.exclude(key="").values("code", "name", "key")))
    if form.is_valid() and rows.is_valid():
        with errors_on(form), transaction.atomic():
            rename_labels(project=project, names=form.cleaned_data)
            set_tags(project=project, tags=[row for row in rows.cleaned_data if row.get("name")])
            messages.success(request, _("The labels and tags are saved."))
            return redirect("labels", project.pk)
    return render(request, "team/guidelines/templates/labels.html", {"form": form, "rows": rows})
