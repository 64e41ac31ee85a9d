import sys

import click

from common import settings_registry
from common.commands.output import table, tell
from common.errors import OwnerError


@click.group()
def settings() -> None:
    """Read and change settings. A running server follows within a second."""


@settings.command("list")
def list_settings() -> None:
    """Show every setting, with its value and what it does."""
    table(
        ("KEY", "VALUE", "ABOUT"),
        ((s.key, s.display(), str(s.field.help_text)) for s in settings_registry.all_settings()),
    )


@settings.command()
@click.argument("key")
def get(key: str) -> None:
    """Print one setting's value."""
    click.echo(settings_registry.find(key).display())


@settings.command("set", context_settings={"ignore_unknown_options": True})
@click.argument("key")
@click.argument("value")
@click.option("--yes", is_flag=True, help="Agree to what the new value deletes.")
def set_setting(key: str, value: str, yes: bool) -> None:
    """Change one setting. With - as VALUE, it is read from standard input.

    An empty VALUE removes an API key.
    """
    chosen = settings_registry.find(key)
    new = chosen.clean(sys.stdin.readline().strip() if value == "-" else value)
    tell(chosen.meaning(new))
    if new != chosen.get() and (loss := chosen.deletes(new)):
        if not yes and not _on_terminal():
            raise OwnerError(f"This would delete {loss}, so nothing was changed. Add --yes.")
        tell(f"This deletes {loss}.")
        if not yes:
            click.confirm("Go on?", abort=True, err=True)
    tell(*chosen.set(new))
    tell(chosen.warning())


def _on_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()
