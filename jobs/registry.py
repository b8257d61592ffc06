"""Which function runs which kind of job. Each app registers its own in `job_kinds.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from django.utils.module_loading import autodiscover_modules


class Urgency(StrEnum):
    """In the embedded server, a job that is not `LOW` waits only for jobs of its own urgency."""

    # No annotator's work depends on it.
    LOW = "low"
    USUAL = "usual"
    # Annotators are idle until it is done.
    HIGH = "high"


@dataclass(frozen=True)
class Handler:
    # Called with a `jobs.claims.Claim` and the job's arguments. It may be run again after a crash.
    function: Callable[..., None]
    # Errors whose message is written for the user; any other is a fault, and is logged.
    explained: tuple[type[Exception], ...]
    urgency: Urgency = Urgency.USUAL
    # Its result takes the place of the last one of its kind on the same subject.
    replaces: bool = False


HANDLERS: dict[str, Handler] = {}
# The sweeper calls these now and then, to clear what interrupted work left behind.
CHORES: list[Callable[[], None]] = []


def register(
    kind: str,
    function: Callable[..., None],
    *,
    explained: tuple[type[Exception], ...] = (),
    urgency: Urgency = Urgency.USUAL,
    replaces: bool = False,
) -> None:
    HANDLERS[kind] = Handler(function, explained, urgency, replaces)


@cache
def load_job_kinds() -> None:
    """Not done with Django's set-up, as it takes most of a second and few commands run a job."""
    autodiscover_modules("job_kinds")
