import secrets


def new_token() -> str:
    """In the form that Hex's clients expect of an owner's, a stream's or a dictation's."""
    return f"hex_{secrets.token_hex(32)}"
