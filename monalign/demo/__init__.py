"""The two sample projects and their four accounts. They exist only in the demo's own data folder."""

from django.conf import settings
from django.db import transaction

from accounts.models import User
from corpora.models import Project
from monalign.demo import rewrites, sea_wall
from monalign.demo.accounts import ACCOUNTS, prepare_accounts

__all__ = ["ACCOUNTS", "prepare_demo"]

# Without it, the project would come back after a visitor has deleted it.
_MADE_REWRITES = "rewrites-were-made"


def prepare_demo(*, shared: bool) -> str:
    """Returns the accounts' password. An interrupted call leaves the database as it was."""
    mark = settings.DATA_DIR / _MADE_REWRITES
    with transaction.atomic():
        is_new = not User.objects.exists()
        password = prepare_accounts(shared=shared)
        makes_rewrites = is_new or (not mark.exists() and _can_gain_rewrites())
        if makes_rewrites:
            print("Preparing the sample projects. This takes a few seconds, and only once.", flush=True)
            if is_new:
                sea_wall.build()
            rewrites.build()
    if makes_rewrites:
        mark.touch()
    return password


def _can_gain_rewrites() -> bool:
    """An earlier release made only the sea wall. A visitor may since have deactivated the accounts."""
    is_there = Project.objects.filter(name=rewrites.NAME).exists()
    return not is_there and not User.objects.filter(username__in=ACCOUNTS, is_active=False).exists()
