"""`hex status` and `hex stop`. Neither opens the database, and neither sends a signal."""

import json
import sys
import time
from dataclasses import replace
from enum import IntEnum, StrEnum
from typing import Any

import click
from django.conf import settings

from common import control
from common.errors import OwnerError
from common.printable import printable
from common.wording import clock

ANSWER_SECONDS = 10
POLL_SECONDS = 0.1


class State(StrEnum):
    RUNNING = "running"
    STOPPED = "stopped"
    # The server holds its lock, and has no address yet, or none any more.
    CHANGING = "starting-or-stopping"
    UNREACHABLE = "unreachable"


class Exit(IntEnum):
    READY = 0
    FAULT = 1
    STOPPED = 3
    NOT_READY = 4


HEADLINES = {
    State.RUNNING: "Hexsite {version} is running: `hex {command}`, process {pid}.",
    State.STOPPED: "Hexsite is not running. Start it with `hex start`.",
    State.CHANGING: "Hexsite is starting or stopping.",
    State.UNREACHABLE: "Hexsite is running, but gave no status. {problem}",
}


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def status(as_json: bool) -> None:
    """Show whether the app runs, its model, and any recording.

    The exit status is 0 when it is ready, 3 when it is not running, 4 while it starts or
    its model loads, and 1 when the model failed or the app does not answer.
    """
    found = _look()
    click.echo(json.dumps(found) if as_json else "\n".join(map(printable, _lines(found))))
    sys.exit(_exit_status(found))


@click.command()
@click.option(
    "--timeout",
    type=click.IntRange(1),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for it.",
)
def stop(timeout: int) -> None:
    """Stop the app, and wait until it has. A recording ends, and is kept."""
    if not control.is_running():
        click.echo("Hexsite is not running.")
        return
    deadline, asked, recording = time.monotonic() + timeout, False, None
    while control.is_running():
        if (left := deadline - time.monotonic()) <= 0:
            raise OwnerError(
                f"Hexsite has not stopped after {timeout} s. Wait longer, or end its process."
            )
        if not asked and (server := control.find_server()):
            asked, recording = True, _ask_to_stop(replace(server, timeout=left))
        time.sleep(POLL_SECONDS)
    if recording:
        click.echo(
            f"The recording of meeting {recording['id']} has ended, and is kept. "
            "The next `hex start` finishes its transcript."
        )
    click.echo("Hexsite has stopped.")


def _ask_to_stop(server: control.Server) -> Any:
    """Returns the recording that this ends, if any."""
    try:
        return server.call("stop")["recording"]
    except control.ConnectionLost:
        # It may be stopping already.
        return None
    except control.ControlError as error:
        raise OwnerError(
            f"Hexsite refused to stop ({error}). An older version can only be stopped where "
            "it runs, with Ctrl-C."
        ) from None


def _look() -> dict[str, Any]:
    found: dict[str, Any] = {
        "state": State.STOPPED,
        **dict.fromkeys(("version", "pid", "command", "dashboard", "model", "recording")),
        "problem": None,
        "data_folder": str(settings.DATA_DIR),
        "models_folder": str(settings.MODELS_DIR),
    }
    if server := control.find_server():
        try:
            told = replace(server, timeout=ANSWER_SECONDS).call("overview")
            return {**found, **told, "state": State.RUNNING}
        except control.ControlError as error:
            if control.find_server():
                return {**found, "state": State.UNREACHABLE, "problem": str(error)}
    return {**found, "state": State.CHANGING} if control.is_running() else found


def _lines(found: dict[str, Any]) -> list[str]:
    facts = {}
    if model := found["model"]:
        facts["Model"] = f"{model['name']}, {model['state']}. {model['problem']}".rstrip(". ")
        facts["Meeting"] = _describe(found["recording"])
        facts["Dashboard"] = f"{found['dashboard']} (`hex open` signs you in)"
    facts |= {"Data": found["data_folder"], "Models": found["models_folder"]}
    headline = HEADLINES[found["state"]].format(**found)
    return [headline, *(f"{name:<11}{fact}" for name, fact in facts.items())]


def _describe(recording: dict[str, Any] | None) -> str:
    if not recording:
        return "None is being recorded"
    doing = "is paused" if recording["paused"] else "is being recorded"
    return f"{recording['id']} {doing}, at {clock(recording['duration_ms'])}"


def _exit_status(found: dict[str, Any]) -> Exit:
    state = found["model"]["state"] if found["model"] else found["state"]
    return {
        "ready": Exit.READY,
        "failed": Exit.FAULT,
        State.UNREACHABLE: Exit.FAULT,
        State.STOPPED: Exit.STOPPED,
    }.get(state, Exit.NOT_READY)
