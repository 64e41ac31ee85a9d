"""The `hex` command, gathered from each app's subcommands. Django must be set up first."""

import sys
from typing import Any

import click
from django.core.exceptions import ValidationError

import devices.commands
import dictation.commands
import hexsite.commands
import meetings.commands
import streams.commands
from common.commands.arguments import require_text
from common.commands.settings import settings
from hexsite import __version__, upkeep
from hexsite.database import open_data_folder

# These must work on a folder that is empty, damaged or in use by another version.
WITHOUT_DATABASE = ("status", "stop", "restore")


class Hex(click.Group):
    """Reports a refused value in one line, with no traceback."""

    def invoke(self, context: click.Context) -> Any:
        try:
            with upkeep.after_command():
                return super().invoke(context)
        except ValidationError as error:
            raise click.ClickException(" ".join(error.messages)) from error


@click.group(cls=Hex, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="Hexsite")
def hex_command() -> None:
    """Hexsite: a private speech service for your own computer."""
    command = click.get_current_context().invoked_subcommand
    if command not in WITHOUT_DATABASE and not {"-h", "--help"} & {*sys.argv}:
        open_data_folder()


hex_command.add_command(settings)
for app in (hexsite, streams, dictation, devices, meetings):
    for command in app.commands.COMMANDS:
        hex_command.add_command(command)
require_text(hex_command)
