from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from accounts.models import User


def require_admin(user: User | AnonymousUser) -> None:
    if not user.is_superuser:
        raise PermissionDenied(_("Only an admin can do that."))
