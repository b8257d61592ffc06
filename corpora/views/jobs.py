from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from common.pages import back_or, errors_as_messages
from corpora.access import lead_view
from corpora.models import Member
from jobs import control


@lead_view
@require_POST
def cancel_job(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    control.cancel(get_object_or_404(member.project.jobs, pk=job_id))
    return back_or(request, member.project.get_absolute_url())


@lead_view
@require_POST
def retry_job(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    with errors_as_messages(request):
        control.retry(get_object_or_404(member.project.jobs, pk=job_id))
    return back_or(request, member.project.get_absolute_url())
