"""Django's settings. The owner's settings are in each app's `settings` module."""

import hashlib
from functools import cache
from pathlib import Path

from django.utils.functional import lazy
from tzlocal import get_localzone_name

from common import folders
from hexsite import __version__

VERSION = __version__
DATA_DIR = folders.data()
MODELS_DIR = folders.models()

# Lazy, so that `hex --help` writes nothing.
SECRET_KEY = lazy(cache(folders.secret_key), str)()
DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]

OUR_APPS = ["streams", "dictation", "devices", "meetings"]
# django-eventstream is used without its tables, and listing it would slow every command down.
INSTALLED_APPS = [
    "hexsite",
    *OUR_APPS,
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
]
# For the dashboard only. Routes that take a token pass through none of it.
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "hexsite.dashboard.middleware.strict_headers",
    "hexsite.dashboard.secret_path.ConfinedSessions",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "hexsite.dashboard.middleware.OwnerOnly",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "hexsite.dashboard.middleware.StorageTrouble",
]
# Room for a vocabulary of 2 MB. In a form, a byte can take three and a line break six.
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 1024 * 1024
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "hexsite.server.handler.FormFile",
]
ROOT_URLCONF = "hexsite.urls"
TEST_RUNNER = "hexsite.management.runner.PytestRunner"

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folders.database_file(),
        # The server and `hex` write at the same time.
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# A wheel has templates and static files inside this package, and a checkout beside it.
_PACKAGE = Path(__file__).parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "hexsite.dashboard.navigation.navigation",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_MAX_AGE = 0

EVENTSTREAM_STORAGE_CLASS = "meetings.api.feed.Storage"
EVENTSTREAM_CHANNELMANAGER_CLASS = "meetings.api.feed.Channels"

LOGIN_URL = "sign-in"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
# All ports of 127.0.0.1 share their cookies, with other programs and with a second Hexsite.
INSTANCE = hashlib.sha256(bytes(DATA_DIR)).hexdigest()[:8]
SESSION_COOKIE_NAME = f"hexsite_session_{INSTANCE}"
CSRF_COOKIE_NAME = f"hexsite_csrf_{INSTANCE}"
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "hexsite.dashboard.stale.csrf_failure"

USE_I18N = False
TIME_ZONE = get_localzone_name() or "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "hexsite.dashboard.logs.Formatter",
            "format": "{asctime} {levelname} {message}",
            "style": "{",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # Django's warnings quote request paths, and a careless client may put a token in one.
    "loggers": {"django": {"level": "ERROR"}},
}
