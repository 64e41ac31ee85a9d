"""How the `hex` command reaches the running server."""

import json
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException, HTTPResponse
from pathlib import Path
from typing import Any

from django.conf import settings
from filelock import FileLock, Timeout

from common import folders
from common.addresses import LOOPBACK
from common.errors import OwnerError
from common.fingerprints import secure

KEY_HEADER = "X-Hexsite-Control"


class ControlError(OwnerError):
    pass


class ConnectionLost(ControlError):
    pass


def server_lock() -> FileLock:
    """Held by the server for as long as it lives, however it dies."""
    return FileLock(settings.DATA_DIR / "hexsite.lock")


@dataclass(frozen=True)
class Server:
    port: int
    key: str
    fingerprint: str = ""
    """The server may have died since it was found, and anybody may have its port by now.

    Version 0.2 has none, and must still be found and stopped for an upgrade.
    """

    timeout: float | None = None
    """How many seconds it may stay silent."""

    def call(self, route: str, **arguments: object) -> Any:
        with self._post(route, arguments) as reply:
            return json.load(reply)

    def events(self, route: str, **arguments: object) -> Iterator[Any]:
        with self._post(route, arguments) as reply:
            for line in reply:
                if line.startswith(b"data: "):
                    yield json.loads(line.removeprefix(b"data: "))

    @contextmanager
    def _post(self, route: str, arguments: dict[str, object]) -> Iterator[HTTPResponse]:
        try:
            with closing(HTTPConnection(LOOPBACK, self.port)) as connection:
                connection.sock = socket.create_connection((LOOPBACK, self.port), self.timeout)
                if self.fingerprint:
                    connection.sock = secure(connection.sock, self.fingerprint)
                body = json.dumps(arguments)
                connection.request("POST", f"/control/{route}", body, {KEY_HEADER: self.key})
                reply = connection.getresponse()
                if reply.status != 200:
                    raise ControlError(_reason(reply))
                yield reply
        except TimeoutError as error:
            raise ConnectionLost("It did not answer in time.") from error
        except (OSError, HTTPException) as error:
            raise ConnectionLost("The connection to Hexsite was lost.") from error


def find_server() -> Server | None:
    """A server that was killed leaves its file, but not its lock."""
    try:
        server = Server(**json.loads(folders.control_file().read_bytes()))
        with server_lock().acquire(blocking=False):
            return None
    except Timeout:
        return server
    except (OSError, ValueError, TypeError):
        return None


def is_running() -> bool:
    """Unlike `find_server`, also while it starts or stops. Makes no data folder."""
    lock = server_lock()
    if not Path(lock.lock_file).exists():
        return False
    try:
        # Other commands take the lock for an instant, as this does.
        with lock.acquire(timeout=0.1, poll_interval=0.02):
            return False
    except Timeout:
        return True


def require_server() -> Server:
    if server := find_server():
        return server
    raise ControlError("Hexsite is not running. Start it with `hex start`.")


def _reason(reply: HTTPResponse) -> str:
    try:
        error = json.load(reply)
    except ValueError:
        return f"Hexsite answered {reply.status}."
    return str(error.get("message") or error["code"])
