"""The jobs that this app runs."""

from common.errors import InputError
from corpora.models import UploadKind
from corpora.uploads.documents import import_upload, preview_upload
from corpora.uploads.leftovers import clear_leftovers
from corpora.uploads.lifecycle import JOBS_BY_UPLOAD_KIND
from jobs.registry import CHORES, register

register("preview-upload", preview_upload, explained=(InputError,))
register("upload", import_upload, explained=(InputError,))
JOBS_BY_UPLOAD_KIND[UploadKind.DOCUMENTS] = ("preview-upload", "upload")
CHORES.append(clear_leftovers)
