"""Finds the running server, and makes sure that it is Hexsite before a token is sent."""

import hashlib
import hmac
import json
import os
import socket
import ssl
import sys
from http.client import HTTPConnection, HTTPException
from pathlib import Path


def data_folder():
    if chosen := os.environ.get("HEX_APPLICATION_SUPPORT_DIR"):
        return Path(chosen)
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/hex"
    if sys.platform == "win32":
        return Path(os.environ["APPDATA"], "hex")
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "hex")


def find_server():
    try:
        return json.loads((data_folder() / "local-api.json").read_bytes())
    except FileNotFoundError:
        sys.exit("Hexsite is not running. Start it with `hex start`.")


def connect(port, token):
    """A socket that leads to Hexsite. While that is not running, any user can take its port."""
    key = hashlib.sha256(token.encode()).hexdigest().encode()

    def signed(message):
        return hmac.new(key, message.encode(), "sha256").hexdigest()

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    try:
        http = HTTPConnection("127.0.0.1", port)
        http.request("GET", "/v1/identity", headers={"X-Hexsite-Token-Id": signed("token id")})
        proof = json.load(http.getresponse())["proof"]
        http.close()
        connection = tls.wrap_socket(socket.create_connection(("127.0.0.1", port)))
    except (OSError, HTTPException, ValueError, KeyError):
        sys.exit(f"Hexsite is not running on port {port}. Start it with `hex start`.")
    fingerprint = hashlib.sha256(connection.getpeercert(binary_form=True)).hexdigest()
    if proof != signed(f"certificate {fingerprint}"):
        sys.exit(f"The token is missing, wrong or revoked, or port {port} is not your Hexsite's.")
    return connection


def request(port, token, method, path, body=None, headers=None):
    http = HTTPConnection("127.0.0.1", port)
    http.sock = connect(port, token)
    http.request(method, path, body, {"Authorization": f"Bearer {token}", **(headers or {})})
    return http.getresponse()
