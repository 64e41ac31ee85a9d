import click
from django.db import transaction

from common.addresses import USUAL_NETWORK_PORT, endpoint, host_and_port
from common.errors import OwnerError
from common.fingerprints import clean_fingerprint
from common.outbound.services import NEVER_ONLINE
from common.printable import printable
from devices.bridges import target
from devices.bridges.errors import HexError
from streams.commands.models import use
from streams.engine.models.catalog import REMOTE
from streams.settings import REMOTE_SERVICE

REMEDIES = {
    "not_found": "Run `hex network on --openai` there, and then `hex models use remote` here."
}


@click.group()
def remote() -> None:
    """Use Hexsite on another computer as the engine."""


@remote.command()
@click.argument("address", metavar="HOST:PORT")
@click.option("--code", required=True, help="The one-time code that the other computer shows.")
@click.option("--fingerprint", required=True, help="The fingerprint that it shows.")
@click.option("--consent", is_flag=True, help="Don't ask before sending all speech to that host.")
def pair(address: str, code: str, fingerprint: str, consent: bool) -> None:
    """Pair with it, pin its certificate, and switch to the model remote."""
    try:
        host, port = host_and_port(address, USUAL_NETWORK_PORT)
    except ValueError:
        raise click.UsageError(f"{address!r} is not HOST:PORT or https://HOST:PORT.") from None
    # Whatever can be refused here comes before the code is spent.
    pin = clean_fingerprint(fingerprint)
    url = REMOTE_SERVICE.url.clean(f"https://{endpoint(host, port)}/v1")
    if NEVER_ONLINE.get():
        raise OwnerError("The “never go online” lock is on, so no remote engine can be used.")
    question = f"Hexsite will send {REMOTE_SERVICE.sends}, to {host}. Allow that?"
    if not consent:
        click.confirm(question, abort=True, err=True)
    paired, name = target.pair(host, port, code, pin)
    with transaction.atomic():
        side_effects = REMOTE_SERVICE.url.set(url)
        REMOTE_SERVICE.key.set(paired.token)
        REMOTE_SERVICE.fingerprint.set(pin)
        REMOTE_SERVICE.model.set("")
        REMOTE_SERVICE.consent.set(host)
    click.echo(printable(" ".join([f"Paired as {name!r}.", *side_effects])))
    try:
        paired.request("GET", "/v1/models")
    except HexError as error:
        remedy = REMEDIES.get(error.code, f"{error} Later, run `hex models use remote`.")
        raise OwnerError(f"{host} does not serve as an engine yet. {remedy}") from None
    click.get_current_context().invoke(use, name=REMOTE.name)
