"""API tokens."""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone

from accounts.models import ApiToken, User

# Noting every use would turn each read into a write.
_USE_NOTED_EVERY = timedelta(minutes=10)


def digest_of(secret: str) -> str:
    """A quick hash is enough for a long random secret, which can't be guessed as a password can."""
    return hashlib.sha256(secret.encode()).hexdigest()


def issue_token(*, user: User, name: str) -> str:
    """Returns the secret, which can't be had again."""
    secret = f"monalign_{secrets.token_urlsafe(32)}"
    user.api_tokens.create(name=name, digest=digest_of(secret), ending=secret[-4:])
    return secret


def use_token(secret: str) -> ApiToken | None:
    usable = ApiToken.objects.filter(user__is_active=True).select_related("user")
    token, now = usable.filter(digest=digest_of(secret)).first(), timezone.now()
    if token and (token.last_used_at is None or now - token.last_used_at > _USE_NOTED_EVERY):
        ApiToken.objects.filter(pk=token.pk).update(last_used_at=now)
    return token
