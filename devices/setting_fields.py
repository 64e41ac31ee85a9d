"""Checks the addresses, host names and files that the owner types into a setting."""

from collections.abc import Callable
from ipaddress import ip_address
from pathlib import Path
from stat import S_ISREG

from django import forms

from common.addresses import USUAL_NETWORK_PORT, host_and_port
from common.settings_registry import Parsed
from devices import origins
from devices.network import ranges


def own_address(typed: str) -> str:
    try:
        return str(ip_address(typed.strip("[]")))
    except ValueError:
        raise ValueError("Enter an IP address of this computer, or 0.0.0.0.") from None


def address_ranges(typed: str) -> str:
    try:
        return ", ".join(map(str, ranges.parse(typed)))
    except ValueError as error:
        raise ValueError(f"{error} is no range, such as 192.168.1.0/24.") from None


def names_field(parse_name: Callable[[str], str], *, label: str, help_text: str) -> Parsed:
    return Parsed(
        lambda typed: ", ".join(origins.parse_list(typed, parse_name)),
        required=False,
        max_length=4000,
        widget=forms.TextInput(attrs={"spellcheck": "false", "autocapitalize": "off"}),
        label=label,
        help_text=help_text,
    )


def public_address(typed: str) -> str:
    try:
        host_and_port(typed, USUAL_NETWORK_PORT)
    except ValueError:
        raise ValueError("Enter HOST or HOST:PORT, such as speech.home.example.") from None
    return typed


def readable_file(typed: str) -> str:
    """Links are not followed here, since a renewal may point them elsewhere."""
    if not (name := typed.strip("\"'")):
        return ""
    try:
        file = Path(name).expanduser().absolute()
        # Opening a pipe would wait for its writer.
        if not S_ISREG(file.stat().st_mode):
            raise ValueError(f"{file} is not a file.")
        file.open("rb").close()
    except RuntimeError:
        raise ValueError("There is no such home folder. Give the whole path.") from None
    except OSError as error:
        raise ValueError(f"Cannot read {error.filename}: {error.strerror}.") from None
    return str(file)
