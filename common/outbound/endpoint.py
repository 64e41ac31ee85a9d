from urllib.parse import urlsplit

from common.addresses import is_loopback
from common.errors import OwnerError

LOCAL_ONLY, CONSENT_REQUIRED = FORBIDDEN_CODES = "local_only", "consent_required"
# A `Retry-After` beyond this is a wait, which not all work can bear.
LONGEST_PAUSE_SECONDS = 10


class ServiceError(OwnerError):
    """`code` is `unavailable` where trying later may help."""

    status: int | None = None
    """The HTTP status, if that is what was wrong."""

    def __init__(self, message: str, code: str = "no_result", retry_after: float = 0) -> None:
        super().__init__(message)
        self.code = code
        self.retry_after = retry_after
        """The seconds that the service asked to be left alone for, if it did."""


class TransientError(ServiceError):
    def __init__(self, message: str, retry_after: float = 0) -> None:
        if retry_after > LONGEST_PAUSE_SECONDS:
            message += f" It asks for a wait of {retry_after:.0f} s."
        super().__init__(message, "unavailable", retry_after)


class Endpoint:
    url: str
    key: str
    fingerprint: str = ""
    """The SHA-256 of the one certificate to trust. Without it, the authorities decide."""

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def on_this_computer(self) -> bool:
        return is_loopback(self.host)
