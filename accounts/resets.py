"""Links that set a new password. One works for a day, or until its account signs in or gets a new one."""

import logging
from datetime import timedelta

from axes.utils import reset as forget_failed_sign_ins
from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.db.models import Q
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from accounts.models import User

logger = logging.getLogger(__name__)

_BETWEEN_MAILS = timedelta(minutes=5)


def reset_path(user: User) -> str:
    account = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("reset-password", args=[account, default_token_generator.make_token(user)])


def mail_reset_links(*, email: str) -> None:
    """Says nothing of whether the address is known, and can't be used to flood it."""
    now = timezone.now()
    due = User.objects.filter(Q(reset_mailed_at=None) | Q(reset_mailed_at__lt=now - _BETWEEN_MAILS))
    for user in User.objects.filter(email__iexact=email, is_active=True):
        if due.filter(pk=user.pk).update(reset_mailed_at=now):
            _mail(user)


def _mail(user: User) -> None:
    context = {"name": user.username, "link": settings.PUBLIC_URL + reset_path(user)}
    try:
        user.email_user(
            _("A new password for Monalign"), render_to_string("accounts/reset_mail.txt", context)
        )
    except (OSError, UnicodeError) as error:
        logger.error("The password link for %s could not be mailed: %s", user.username, error)


def finish_reset(*, user: User) -> None:
    """For any password that is set without the old one. Whoever had that may have made tokens with it."""
    user.api_tokens.all().delete()
    forget_failed_sign_ins(username=user.username)
