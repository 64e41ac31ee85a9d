"""Django's settings for tests that run in pytest's own process, away from the owner's data."""

import atexit
import os
import shutil
import tempfile

os.environ["HEX_APPLICATION_SUPPORT_DIR"] = tempfile.mkdtemp(prefix="hexsite-tests-")
atexit.register(shutil.rmtree, os.environ["HEX_APPLICATION_SUPPORT_DIR"], ignore_errors=True)

from hexsite.settings import *  # noqa: E402, F403
