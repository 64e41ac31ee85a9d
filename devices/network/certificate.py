"""A listener's key and certificate: one that is made here, or the owner's."""

import dataclasses
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes
from django.conf import settings

from common.errors import OwnerError
from common.files import write_private

NAME = "hexsite.local"
PEM = serialization.Encoding.PEM
LARGEST_FILE = 1024 * 1024
OWNERS_IN_USE = "Your own certificate is in use. Renew its files, or empty network.certificate."
# A board may believe that it is 1970, and a pin is not worth less with age.
VALID_FROM, VALID_UNTIL = datetime(1970, 1, 1, tzinfo=UTC), datetime(9999, 12, 31, tzinfo=UTC)


@dataclass(frozen=True)
class Identity:
    pem: bytes = field(repr=False)
    fingerprint: str
    issuers: tuple[bytes, ...] = field(default=(), repr=False)
    owners: bool = False
    """It was read from the owner's files, not made here."""


def path() -> Path:
    return settings.DATA_DIR / "hexsite-tls.pem"


def load() -> Identity:
    """Makes one the first time. A damaged one is left alone, since every pairing rests on it."""
    if not path().exists():
        replace()
    pem = path().read_bytes()
    try:
        return _parse(pem, pem, path().name, path().name)[0]
    except OwnerError:
        remedy = "Restore it, or run `hex network new-certificate`."
        raise OwnerError(f"{path()} is damaged. {remedy}") from None


def load_own(certificate_file: str, key_file: str) -> Identity:
    """The owner's. A fault in it stops the listener: there is no fallback.

    Without a file of its own, the key is looked for beside the certificates.
    """
    if not certificate_file:
        raise OwnerError("network.key is set, and network.certificate is not. Set both or neither.")
    certificates = _read(certificate_file, "network.certificate")
    key = _read(key_file, "network.key") if key_file else certificates
    identity, own = _parse(certificates, key, certificate_file, key_file or certificate_file)
    first, last = own.not_valid_before_utc, own.not_valid_after_utc
    if not first <= datetime.now(UTC) <= last:
        raise OwnerError(
            f"The certificate in {certificate_file} is valid only from {first:%Y-%m-%d %H:%M} to "
            f"{last:%Y-%m-%d %H:%M} UTC. Renew it, or check this computer's clock."
        )
    return dataclasses.replace(identity, owners=True)


def replace() -> None:
    # One file, so that the key and the certificate can't get out of step.
    write_private(path(), make().pem)


def make() -> Identity:
    """Devices pin its fingerprint, so it names no address."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, NAME)])
    certificate = (
        x509.CertificateBuilder(
            name, name, key.public_key(), x509.random_serial_number(), VALID_FROM, VALID_UNTIL
        )
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(NAME)]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    return _identity(key, certificate, [])


def _read(file: str, setting: str) -> bytes:
    try:
        if Path(file).exists() and not Path(file).is_file():
            raise OwnerError(f"{file} is not a file. Check {setting}.")
        with Path(file).open("rb") as opened:
            return opened.read(LARGEST_FILE)
    except OSError as error:
        raise OwnerError(f"Cannot read {file}: {error.strerror}. Check {setting}.") from None


# The files are read again and again, and checking an RSA key would hold up the server each time.
@lru_cache(1)
def _parse(
    certificates: bytes, key: bytes, certificate_file: str, key_file: str
) -> tuple[Identity, x509.Certificate]:
    try:
        chain = x509.load_pem_x509_certificates(certificates)
    except ValueError:
        raise OwnerError(f"{certificate_file} holds no certificate in PEM form.") from None
    try:
        secret = serialization.load_pem_private_key(key, None)
    except TypeError:
        raise OwnerError(
            f"The key in {key_file} has a passphrase. Save it without one, with `openssl pkey`."
        ) from None
    except (ValueError, UnsupportedAlgorithm):
        raise OwnerError(
            f"{key_file} holds no private key in PEM form. Name the key's file in network.key."
        ) from None
    own = next((each for each in chain if each.public_key() == secret.public_key()), None)
    if own is None:
        raise OwnerError(f"The key in {key_file} does not belong to {certificate_file}.")
    return _identity(secret, own, [each for each in chain if each != own]), own


def _identity(
    key: PrivateKeyTypes, own: x509.Certificate, issuers: list[x509.Certificate]
) -> Identity:
    secret = key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return Identity(
        secret + own.public_bytes(PEM),
        own.fingerprint(hashes.SHA256()).hex(),
        tuple(each.public_bytes(PEM) for each in issuers),
    )
