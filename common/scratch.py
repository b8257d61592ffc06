"""Temporary files for exports, which fall back on memory, as they must work on a full disk."""

import io
import shutil
import tempfile
from typing import IO

_AMPLE_BYTES = 2**29


def has_scratch_room() -> bool:
    try:
        return shutil.disk_usage(tempfile.gettempdir()).free > _AMPLE_BYTES
    except FileNotFoundError:  # Python found no folder that it could write in.
        return False


def scratch_file() -> IO[bytes]:
    return tempfile.TemporaryFile() if has_scratch_room() else io.BytesIO()
