"""The jobs that this app runs."""

from common.errors import InputError
from jobs.registry import CHORES, register
from workspace.deletion import finish_deletions
from workspace.transfer.importing import bring_in

register("arrival", bring_in, explained=(InputError,))
CHORES.append(finish_deletions)
