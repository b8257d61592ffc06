from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from common.pages import posted
from corpora.access import lead_view
from corpora.forms import ProjectSettingsForm
from corpora.models import Member, Project


@lead_view
def project_settings(request: HttpRequest, member: Member) -> HttpResponse:
    form = ProjectSettingsForm(posted(request), instance=Project.objects.get(pk=member.project_id))
    if not form.is_valid():
        return render(request, "corpora/settings.html", {"form": form})
    form.save()
    messages.success(request, _("The settings are saved."))
    return redirect("project-settings", member.project_id)
