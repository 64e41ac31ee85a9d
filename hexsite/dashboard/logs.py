import logging
import re

SECRETS = re.compile(r"/[0-9a-f]{32}(?=/dashboard/|/admin/)|(?<=/dashboard/sign-in/)[\w-]+")


class Formatter(logging.Formatter):
    """Django logs the path of a request that failed, with the secret path or a sign-in link."""

    def format(self, record: logging.LogRecord) -> str:
        return SECRETS.sub("", super().format(record))
