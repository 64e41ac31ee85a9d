import json

import click

from dictation.desktop.typist import typeable
from dictation.models import HistoryEntry


@click.command()
@click.argument("words", metavar="[WORD]...", nargs=-1)
@click.option("--verbatim", is_flag=True, help="Show what the model heard, before any style.")
@click.option("--json", "as_json", is_flag=True)
def history(words: tuple[str, ...], verbatim: bool, as_json: bool) -> None:
    """Show your own recent dictations, newest first, or those that hold every WORD."""
    entries = HistoryEntry.search(" ".join(words))
    if as_json:
        described = [
            {
                "at": entry.at.isoformat(),
                "text": entry.text,
                "verbatim": entry.heard,
                "app": entry.app,
                "delivered": entry.delivered,
            }
            for entry in entries
        ]
        click.echo(json.dumps(described, ensure_ascii=False))
        return
    for entry in entries:
        mark = "" if entry.delivered else "(not typed) "
        text = typeable(entry.heard if verbatim else entry.text)
        click.echo(f"{entry.at.astimezone():%Y-%m-%d %H:%M}  {mark}{text}")
    if not entries:
        click.echo("Nothing matches." if words else "No dictations are kept.", err=True)
