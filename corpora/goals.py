"""What a lead may ask of a project. `annotation.candidates.automatic.goal` turns it into a queue."""

from django.utils.translation import gettext as _

from common.errors import InputError
from corpora.models import Goal

MOST_HOURS = 10**6


def check_goal(goal: str, hours: float | None) -> None:
    if goal == Goal.LARGE and hours is None:
        raise InputError(_("Say how many hours the team has. With 0, nothing is put to people."))
