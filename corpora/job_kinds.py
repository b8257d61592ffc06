"""The jobs that this app runs."""

from common.errors import InputError
from corpora.uploads.documents import import_upload, preview_upload
from corpora.uploads.leftovers import clear_leftovers
from jobs.registry import CHORES, register

register("preview-upload", preview_upload, explained=(InputError,))
register("upload", import_upload, explained=(InputError,))
CHORES.append(clear_leftovers)
