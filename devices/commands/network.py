import json

import click
from django.db import transaction

from common import control
from devices.commands.devices import allow_option
from devices.models import PAIRING_PERMISSIONS
from devices.settings import NETWORK, NETWORK_CERTIFICATE, NETWORK_OPENAI, NETWORK_PUBLIC_ADDRESS


@click.command()
@click.argument("name")
@allow_option(PAIRING_PERMISSIONS)
@click.option("--json", "as_json", is_flag=True)
def pair(name: str, permissions: list[str], as_json: bool) -> None:
    """Let one device pair over the network, within two minutes."""
    offer = control.require_server().call("pair", name=name, permissions=permissions)
    if as_json:
        click.echo(json.dumps({key: offer[key] for key in ("code", "fingerprint", "port")}))
        return
    click.echo(f"Code:        {offer['code']}")
    _show_listener(offer)
    click.echo("\nThe code works once, for two minutes. On another computer, run:")
    click.echo(offer["command"])
    if "engine_command" in offer:
        click.echo("\nOr, for a Hexsite there to use this one as its engine:")
        click.echo(offer["engine_command"])


@click.group()
def network() -> None:
    """Open and look at the listener for paired devices."""


@network.command()
@click.option("--openai", is_flag=True, help="Also serve OpenAI's routes to paired devices.")
@click.option("--address", metavar="HOST[:PORT]", help="What pairing tells devices to connect to.")
def on(openai: bool, address: str | None) -> None:
    """Let paired devices connect, over TLS."""
    switches = [NETWORK, NETWORK_OPENAI] if openai else [NETWORK]
    with transaction.atomic():
        for switch in switches:
            switch.set(True)
        if address is not None:
            NETWORK_PUBLIC_ADDRESS.set(address)
    for switch in switches:
        click.echo(f"{switch.key} is on. {switch.field.help_text}")
    if problem := NETWORK.warning():
        raise click.ClickException(problem)


@network.command()
def status() -> None:
    """Say whether it listens, where, and with which certificate."""
    state = control.require_server().call("network")
    if state["problem"]:
        raise click.ClickException(state["problem"])
    if state["listening"]:
        _show_listener(state["listening"])
        if state["listening"].get("openai"):
            click.echo("OpenAI's routes are open to paired devices.")
    else:
        click.echo("The network is off. Nothing listens beyond 127.0.0.1.")


@network.command("new-certificate")
def new_certificate() -> None:
    """Replace the key and certificate. Each paired device then needs the new fingerprint."""
    from devices.network import certificate

    if NETWORK_CERTIFICATE.get():
        raise click.ClickException(certificate.OWNERS_IN_USE)
    certificate.replace()
    if server := control.find_server():
        server.call("network")
    click.echo(certificate.load().fingerprint)


def _show_listener(listening: dict[str, str]) -> None:
    click.echo(f"Fingerprint: {listening['fingerprint']}")
    click.echo(f"Address:     {', '.join(listening['addresses'])}")
