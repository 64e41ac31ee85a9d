"""Checks the addresses, host names and files that the owner types into a setting."""

from collections.abc import Callable
from ipaddress import ip_address
from pathlib import Path
from stat import S_ISREG
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from common.addresses import USUAL_NETWORK_PORT, host_and_port
from devices import origins
from devices.network import ranges


class OwnAddress(forms.CharField):
    def clean(self, value: Any) -> str:
        try:
            return str(ip_address(super().clean(value).strip("[]")))
        except ValueError:
            raise ValidationError("Enter an IP address of this computer, or 0.0.0.0.") from None


class Ranges(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 4, "spellcheck": "false"})

    def clean(self, value: Any) -> str:
        try:
            return ", ".join(map(str, ranges.parse(super().clean(value))))
        except ValueError as error:
            raise ValidationError(f"{error} is no range, such as 192.168.1.0/24.") from None


class Names(forms.CharField):
    widget = forms.TextInput(attrs={"spellcheck": "false", "autocapitalize": "off"})

    def __init__(self, parse: Callable[[str], str], *, label: str, help_text: str) -> None:
        super().__init__(required=False, max_length=4000, label=label, help_text=help_text)
        self._parse = parse

    def clean(self, value: Any) -> str:
        try:
            return ", ".join(origins.parse_list(super().clean(value), self._parse))
        except ValueError as error:
            raise ValidationError(str(error)) from None


class PublicAddress(forms.CharField):
    def validate(self, value: str) -> None:
        try:
            if value:
                host_and_port(value, USUAL_NETWORK_PORT)
        except ValueError:
            raise ValidationError("Enter HOST or HOST:PORT, such as speech.home.example.") from None


class FilePath(forms.CharField):
    """Links are not followed here, since a renewal may point them elsewhere."""

    def clean(self, value: Any) -> str:
        typed = super().clean(value).strip("\"'")
        try:
            return str(_readable(Path(typed).expanduser().absolute())) if typed else ""
        except RuntimeError:
            raise ValidationError("There is no such home folder. Give the whole path.") from None
        except OSError as error:
            raise ValidationError(f"Cannot read {error.filename}: {error.strerror}.") from None


def _readable(file: Path) -> Path:
    # Opening a pipe would wait for its writer.
    if not S_ISREG(file.stat().st_mode):
        raise ValidationError(f"{file} is not a file.")
    file.open("rb").close()
    return file
