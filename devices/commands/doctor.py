import sys
from dataclasses import replace

import click

from common import control
from devices.models import OwnerToken
from streams.models import Term

ANSWER_SECONDS = 20


@click.command()
def doctor() -> None:
    """Test the running app from outside, and say how to mend what fails."""
    from devices.checkup import RESTART, Checkup

    server = replace(control.require_server(), timeout=ANSWER_SECONDS)
    try:
        status = server.call("status")
    except control.ConnectionLost:
        raise click.ClickException(f"Hexsite is running, but does not answer. {RESTART}") from None
    partials, remedy = status["partials"], status["remedy"]
    checkup = Checkup(server.port, OwnerToken.current(), partials, Term.vocabulary(), remedy)
    healthy = True
    for step in checkup.run():
        healthy &= step.passed
        verdict = "ok" if step.passed else "FAILED"
        click.echo(f"{verdict:7}{step.title:26}{step.ms:>5} ms  {step.note}".rstrip())
    for problem in server.call("problems"):
        click.echo(f"\nMissing: {problem['what']}\n  {problem['remedy']}")
    sys.exit(not healthy)
