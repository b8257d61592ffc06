"""Summary jobs in the Django admin, for admins alone: other staff may not look into projects."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from common.errors import InputError
from common.pages import errors_as_messages, errors_on
from corpora.access import signed_in_user
from corpora.models import Document, Project, Topic
from summarizer import starting
from summarizer.forms import RequestForm
from summarizer.models import Source, SummaryJob


class AddForm(RequestForm, forms.ModelForm):
    topic_name = forms.CharField(
        label=_("Topic"), required=False, help_text=_("Its name. Not needed in a project with one topic.")
    )
    document_names = forms.CharField(
        label=_("Chosen documents"),
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text=_("A name on each line. Name the topic too if several topics have such a document."),
    )

    class Meta:
        model = SummaryJob
        fields = ["project"]

    def clean(self) -> None:
        if not self.errors:
            with errors_on(self):
                starting.draft_summary(**self.request())

    def request(self) -> dict[str, Any]:
        data = self.cleaned_data
        project, source = data["project"], data["source"]
        has_topic = source in (Source.TOPIC, Source.DOCUMENTS)
        topic = starting.topic_named(project, data["topic_name"]) if has_topic else None
        names = data["document_names"].splitlines() if source == Source.DOCUMENTS else []
        ids = [_document_id(project, topic, name.strip()) for name in names if name.strip()]
        return super().request() | {"project": project, "topic": topic, "document_ids": ids}


def _document_id(project: Project, topic: Topic | None, name: str) -> int:
    named = Document.objects.of(project).filter(name=name)
    found = list((named.filter(topic=topic) if topic else named).values_list("pk", flat=True)[:2])
    if not found:
        raise InputError(_("There is no document named “%s”.") % name)
    if len(found) > 1:
        raise InputError(_("Several topics have a document named “%s”. Name the topic too.") % name)
    return found[0]


@admin.register(SummaryJob)
class SummaryJobAdmin(admin.ModelAdmin):
    list_display = ["title", "project", "progress", "started_by", "created_at", "page"]
    list_select_related = ["project", "job", "started_by"]
    list_filter = ["job__state", "source"]
    search_fields = ["title", "project__name"]
    actions = ["cancel", "retry"]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    has_add_permission = has_view_permission

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser and not (obj and obj.project.archived_at)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj:
            return [(None, {"fields": [*self.list_display, "source", "options"]})]
        return [
            (None, {"fields": ["project", "source", "topic_name", "document_names", "query"]}),
            (_("Settings"), {"fields": [("length", "unit"), "method", "alpha", "lambda_", "link_threshold"]}),
        ]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(request, obj, change, **kwargs) if obj else AddForm

    def save_form(self, request: HttpRequest, form: Any, change: bool) -> SummaryJob:
        return starting.start_summary(user=signed_in_user(request), **form.request())

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        """`start_summary` has saved it."""

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        """There is nothing related to save."""

    def delete_model(self, request: HttpRequest, obj: SummaryJob) -> None:
        starting.delete_summary_job(summary_job=obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[SummaryJob]) -> None:
        for summary_job in queryset:
            starting.delete_summary_job(summary_job=summary_job)

    @admin.display(description=_("progress"))
    def progress(self, summary_job: SummaryJob) -> str:
        job, label = summary_job.job, summary_job.state.label
        if job and job.is_active:
            return f"{label}, {job.overall_progress():.0%}"
        return f"{label}: {job.error}" if job and job.error else str(label)

    @admin.display(description=_("page"))
    def page(self, summary_job: SummaryJob) -> str:
        return format_html('<a href="{}">{}</a>', summary_job.get_absolute_url(), _("Open in the project"))

    @admin.action(description=_("Cancel the selected jobs"), permissions=["add"])
    def cancel(self, request: HttpRequest, queryset: QuerySet[SummaryJob]) -> None:
        _for_each(request, queryset, starting.cancel_summary, _("Cancelled: %s"))

    @admin.action(description=_("Try the selected jobs again"), permissions=["add"])
    def retry(self, request: HttpRequest, queryset: QuerySet[SummaryJob]) -> None:
        _for_each(request, queryset, starting.retry_summary, _("Queued again: %s"))


def _for_each(request: HttpRequest, jobs: QuerySet[SummaryJob], act: Callable[..., None], done: Any) -> None:
    for summary_job in jobs:
        with errors_as_messages(request):
            act(summary_job=summary_job)
            messages.success(request, done % summary_job)
