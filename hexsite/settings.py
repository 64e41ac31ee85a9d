"""Django's settings. The owner's settings are in each app's `settings` module."""

from functools import cache

from django.utils.functional import lazy

from hexsite import __version__, folders

VERSION = __version__
DATA_DIR = folders.data()
MODELS_DIR = folders.models()

# Lazy, so that `hex --help` writes nothing.
SECRET_KEY = lazy(cache(folders.secret_key), str)()
DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]

INSTALLED_APPS = ["hexsite", "devices", "meetings", "streams"]
ROOT_URLCONF = "hexsite.urls"
ASGI_APPLICATION = "hexsite.asgi.application"
TEST_RUNNER = "hexsite.management.runner.PytestRunner"

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "hexsite.sqlite3",
        # The server and `hex` write at the same time.
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

USE_I18N = False
# None leaves the computer's own time zone in force.
TIME_ZONE = None

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # Django's warnings quote request paths, and a careless client may put a token in one.
    "loggers": {"django": {"level": "ERROR"}},
}
