"""The files by which programs, and the `hex` command, find the running server."""

import json
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import psutil
from django.conf import settings
from filelock import Timeout

from common import control
from common.addresses import LOOPBACK
from common.errors import OwnerError
from common.files import drop_unfinished, write_private
from common.folders import control_file, discovery_file
from hexsite.server.local_tls import FINGERPRINT
from streams.api.server import API_VERSION


@contextmanager
def sole_server() -> Iterator[None]:
    lock = control.server_lock()
    try:
        # Other commands take the lock for an instant, to see whether it is held.
        lock.acquire(timeout=0.3)
    except Timeout:
        raise OwnerError(
            f"Hexsite is already running for {settings.DATA_DIR}. "
            "`hex open` opens the dashboard, and `hex stop` stops it."
        ) from None
    try:
        # The Hex app takes no lock of ours.
        if port := _live_port():
            raise OwnerError(
                f"Another server is already running on port {port}; see {discovery_file()}."
            )
        withdraw()
        yield
    finally:
        lock.release()


def publish(port: int, owner_token: str) -> None:
    found = {"port": port, "token": owner_token, "apiVersion": API_VERSION, "pid": os.getpid()}
    write_private(discovery_file(), json.dumps(found).encode())


def publish_control(port: int, key: str) -> None:
    found = {"port": port, "key": key, "fingerprint": FINGERPRINT}
    write_private(control_file(), json.dumps(found).encode())


def withdraw() -> None:
    for path in discovery_file(), control_file():
        path.unlink(missing_ok=True)
        drop_unfinished(path)


def _live_port() -> int | None:
    """Process ids are reused, so a file is live only if its port answers too."""
    try:
        found = json.loads(discovery_file().read_bytes())
        if not psutil.pid_exists(found["pid"]):
            return None
        socket.create_connection((LOOPBACK, found["port"]), timeout=1).close()
    except (OSError, ValueError, KeyError, TypeError, OverflowError):
        return None
    return int(found["port"])
