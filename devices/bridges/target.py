"""Which Hexsite a client talks to, and as whom."""

import hashlib
import hmac
import json
import os
import re
import socket
from contextlib import closing
from dataclasses import asdict, dataclass, field
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any, TypeVar

from common import folders, identity
from common.addresses import LOOPBACK, USUAL_PORT, endpoint
from common.errors import OwnerError
from common.files import write_private
from common.fingerprints import WrongCertificate, clean_fingerprint, secure
from devices.bridges.errors import HexError

ANSWER_SECONDS = 10
LARGEST_REPLY = 65_536
REMEDY = (
    " If it was replaced, get the new fingerprint from `hex network status` on that computer, and "
    "run `hex bridge trust FINGERPRINT` on this one."
)
T = TypeVar("T", int, str)


def pairing_file() -> Path:
    return folders.data() / "hexsite-pairing.json"


@dataclass(frozen=True)
class Target:
    token: str = field(repr=False)
    host: str = LOOPBACK
    port: int | None = None
    """Without one, that of this computer's Hexsite, looked up at each connection."""

    fingerprint: str | None = None
    """The SHA-256 of the server's certificate. Any other host than this computer needs it."""

    @classmethod
    def find(cls, token: str | None = None, port: int | None = None) -> "Target":
        """The given token or `$HEX_TOKEN` on this computer, or else the stored pairing."""
        if token is not None or (token := os.environ.get("HEX_TOKEN")):
            if not re.fullmatch(r"[!-~]+", token.strip()):
                raise OwnerError("That is not a token. A token is one word, beginning with cdz_.")
            return cls(token.strip(), port=port)
        if paired := cls.paired():
            return paired
        raise OwnerError(
            "No token was given. Put one from `hex devices add NAME` in $HEX_TOKEN or "
            "--token-file, or pair with `hex bridge pair`."
        )

    @classmethod
    def paired(cls) -> "Target | None":
        try:
            return cls(**json.loads(pairing_file().read_bytes()))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError):
            raise OwnerError(f"{pairing_file()} is damaged. Pair again.") from None

    def store(self) -> None:
        folders.make_private(folders.data())
        write_private(pairing_file(), json.dumps(asdict(self)).encode())

    def connect(self) -> tuple[socket.socket, str]:
        """A socket that is safe to send secrets on, and the value for its Host header.

        Every connection comes from here. It has TLS, and only Hexsite can be at its far end.
        """
        if not self.fingerprint and self.host != LOOPBACK:
            raise OwnerError("Another computer can be reached only with its fingerprint.")
        address = self.host, self.port or _noted(folders.discovery_file(), "port", USUAL_PORT)
        name = endpoint(*address)
        try:
            if pin := self.fingerprint or _proven_fingerprint(address, self.token):
                return _secure(address, clean_fingerprint(pin)), name
            # Anybody can deny the token, so we check who did wherever we can. Where we can't, any
            # listener can end a bridge, which drops the speech that it holds.
            if not self.port and folders.database_file().exists():
                _secure(address, _noted(folders.control_file(), "fingerprint", "")).close()
            problem = f"The token is missing, wrong or revoked, or {name} is not your Hexsite."
            raise HexError("unauthorized", problem)
        except WrongCertificate:
            if not self.fingerprint:
                raise _impostor(name) from None
            problem = (
                f"The certificate at {self.host} has another fingerprint, so nothing was sent."
            )
            raise HexError("wrong_fingerprint", problem + (REMEDY if self.token else "")) from None
        except (OSError, UnicodeError):
            raise HexError("unreachable", f"Hexsite can't be reached at {name}.") from None

    def request(self, method: str, path: str, body: object = None) -> Any:
        connection, name = self.connect()
        headers = {"Host": name, "Content-Type": "application/json"}
        headers |= {"Authorization": f"Bearer {self.token}"} if self.token else {}
        try:
            status, content = _exchange(connection, method, path, headers, body)
            if status >= 300:
                raise refusal_in(content)
            return json.loads(content)
        except (OSError, HTTPException, ValueError):
            raise HexError("unreachable", f"{name} did not answer as Hexsite does.") from None


def pair(host: str, port: int, code: str, fingerprint: str) -> tuple[Target, str]:
    """Trades the one-time code for a token. Also returns the name that the owner gave."""
    pin = clean_fingerprint(fingerprint)
    granted = Target("", host, port, pin).request("POST", "/v1/pair", {"code": code})
    return Target(granted["token"], host, port, pin), granted["name"]


def refusal_in(body: bytes) -> HexError:
    try:
        error = json.loads(body)["error"]
        return HexError(error["code"], error["message"])
    except (ValueError, KeyError, TypeError):
        return HexError("unreachable", "Something other than Hexsite answered.")


def _secure(address: tuple[str, int], fingerprint: str) -> socket.socket:
    return secure(socket.create_connection(address, ANSWER_SECONDS), fingerprint)


def _proven_fingerprint(address: tuple[str, int], token: str) -> str | None:
    """That of the Hexsite which knows this token, or None if the listener says that it doesn't."""
    name, token_hash = endpoint(*address), hashlib.sha256(token.encode()).hexdigest()
    headers = {"Host": name, identity.HEADER: identity.token_id(token_hash)}
    connection = socket.create_connection(address, ANSWER_SECONDS)
    try:
        told = json.loads(_exchange(connection, "GET", identity.PATH, headers)[1])
        fingerprint, proof = str(told["fingerprint"]), told["proof"]
        if proof is None:
            return None
        if hmac.compare_digest(proof, identity.proof(token_hash, fingerprint)):
            return fingerprint
    except (HTTPException, ValueError, KeyError, TypeError, RecursionError):
        pass
    raise _impostor(name)


def _impostor(name: str) -> HexError:
    message = f"What listens at {name} did not prove that it is Hexsite, so nothing was sent."
    return HexError("unreachable", message)


def _exchange(
    connection: socket.socket, method: str, path: str, headers: dict[str, str], body: object = None
) -> tuple[int, bytes]:
    with closing(HTTPConnection(LOOPBACK)) as http:
        http.sock = connection
        http.request(method, path, json.dumps(body).encode() if body else None, headers)
        with http.getresponse() as reply:
            return reply.status, reply.read(LARGEST_REPLY)


def _noted(file: Path, key: str, default: T) -> T:
    """What a running Hexsite has written there. `common.control` would need Django."""
    try:
        return type(default)(json.loads(file.read_bytes())[key])
    except (OSError, ValueError, KeyError, TypeError):
        return default
