"""The admin's page of every project's jobs, and of the processes that run them."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import require_admin
from common.pages import errors_as_messages, page_of
from corpora.archiving import retry_unless_archived
from corpora.models import Project
from jobs import control
from jobs.models import ACTIVE, Duty, Job, Process, State

_SHOWN = {"active": Q(state__in=ACTIVE), "failed": Q(state=State.FAILED)}
# A job is sent as soon as it is ready, so one that has waited this long unsent was refused.
_SENDING_TAKES = timedelta(seconds=5)


def _for_admins(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def wrapper(request: HttpRequest, **arguments: Any) -> HttpResponse:
        require_admin(request.user)
        return view(request, **arguments)

    return never_cache(login_required(wrapper))


@_for_admins
def all_jobs(request: HttpRequest) -> HttpResponse:
    show = request.GET.get("show", "")
    jobs = Job.objects.filter(_SHOWN.get(show, Q()), parent=None).order_by("-pk")
    parts_done = Count("parts", filter=Q(parts__state=State.DONE))
    page = page_of(request, jobs.annotate(part_count=Count("parts"), parts_done=parts_done), 50)
    projects = {project.job_subject: project for project in Project.objects.only("name", "archived_at")}
    running = {job.worker: job for job in Job.objects.filter(state=State.RUNNING)}
    context = {
        "show": show if show in _SHOWN else "",
        "page": page,
        "rows": [(job, projects.get(job.subject) or projects.get(job.lane)) for job in page],
        "workers": [
            (worker, running.get(worker.name)) for worker in Process.objects.workers().order_by("pk")
        ],
        "has_sweeper": Process.objects.alive().filter(duty=Duty.SWEEPER).exists(),
        "uses_broker": bool(settings.JOB_SENDER),
        "has_unsent": Job.objects.ready()
        .filter(sent_at=None, created_at__lt=timezone.now() - _SENDING_TAKES)
        .exists(),
    }
    return render(request, "jobs/all.html", context)


@_for_admins
@require_POST
def cancel_job(request: HttpRequest, job_id: int) -> HttpResponse:
    if not control.cancel(get_object_or_404(Job, pk=job_id, parent=None)):
        messages.warning(request, _("That job had already ended."))
    return redirect("all-jobs")


@_for_admins
@require_POST
def retry_job(request: HttpRequest, job_id: int) -> HttpResponse:
    with errors_as_messages(request):
        if not retry_unless_archived(get_object_or_404(Job, pk=job_id, parent=None)):
            messages.warning(request, _("Only a job that failed or was cancelled can be tried again."))
    return redirect("all-jobs")
