"""The demo's four accounts."""

import secrets

from django.conf import settings
from django.contrib.auth.hashers import make_password

from accounts.models import User

ANNOTATORS = ("annotator1", "annotator2")
ACCOUNTS = ("lead", *ANNOTATORS, "admin")


def prepare_accounts(*, shared: bool) -> str:
    """Returns their password, which is a new one whenever other machines can reach the server."""
    if not settings.DEMO:
        raise RuntimeError("The demo's accounts never go into real data.")
    password, users = secrets.token_urlsafe(9) if shared else "demo", {}
    for name in ACCOUNTS:
        is_admin = name == "admin"
        users[name], _ = User.objects.get_or_create(
            username=name, defaults={"is_staff": is_admin, "is_superuser": is_admin}
        )
    # A new hash signs everyone out, so the old one stays if it is right.
    if len({user.password for user in users.values()}) > 1 or not users["lead"].check_password(password):
        User.objects.filter(username__in=ACCOUNTS).update(password=make_password(password))
    return password
