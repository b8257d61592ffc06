from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.db import IntegrityError, transaction
from django.utils.translation import gettext_lazy as _

from accounts.models import ApiToken, User
from accounts.resets import finish_reset


def _shorten_help(password: forms.Field, again: forms.Field) -> None:
    password.help_text = _("At least 8 characters, and not a common one.")
    again.help_text = ""


class NewAccountForm(auth_forms.UserCreationForm):
    class Meta(auth_forms.UserCreationForm.Meta):
        model = User
        help_texts = {"username": _("Your team sees this name, and exports carry it. No spaces.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _shorten_help(self.fields["password1"], self.fields["password2"])

    def make_account(self) -> User | None:
        """None if the form has errors. The name may be taken while the password is being hashed."""
        if not self.is_valid():
            return None
        user = self.save(commit=False)
        try:
            with transaction.atomic():
                user.save()
        except IntegrityError:
            self.add_error("username", user.unique_error_message(User, ["username"]))
            return None
        return user


class NewPasswordForm(auth_forms.SetPasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _shorten_help(self.fields["new_password1"], self.fields["new_password2"])


class ChangePasswordForm(NewPasswordForm, auth_forms.PasswordChangeForm):
    pass


class AdminPasswordForm(auth_forms.AdminPasswordChangeForm):
    def save(self, commit: bool = True) -> User:
        finish_reset(user=self.user)
        return super().save(commit)


class EmailForm(forms.Form):
    """It takes the password, as whoever sets the address can get a new password by it."""

    email = forms.EmailField(label=_("Mail address"), max_length=254, required=False)
    password = forms.CharField(
        label=_("Your password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data, initial={"email": user.email})
        self.user = user

    def clean_password(self) -> str:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password."))
        return self.cleaned_data["password"]

    def save(self) -> None:
        self.user.email = self.cleaned_data["email"]
        self.user.save(update_fields=["email"])


class ForgotPasswordForm(forms.Form):
    email = forms.EmailField(label=_("Mail address"), max_length=254)


class TokenForm(forms.ModelForm):
    class Meta:
        model = ApiToken
        fields = ["name"]
        labels = {"name": _("What will use it?")}
