"""These have the running app record, and print the meeting's id."""

import click

from common import control
from common.commands.output import tell, warn
from meetings import queries
from meetings.commands.group import meetings
from meetings.commands.options import title_option


@meetings.command()
@title_option
@click.option("--shared-microphone", is_flag=True, help="Several people speak into the microphone.")
def start(title: str, shared_microphone: bool) -> None:
    """Record your microphone and what the computer plays. Prints the meeting's id."""
    _call("meetings/start", title=title, shared_microphone=shared_microphone)


@meetings.command()
def stop() -> None:
    """Stop recording. The transcript is finished in the background."""
    _call("meetings/stop")


@meetings.command()
def pause() -> None:
    """Pause the recording. Nothing is stored until `resume`."""
    click.echo(control.require_server().call("meetings/pause")["id"])
    tell("Paused. Go on with `hex meetings resume`.")


@meetings.command()
def resume() -> None:
    """Go on with a paused recording."""
    _call("meetings/resume")


def _call(route: str, **arguments: object) -> None:
    meeting_id = control.require_server().call(route, **arguments)["id"]
    click.echo(meeting_id)
    warn(*queries.find(meeting_id).warnings)
