import click

from dictation.desktop.combination import UnusableHotkey
from dictation.desktop.wayland import toggle_shortcut
from dictation.hotkeys import toggle_keys
from dictation.settings import HOTKEY


@click.group()
def shortcut() -> None:
    """A GNOME shortcut that starts and stops a dictation."""


@shortcut.command()
@click.argument("keys", required=False)
def add(keys: str | None) -> None:
    """Add it to GNOME's keyboard settings, on KEYS such as ctrl+alt+space, or on the hotkey."""
    try:
        bound = toggle_shortcut.add(keys or toggle_keys(HOTKEY.get()))
    except UnusableHotkey as reason:
        raise click.ClickException(str(reason)) from None
    click.echo(f"Press {bound} to start a dictation, and again to stop it.")


@shortcut.command()
def remove() -> None:
    """Remove it, and keep your other shortcuts."""
    click.echo("The shortcut is removed." if toggle_shortcut.remove() else "There was no shortcut.")
