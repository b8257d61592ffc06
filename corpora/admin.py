from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from common.read_only_admin import ReadOnlyAdmin
from corpora.models import Document, Invitation, Member, Project


@admin.register(Project)
class ProjectAdmin(ReadOnlyAdmin):
    list_display = ["name", "language", "unit", "created_at"]
    search_fields = ["name"]


@admin.register(Member)
class MemberAdmin(ReadOnlyAdmin):
    list_display = ["user", "project", "role", "annotates"]
    list_filter = ["project"]
    search_fields = ["user__username"]


@admin.register(Invitation)
class InvitationAdmin(ReadOnlyAdmin):
    list_display = ["role", "project", "expires_at", "revoked"]
    list_filter = ["project"]


@admin.register(Document)
class DocumentAdmin(ReadOnlyAdmin):
    list_display = ["name", "title", "project", "topic", "side", "date"]
    list_filter = ["project"]
    search_fields = ["name", "title"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Document]:
        going = Project.with_deleted.filter(Q(deleted=True) | Q(deleting__isnull=False))
        return Document.objects.published().exclude(project__in=going).defer("text", "extra")
