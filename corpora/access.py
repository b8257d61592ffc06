"""Who may open a project. To anyone else it does not exist."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, cast

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from accounts.access import AccountAPIView
from accounts.models import User
from common.errors import Refused, Unavailable
from corpora.archiving import require_not_archived
from corpora.models import Member, Project, Role

View = Callable[..., HttpResponseBase]


def signed_in_user(request: HttpRequest | Request) -> User:
    return cast(User, request.user)


def projects_of(user: User) -> QuerySet[Project]:
    return Project.objects.all() if user.is_superuser else Project.objects.filter(members__user=user)


def membership(user: User, project_id: int) -> Member:
    """An admin who has not joined acts as a lead who doesn't annotate; that member is not stored."""
    member = Member.objects.select_related("project").filter(project=project_id, user=user).first()
    if member is None:
        if not user.is_superuser:
            raise Http404
        member = Member(project=get_object_or_404(Project, pk=project_id), role=Role.LEAD, annotates=False)
    if member.project.deleting:
        raise Unavailable(_("Documents of this project are being deleted. Try again in a moment."))
    member.user = user
    return member


def require_lead(member: Member) -> None:
    if not member.is_lead:
        raise PermissionDenied(_("Only a lead of this project can do that."))


def while_archived(view: View) -> View:
    """Under `member_view` or `lead_view`: its forms work in an archived project too, where others' don't."""
    view.while_archived = True  # type: ignore[attr-defined]
    return view


def member_view(view: View) -> View:
    """Calls the view with the member in place of the URL's project id. Templates get `request.member`."""

    @wraps(view)
    def wrapper(request: HttpRequest, project_id: int, **arguments: Any) -> HttpResponseBase:
        member = membership(signed_in_user(request), project_id)
        request.member = member  # type: ignore[attr-defined]
        if request.method not in SAFE_METHODS and not getattr(view, "while_archived", False):
            try:
                require_not_archived(member.project)
            except Refused as refusal:
                return render(request, "corpora/archived.html", {"refusal": refusal}, status=409)
        return view(request, member, **arguments)

    return never_cache(login_required(wrapper))


def lead_view(view: View) -> View:
    @wraps(view)
    def wrapper(request: HttpRequest, member: Member, **arguments: Any) -> HttpResponseBase:
        require_lead(member)
        return view(request, member, **arguments)

    return member_view(wrapper)


class ProjectAPIView(AccountAPIView):
    leads_only = False
    while_archived = False

    @cached_property
    def member(self) -> Member:
        return membership(signed_in_user(self.request), self.kwargs["project_id"])

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        member = self.member  # Looked up for every request, as that is what turns a stranger away.
        if self.leads_only:
            require_lead(member)
        if request.method not in SAFE_METHODS and not self.while_archived:
            require_not_archived(member.project)


class LeadAPIView(ProjectAPIView):
    leads_only = True


class FileAPIView(ProjectAPIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A client may ask for the file's own type; errors are JSON all the same."""
        return super().perform_content_negotiation(request, force=True)
