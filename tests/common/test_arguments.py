"""An argument that is not UTF-8 is refused in one line, unless it names a file."""

import os

import pytest

LATIN_1 = os.fsdecode("Küche".encode("latin-1"))


@pytest.mark.parametrize(
    "command",
    [
        "devices add",
        "devices revoke",
        "settings set network.public_address",
        "meetings show",
        "vocabulary add fine",
        "bridge omi --address",
    ],
)
def test_text_must_be_text(hex, command):
    refused = hex.run(*command.split(), LATIN_1)
    assert refused.returncode == 2
    assert "It is not UTF-8 text" in refused.stderr


@pytest.mark.parametrize("command", ["transcribe", "meetings import"])
def test_a_files_name_may_be_any_bytes(hex, command):
    said = hex.run(*command.split(), f"{LATIN_1}.wav").stderr
    assert ("UTF-8" in said, "Traceback" in said, ".wav" in said) == (False, False, True)
