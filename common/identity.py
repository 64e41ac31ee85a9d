"""How a client knows that Hexsite has the port on 127.0.0.1, which any user could have taken.

The port also speaks TLS, with a certificate that lasts for one run. The `hex` command reads its
fingerprint from the data folder. Whoever has only a token asks for it, along with a proof that
takes the token's hash to make. A relay can pass that on, but can't read what follows.
"""

import hashlib
import hmac

PATH, HEADER = "/v1/identity", "X-Hexsite-Token-Id"


def token_id(token_hash: str) -> str:
    """Names a token, and gives nothing of it away."""
    return _signed(token_hash, "token id")


def proof(token_hash: str, fingerprint: str) -> str:
    return _signed(token_hash, f"certificate {fingerprint}")


def _signed(token_hash: str, message: str) -> str:
    return hmac.new(token_hash.encode(), message.encode(), hashlib.sha256).hexdigest()
