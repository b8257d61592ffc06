from typing import Any

from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.first_admin import has_admin, is_setup_token, make_first_admin
from accounts.forms import NewAccountForm
from common.pages import posted


class LoginView(auth_views.LoginView):
    template_name = "accounts/login.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(has_admin=has_admin(), **kwargs)


def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not is_setup_token(token):
        return render(request, "accounts/setup_used.html", status=404)
    form = NewAccountForm(posted(request))
    if form.is_valid() and make_first_admin(token=token, user=form.save(commit=False)):
        login(request, form.instance)
        return redirect("projects")
    return render(request, "accounts/setup.html", {"form": form})
