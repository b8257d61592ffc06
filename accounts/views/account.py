"""One's own account."""

from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from accounts.forms import EmailForm, TokenForm
from accounts.links import server_address
from accounts.models import ApiToken, User
from accounts.tokens import issue_token
from common.pages import posted


@never_cache
@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = TokenForm(posted(request))
    context: dict[str, Any] = {"form": form, "by_mail": settings.RESET_BY_MAIL}
    if form.is_valid():
        # Shown in this reply, with no redirect, so that the secret never rests in a session or a cookie.
        secret = issue_token(user=user, name=form.cleaned_data["name"])
        context.update(form=TokenForm(), secret=secret, address=server_address(request))
    response = render(request, "accounts/account.html", context | {"tokens": user.api_tokens.order_by("-pk")})
    if form.is_valid():
        # Where a reload leads, in place of making another.
        response["Content-Location"] = f"{request.path}?made"
    return response


@login_required
@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(ApiToken, pk=token_id, user=request.user)
    token.delete()
    messages.success(request, _("The token “%s” no longer works.") % token)
    return redirect("account")


@sensitive_post_parameters()
@login_required
def change_email(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = EmailForm(user, posted(request))
    if form.is_valid():
        form.save()
        messages.success(request, _("Your mail address has been saved."))
        return redirect("account")
    return render(request, "accounts/change_email.html", {"form": form})
