"""Every setting comes from the environment; docs/reference/settings.md lists them."""

import secrets
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import environ
from django.db.backends.signals import connection_created

from monalign.data_folder import data_folder, stored_secret
from monalign.postgres import turn_jit_off
from monalign.team_secrets import with_password

# NAME_FILE names a file that holds the value of NAME.
env = environ.FileAwareEnv()

# A wheel holds templates/ and static/ inside the package; a checkout holds them beside it.
_package = Path(__file__).resolve().parent
_assets = _package if (_package / "templates").is_dir() else _package.parent

# The demo ignores every setting that could lead it to real work.
DEMO = env.bool("MONALIGN_DEMO", default=False)
DATABASE_URL = "" if DEMO else env.str("DATABASE_URL", default="")
REDIS_URL = "" if DEMO else env.str("REDIS_URL", default="")
DATABASE_URL = with_password(DATABASE_URL, env.str("MONALIGN_DATABASE_PASSWORD", default=""))
REDIS_URL = with_password(REDIS_URL, env.str("MONALIGN_REDIS_PASSWORD", default=""))
PUBLIC_URL = "" if DEMO else env.str("MONALIGN_URL", default="").rstrip("/")

DATA_DIR = data_folder(demo=DEMO)
if env.bool("MONALIGN_STARTS_NOTHING", default=False):
    # Set by commands that sign nothing, so that a mistyped folder isn't made before they can refuse.
    SECRET_KEY = secrets.token_urlsafe(50)
else:
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    SECRET_KEY = env.str("MONALIGN_SECRET_KEY", default="") or stored_secret(DATA_DIR / "secret-key")
DEBUG = env.bool("MONALIGN_DEBUG", default=False)

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("MONALIGN_ALLOWED_HOSTS", default=[])]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

# `monalign serve` fills these in, so that an invitation can say who will be able to open it.
NETWORK_URL = ""
SHARE_COMMAND = "monalign serve --host 0.0.0.0"

WEB_PROCESSES = env.int("MONALIGN_WEB_PROCESSES", default=1)
JOB_SENDER = "monalign.celery.send_job" if REDIS_URL else None
JOB_TIMEOUT = timedelta(seconds=env.float("MONALIGN_JOB_TIMEOUT_SECONDS", default=30))
JOB_MAX_ATTEMPTS = env.int("MONALIGN_JOB_MAX_ATTEMPTS", default=3)
MIN_FREE_BYTES = env.int("MONALIGN_MIN_FREE_BYTES", default=100_000_000)
RESERVATION_LIFETIME = timedelta(minutes=env.float("MONALIGN_RESERVATION_MINUTES", default=15))
INVITATION_LIFETIME = timedelta(days=env.float("MONALIGN_INVITATION_DAYS", default=14))
PREVIEW_LIFETIME = timedelta(days=env.float("MONALIGN_PREVIEW_DAYS", default=14))
MAX_IMPORT_ROWS = env.int("MONALIGN_MAX_IMPORT_ROWS", default=200_000)
MAX_QUEUE_PAIRS = env.int("MONALIGN_MAX_QUEUE_PAIRS", default=2_000_000)
DATA_UPLOAD_MAX_NUMBER_FILES = env.int("MONALIGN_MAX_UPLOAD_FILES", default=20_000)
# Each file's path comes in a field of its own.
DATA_UPLOAD_MAX_NUMBER_FIELDS = DATA_UPLOAD_MAX_NUMBER_FILES + 1000
DATA_UPLOAD_MAX_MEMORY_SIZE = env.int("MONALIGN_MAX_REQUEST_BYTES", default=20_000_000)
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "monalign.spooling.OneFileUploadHandler",
]

if DATABASE_URL:
    DATABASES = {"default": env.db_url_config(DATABASE_URL)}
else:
    DATABASES = {
        "default": {
            "ENGINE": "monalign.sqlite",
            "NAME": DATA_DIR / "monalign.sqlite3",
            "OPTIONS": {
                "timeout": 30,
                "init_command": (
                    "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA journal_size_limit=4200000;"
                    # Wiping free pages would send them all through the log, just before they are cut off.
                    "PRAGMA secure_delete=FAST;"
                    # With the usual cache of 2 MB, a join of pairs and segments takes half as long again.
                    "PRAGMA cache_size=-32000"
                ),
            },
        }
    }
if "postgresql" in str(DATABASES["default"]["ENGINE"]):
    # Without these, a host that has vanished holds a request or a worker for a quarter of an hour or more.
    _patience = {"connect_timeout": 5, "keepalives_idle": 20, "keepalives_interval": 5, "keepalives_count": 4}
    DATABASES["default"]["OPTIONS"] = _patience | DATABASES["default"].get("OPTIONS", {})
    connection_created.connect(turn_jit_off)
DATABASES["default"].update(CONN_MAX_AGE=600, CONN_HEALTH_CHECKS=True)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "workspace",
    "summarizer",
    "annotation",
    "corpora",
    "accounts",
    "jobs",
    "axes",
    "rest_framework",
    "drf_spectacular_sidecar",
    # urls.py loads the admin's pages, which no command needs.
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "monalign.content_policy.content_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "monalign.api.errors.OneShapeMiddleware",
    "monalign.middleware.RefusalMiddleware",
    "monalign.pages.once.OnceMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "monalign.urls"
WSGI_APPLICATION = "monalign.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # Each of annotation's features keeps its templates in its own folder.
        "DIRS": [_assets / "templates", _package.parent / "annotation"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "monalign.pages.rendering.installation",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.l10n",
                "monalign.pages.navigation",
                "monalign.pages.filters",
                "monalign.pages.archived",
                "monalign.pages.once",
                "annotation.side_by_side.notices",
            ],
        },
    }
]
FORM_RENDERER = "monalign.pages.rendering.FormRenderer"

_IN_MEMORY = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
CACHES = {
    "default": _IN_MEMORY,
    # An entry is a few numbers for two documents, and its key is all that they depend on.
    "missing_links": _IN_MEMORY | {"LOCATION": "links", "TIMEOUT": None, "OPTIONS": {"MAX_ENTRIES": 50_000}},
}

STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
WHITENOISE_USE_FINDERS = True
# File names carry no hash, so a browser asks whether its copy is current, and an upgrade shows at once.
WHITENOISE_MAX_AGE = 0

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "projects"
# Cookies are shared between the ports of one host, where the demo may run beside real work.
SESSION_COOKIE_NAME = "monalign-demo-session" if DEMO else "monalign-session"

AUTHENTICATION_BACKENDS = ["accounts.authentication.LimitedBackend"]
AXES_FAILURE_LIMIT = env.int("MONALIGN_SIGN_IN_ATTEMPTS", default=10)
AXES_COOLOFF_TIME = timedelta(minutes=env.float("MONALIGN_SIGN_IN_PAUSE_MINUTES", default=15))
# By name and address together, so that one person's typing never locks out a lab behind one address.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "accounts.sign_in_limits.client_address"
AXES_USERNAME_CALLABLE = "accounts.sign_in_limits.attempted_name"
AXES_LOCKOUT_CALLABLE = "accounts.sign_in_limits.locked_out"
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False

PASSWORD_RESET_TIMEOUT = 24 * 3600
# A mailed link needs an address that no request can choose.
RESET_BY_MAIL = bool(PUBLIC_URL and env.str("MONALIGN_EMAIL_URL", default=""))
if RESET_BY_MAIL:
    vars().update(env.email_url("MONALIGN_EMAIL_URL"))
    DEFAULT_FROM_EMAIL = (
        env.str("MONALIGN_EMAIL_FROM", default="") or f"monalign@{urlsplit(PUBLIC_URL).hostname}"
    )
    EMAIL_TIMEOUT = 10

# The web server, which knows which proxy to trust, says whether a request came over HTTPS.
TRUSTED_PROXY = ""
if urlsplit(PUBLIC_URL).scheme == "https":
    TRUSTED_PROXY = env.str("MONALIGN_TRUSTED_PROXY", default="127.0.0.1")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = env.int("MONALIGN_HSTS_DAYS", default=180) * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        # The first one's challenge makes an expired sign-in a 401, which a client can tell from a 403.
        "accounts.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": [
        "monalign.api.parsing.JSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "EXCEPTION_HANDLER": "monalign.api.errors.handle",
    "DEFAULT_SCHEMA_CLASS": "monalign.api.schema.Schema",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Monalign",
    "OAS_VERSION": "3.1.0",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": ["monalign.api.schema.finish"],
}

# One language for the installation, as jobs word their reports before anyone asks for them.
LANGUAGE_CODE = env.str("MONALIGN_INTERFACE_LANGUAGE", default="") or "en"
LOCALE_PATHS = [_package / "locale", DATA_DIR / "locale"]
TIME_ZONE = env.str("MONALIGN_TIME_ZONE", default="UTC")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # A full disk is logged once, and not for each save that it refuses.
        "django.request": {
            "level": "ERROR",
            "filters": [lambda record: getattr(record, "status_code", 0) != 507],
        },
        "waitress.queue": {"level": "ERROR"},
    },
}
