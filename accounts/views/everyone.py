"""An admin's list of all accounts."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import require_admin
from accounts.links import server_address
from accounts.models import User
from accounts.resets import reset_path
from common.pages import page_of


@login_required
def accounts(request: HttpRequest) -> HttpResponse:
    require_admin(request.user)
    page = page_of(request, User.objects.order_by("-is_active", "username"))
    return render(request, "accounts/accounts.html", {"page": page})


@never_cache
@login_required
@require_POST
def reset_link(request: HttpRequest, user_id: int) -> HttpResponse:
    require_admin(request.user)
    owner = get_object_or_404(User, pk=user_id, is_active=True)
    context = {"owner": owner, "link": server_address(request) + reset_path(owner)}
    return render(request, "accounts/reset_link.html", context)
