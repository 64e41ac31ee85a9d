"""TLS that trusts one certificate, known by its SHA-256, in place of the authorities."""

import hashlib
import re
import socket
import ssl

from common.errors import OwnerError


class WrongCertificate(ssl.SSLCertVerificationError):
    pass


def clean_fingerprint(typed: str) -> str:
    """A certificate's SHA-256, in either letter case, with or without colons or spaces."""
    digits = re.sub(r"^.*=|^sha-?256|[\s:-]", "", typed.strip().lower())
    if not re.fullmatch(r"[0-9a-f]{64}", digits):
        raise OwnerError("A fingerprint is 64 hexadecimal digits.")
    return digits


def secure(connection: socket.socket, fingerprint: str) -> ssl.SSLSocket:
    """Starts TLS. Raises WrongCertificate unless the peer's has this fingerprint."""
    secured = _unverified_context().wrap_socket(connection)
    if _fingerprint_of(secured) != fingerprint:
        secured.close()
        raise WrongCertificate
    # A request's body would wait for its headers to be acknowledged.
    secured.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return secured


def pinned_context(fingerprint: str) -> ssl.SSLContext:
    """For asynchronous clients. The handshake fails, so that not a byte is sent to another."""

    class Pinned(ssl.SSLObject):
        def do_handshake(self) -> None:
            super().do_handshake()
            if _fingerprint_of(self) != fingerprint:
                raise WrongCertificate

    context = _unverified_context()
    context.sslobject_class = Pinned
    return context


def _unverified_context() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    return context


def _fingerprint_of(connection: ssl.SSLObject | ssl.SSLSocket) -> str:
    """That of the peer's certificate."""
    return hashlib.sha256(connection.getpeercert(binary_form=True) or b"").hexdigest()
