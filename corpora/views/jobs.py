from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from common.pages import errors_as_messages
from corpora.access import lead_view
from corpora.models import Member
from jobs import control


@lead_view
@require_POST
def cancel_job(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    control.cancel(get_object_or_404(member.project.jobs, pk=job_id))
    return _back(request, member)


@lead_view
@require_POST
def retry_job(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    with errors_as_messages(request):
        control.retry(get_object_or_404(member.project.jobs, pk=job_id))
    return _back(request, member)


def _back(request: HttpRequest, member: Member) -> HttpResponse:
    page = request.POST.get("next", "")
    is_ours = page.startswith("/") and url_has_allowed_host_and_scheme(page, allowed_hosts=None)
    return redirect(page if is_ours else member.project)
