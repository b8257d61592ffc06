from django.conf import settings
from django.contrib import messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

from accounts.forms import ChangePasswordForm, ForgotPasswordForm, NewPasswordForm
from accounts.resets import finish_reset, mail_reset_links
from common.pages import posted


class ChangePasswordView(SuccessMessageMixin, auth_views.PasswordChangeView):
    template_name = "accounts/change_password.html"
    form_class = ChangePasswordForm
    success_url = reverse_lazy("account")
    success_message = _("Your password has been changed, and your other browsers are signed out.")


class ResetPasswordView(SuccessMessageMixin, auth_views.PasswordResetConfirmView):
    template_name = "accounts/reset_password.html"
    form_class = NewPasswordForm
    success_url = reverse_lazy("login")
    success_message = _("Your password has been set. Sign in with it.")

    def form_valid(self, form: SetPasswordForm) -> HttpResponse:
        finish_reset(user=form.user)
        return super().form_valid(form)


def forgot_password(request: HttpRequest) -> HttpResponse:
    form = ForgotPasswordForm(posted(request)) if settings.RESET_BY_MAIL else None
    if form and form.is_valid():
        mail_reset_links(email=form.cleaned_data["email"])
        messages.success(request, _("If an account has that address, a link is on its way to it."))
        return redirect("login")
    return render(request, "accounts/forgot_password.html", {"form": form})
