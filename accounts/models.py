from django.contrib.auth.models import AbstractUser
from django.db import models
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

# Sent with `user`, in the transaction that deactivates the account.
deactivated = Signal()


class User(AbstractUser):
    """An account. A superuser is what the pages call an admin."""

    reset_mailed_at = models.DateTimeField(null=True, editable=False)


class SetupLink(models.Model):
    """The one-time link that makes an installation's first admin."""

    digest = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return "setup link"


class ApiToken(models.Model):
    """Lets a program act as its owner. Only a digest is stored, and deleting the row revokes it."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(_("name"), max_length=60)
    digest = models.CharField(max_length=64, unique=True)
    # Enough for its owner to recognise it by.
    ending = models.CharField(max_length=4)
    created_at = models.DateTimeField(default=timezone.now)
    last_used_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = _("API token")

    def __str__(self) -> str:
        return self.name
