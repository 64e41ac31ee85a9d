import subprocess
import sys
from typing import Any

from django.test.runner import DiscoverRunner


class PytestRunner(DiscoverRunner):
    """Makes `manage.py test [PATH…]` run the project's tests, which are pytest's."""

    def run_tests(self, test_labels: list[str], **kwargs: Any) -> int:
        return subprocess.call([sys.executable, "-m", "pytest", *test_labels])
