import ssl
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from common.errors import OwnerError
from devices.network import certificate
from tests.support.hex import eventually
from tests.support.hosts import paired, store_and_apply
from tests.support.scripted import TEXT
from tests.support.sockets import Socket
from tests.support.speech import say

PEM = serialization.Encoding.PEM
HOST = "speech.home.example"


class Issued:
    def __init__(self, name=HOST, by=None, days=1):
        self.key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
        self.name = x509.Name.from_rfc4514_string(f"CN={name}")
        by, valid = by or self, (now - timedelta(9), now + timedelta(days))
        made = (
            x509.CertificateBuilder(by.name, self.name, self.key.public_key(), 1, *valid)
            .add_extension(x509.SubjectAlternativeName([x509.DNSName(name)]), critical=False)
            .add_extension(x509.BasicConstraints(name != HOST, None), critical=True)
            .sign(by.key, hashes.SHA256())
        )
        self.pem, self.fingerprint = made.public_bytes(PEM), made.fingerprint(hashes.SHA256()).hex()

    def secret(self, passphrase=None):
        lock = serialization.NoEncryption()
        if passphrase:
            lock = serialization.BestAvailableEncryption(passphrase)
        return self.key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, lock)


OWN, EXPIRED = Issued(), Issued(days=-1)
FAULTS = {
    "holds no certificate": (b"\x30\x82", OWN.secret()),
    "holds no private key": (OWN.pem, OWN.pem),
    "has a passphrase": (OWN.pem, OWN.secret(b"secret")),
    "does not belong": (OWN.pem, EXPIRED.secret()),
    "is valid only from": (EXPIRED.pem, EXPIRED.secret()),
    "No such file": (OWN.pem, None),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named(fault, tmp_path):
    files = tmp_path / "certificate", tmp_path / "key"
    for file, content in zip(files, FAULTS[fault], strict=True):
        if content:
            file.write_bytes(content)
    with pytest.raises(OwnerError, match=fault):
        certificate.load_own(*map(str, files))


@pytest.mark.parametrize(
    "content", [b"", OWN.pem, OWN.secret(), OWN.pem + EXPIRED.secret()], ids=range(4)
)
def test_damage_to_the_one_made_here_is_named_and_left_alone(content, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    certificate.path().write_bytes(content)
    with pytest.raises(OwnerError, match="is damaged"):
        certificate.load()
    assert certificate.path().read_bytes() == content


def test_one_file_may_hold_it_all_in_any_order(tmp_path):
    content = b"\xef\xbb\xbf" + Issued("root").pem + b"A remark\n" + OWN.secret() + OWN.pem
    (file := tmp_path / "all.pem").write_bytes(content.replace(b"\n", b"\r\n"))
    identity = certificate.load_own(str(file), "")
    assert (identity.fingerprint, len(identity.issuers)) == (OWN.fingerprint, 1)


def test_it_is_served_with_its_chain_renewed_and_never_replaced_by_ours(listening, board, tmp_path):
    quick = {f"devices.network.network.{name}_SECONDS": 0.05 for name in ("RETRY", "RENEWAL")}
    server, file = listening(quick), tmp_path / "own.pem"
    root = Issued("root")
    middle = Issued("middle", root)

    def renew():
        own = Issued(by=middle)
        (new := tmp_path / "new.pem").write_bytes(own.pem + middle.pem + own.secret())
        new.replace(file)
        return own.fingerprint

    def state():
        return server.control("network").json

    renew()
    store_and_apply(server, "network.certificate", str(file))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(cadata=root.pem.decode())
    context.wrap_socket(board.plain(), server_hostname=HOST).close()

    def served():
        try:
            return board.fingerprint()
        except OSError:
            return None

    with Socket(board, paired(server, board)) as socket:
        renewed = renew()
        eventually(lambda: served() == renewed, every=0.1)
        assert socket.transcribe(say())["text"] == TEXT
    file.unlink()
    eventually(lambda: served() is None, every=0.1)
    assert f"Cannot read {file}" in state()["problem"]
    renewed = renew()
    eventually(lambda: served() == renewed, every=0.1)
