"""The jobs that this app runs."""

from common.errors import InputError
from jobs.registry import register
from workspace.transfer.importing import bring_in

register("arrival", bring_in, explained=(InputError,))
