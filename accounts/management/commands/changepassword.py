import getpass
from typing import Any

from django.contrib.auth.management.commands import changepassword

from accounts.models import User
from accounts.resets import finish_reset


class Command(changepassword.Command):
    def handle(self, *args: Any, **options: Any) -> str | None:
        done = super().handle(*args, **options)
        finish_reset(user=User.objects.get(username=options["username"] or getpass.getuser()))
        return done
