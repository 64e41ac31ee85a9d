"""The voices that are recognized in new meetings."""

import json

import click

from common.commands.output import table
from common.wording import clock
from meetings import queries, times
from meetings.commands.group import meetings
from meetings.commands.options import json_option
from meetings.corrections import voices
from meetings.errors import MeetingError


@meetings.command("voices")
@json_option
def list_voices(as_json: bool) -> None:
    """Show the voices that are recognized in new meetings."""
    found: list[queries.Found] = [
        {
            "name": voice.name,
            "speech_ms": voice.speech_ms,
            "created_ms": round(voice.created.timestamp() * 1000),
        }
        for voice in voices.listed()
    ]
    if as_json:
        click.echo(json.dumps({"version": queries.VERSION, "voices": found}))
    elif found:
        rows = [
            (each["name"], clock(each["speech_ms"]), times.local(each["created_ms"]))
            for each in found
        ]
        table(("NAME", "SPEECH", "SINCE"), rows)
    else:
        click.echo("No voices are remembered.", err=True)


@meetings.command("rename-voice")
@click.argument("name")
@click.argument("new_name", metavar="NEW")
def rename_voice(name: str, new_name: str) -> None:
    """Correct a remembered voice's name, also in every meeting that has this voice."""
    voice, *namesakes = voices.named(name)
    if namesakes:
        raise MeetingError(
            f"Several people are remembered as {name!r}. Pick one in a meeting of theirs, with "
            "`hex meetings rename-speaker ID SPEAKER NEW --same-person`."
        )
    voices.rename(voice, new_name)


@meetings.command("forget-voice")
@click.argument("name")
def forget_voice(name: str) -> None:
    """Delete the voiceprint of everyone remembered by this name, for good."""
    for voice in voices.named(name):
        voices.forget(voice)
