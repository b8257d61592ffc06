from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from common.pages import posted
from corpora.access import lead_view, signed_in_user
from corpora.forms import NewProjectForm, ProjectSettingsForm
from corpora.guidelines import starting_guidelines
from corpora.models import Member, Project
from corpora.projects import create_project


@login_required
def new_project(request: HttpRequest) -> HttpResponse:
    plain = starting_guidelines(with_partial=False)
    form = NewProjectForm(posted(request), initial={"guidelines": plain})
    if not form.is_valid():
        return render(request, "corpora/new_project.html", {"form": form})
    if form.cleaned_data["guidelines"] == plain:
        # Untouched, so the project gets the starting guidelines for its own labels.
        form.cleaned_data["guidelines"] = ""
    project = create_project(lead=signed_in_user(request), **form.cleaned_data)
    return redirect("documents", project.pk)


@lead_view
def project_settings(request: HttpRequest, member: Member) -> HttpResponse:
    form = ProjectSettingsForm(posted(request), instance=Project.objects.get(pk=member.project_id))
    if not form.is_valid():
        return render(request, "corpora/settings.html", {"form": form})
    form.save()
    messages.success(request, _("The settings are saved."))
    return redirect("project-settings", member.project_id)
