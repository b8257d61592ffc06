"""The product's settings, pointed at a throwaway data folder and never at a real database or broker."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="monalign-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
_database_url = os.environ.get("TEST_DATABASE_URL", "")
for _name in [name for name in os.environ if name.startswith("MONALIGN_")]:
    del os.environ[_name]
os.environ.update(MONALIGN_DATA_DIR=_folder, DATABASE_URL=_database_url, REDIS_URL="")
# The tests run in a process for each core, so idle threads of BLAS would only take time from the others.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Playwright keeps an event loop running in the tests' thread.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from monalign.settings import *  # noqa: E402, F403
from monalign.settings import DATABASES, MIDDLEWARE  # noqa: E402

if not _database_url:
    # The file that a real server with this data folder opens, so that tests can start one on their data.
    DATABASES["default"]["TEST"] = {"NAME": DATABASES["default"]["NAME"]}
MIDDLEWARE = ["tests.support.schema.checking_middleware", *MIDDLEWARE]
PASSWORD_HASHERS = ["tests.support.hashers.QuickHasher"]
# Otherwise each test client begins by reading the headers of every static file.
WHITENOISE_AUTOREFRESH = True
