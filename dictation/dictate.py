"""`hex dictate`. It stands in for a key, so it runs without waiting for Django to start."""

import click

from common import control


@click.command()
@click.argument("action", type=click.Choice(["start", "stop", "toggle", "cancel", "again"]))
@click.option(
    "--style", default="", metavar="NAME", help="Write in this style, such as chat or terminal."
)
@click.option(
    "--language", default="", metavar="CODE", help="Listen for this language, such as de."
)
def dictate(action: str, style: str, language: str) -> None:
    """Dictate from a shortcut or a pedal.

    `stop` returns once the text is typed, and `again` types the last text again.
    """
    if (style or language) and action not in ("start", "toggle"):
        raise click.UsageError("--style and --language go with start or toggle.")
    control.require_server().call("dictate", action=action, style=style, language=language)
