"""Keeps bytes that are not text out of every command, where they would fail half way."""

import re
from typing import Any

import click

# Python keeps each byte of an argument that it can't decode as one of these.
UNDECODED = re.compile(r"[\ud800-\udfff]")
# A file's name may be any bytes. These parameters hold one, though they are no `click.Path`.
FILE_NAMES = ("file", "files")


class Text(click.types.StringParamType):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        text = super().convert(value, param, ctx)
        if UNDECODED.search(text):
            self.fail(
                "It is not UTF-8 text. Check your terminal's or script's encoding.", param, ctx
            )
        return text


def require_text(command: click.Command) -> None:
    """For its subcommands too."""
    for parameter in command.params:
        if parameter.type is click.STRING and parameter.name not in FILE_NAMES:
            parameter.type = Text()
    for subcommand in command.commands.values() if isinstance(command, click.Group) else ():
        require_text(subcommand)
