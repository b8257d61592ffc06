"""Who may call what, by their account alone."""

from typing import cast

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _
from rest_framework.request import Request

from accounts.models import User
from common.api.base import BaseAPIView


class AccountAPIView(BaseAPIView):
    """For anyone who is signed in, or sends a token."""

    admins_only = False

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if self.admins_only:
            require_admin(self.user)


def require_admin(user: User | AnonymousUser) -> None:
    if not user.is_superuser:
        raise PermissionDenied(_("Only an admin can do that."))
