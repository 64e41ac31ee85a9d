"""Short-lived secrets, which a web page holds in place of a token. They live in memory only."""

import secrets
import time
from dataclasses import dataclass

from common.http.asgi import Scope, bearer_token
from common.http.errors import ApiError
from common.http.replies import Json
from common.presence import Caller
from devices.keyring import Keyring
from devices.models import digest

SOCKET_PATH = "/v1/realtime"
# A browser can set no header on a socket, so it offers the secret as a subprotocol.
SUBPROTOCOL_PREFIX = "openai-insecure-api-key."
MAX_PER_TOKEN = 256


@dataclass(frozen=True)
class ClientSecret:
    caller: Caller
    expires_at: float
    session: Json
    """The settings that its sockets begin with."""


class ClientSecrets:
    def __init__(self, keyring: Keyring) -> None:
        self._keyring = keyring
        self._by_digest: dict[str, ClientSecret] = {}

    def issue(self, secret: ClientSecret) -> str:
        now = time.time()
        self._by_digest = {key: s for key, s in self._by_digest.items() if s.expires_at > now}
        if (
            sum(s.caller.key == secret.caller.key for s in self._by_digest.values())
            >= MAX_PER_TOKEN
        ):
            message = f"A token may have {MAX_PER_TOKEN} secrets that have not expired."
            raise ApiError(429, "rate_limited", message)
        value = f"ek_{secrets.token_hex(32)}"
        self._by_digest[digest(value)] = secret
        return value

    def redeem(self, scope: Scope) -> Caller | None:
        """Whose secret opens this realtime socket, if any. Its settings go into the scope.

        A secret opens any number of sockets until it expires.
        """
        if (scope["type"], scope["path"]) != ("websocket", SOCKET_PATH):
            return None
        secret = self._by_digest.get(digest(_offered(scope)))
        if secret is None or secret.expires_at <= time.time():
            return None
        scope["realtime_session"] = secret.session
        return self._keyring.now(secret.caller)


def _offered(scope: Scope) -> str:
    for name in scope["subprotocols"]:
        if name.startswith(SUBPROTOCOL_PREFIX):
            return str(name.removeprefix(SUBPROTOCOL_PREFIX))
    return bearer_token(scope)
