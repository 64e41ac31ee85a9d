"""Where `hex` starts."""

import os
import pkgutil
import sys

import click

from common import libraries, stdio
from common.commands.arguments import require_text
from common.errors import OwnerError
from hexsite import imports

# These don't set Django up. That would cost a dictation its first word, and a bridge may run on a
# computer with no data of its own.
LIGHT_COMMANDS = {
    "dictate": "dictation.dictate:dictate",
    "bridge": "devices.bridges.command:bridge",
}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "hexsite.settings"
    stdio.use_utf8()
    name = "".join(sys.argv[1:2])
    try:
        if name in LIGHT_COMMANDS:
            command = pkgutil.resolve_name(LIGHT_COMMANDS[name])
            require_text(command)
            command(sys.argv[2:], prog_name=f"hex {name}", help_option_names=["-h", "--help"])
        else:
            _run_with_django()
    except KeyboardInterrupt:
        # Click says this too, but only once the imports are done.
        sys.exit("\nAborted!")
    except OwnerError as error:
        _fail(str(error))
    except Exception as error:
        if libraries.failed_to_load(error):
            _fail(libraries.explain(error))
        from hexsite import trouble

        if not isinstance(error, trouble.STORAGE_ERRORS):
            raise
        _fail(trouble.explain(error))


def _fail(message: str) -> None:
    click.ClickException(message).show()
    sys.exit(1)


def _run_with_django() -> None:
    with imports.lasting():
        import django

        django.setup()
        from django.db import connections

        from hexsite.group import hex_command

    try:
        hex_command(prog_name="hex")
    finally:
        # Closing moves SQLite's log into the database, and the collector won't do it.
        connections.close_all()
