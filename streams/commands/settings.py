import sys

import click

from streams import setting
from streams.commands.output import table


@click.group()
def settings() -> None:
    """Read and change settings. A running server follows within a second."""


@settings.command("list")
def list_settings() -> None:
    """Show every setting, with its value and what it does."""
    table(
        ("KEY", "VALUE", "ABOUT"),
        ((s.key, s.display(), str(s.field.help_text)) for s in setting.all_settings()),
    )


@settings.command()
@click.argument("key")
def get(key: str) -> None:
    """Print one setting's value."""
    click.echo(setting.find(key).display())


@settings.command("set", context_settings={"ignore_unknown_options": True})
@click.argument("key")
@click.argument("value")
def set_setting(key: str, value: str) -> None:
    """Change one setting. With - as VALUE, it is read from standard input."""
    setting.find(key).set(sys.stdin.readline().strip() if value == "-" else value)
