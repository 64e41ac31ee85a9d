import json
from collections.abc import Callable

import click
from django.db import transaction

from common.commands.output import table
from devices.models import NOT_OVER_THE_NETWORK, PERMISSIONS, Device


def allow_option(known: tuple[str, ...]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    def parse(context: click.Context, option: click.Parameter, typed: str) -> list[str]:
        permissions = typed.lower().replace(",", " ").split()
        if unknown := set(permissions) - set(PERMISSIONS):
            raise click.BadParameter(f"{min(unknown)!r} is not one of {', '.join(known)}.")
        if set(permissions) - set(known):
            raise click.BadParameter(NOT_OVER_THE_NETWORK)
        return permissions

    return click.option(
        "--allow",
        "permissions",
        default="audio",
        show_default=True,
        metavar="LIST",
        callback=parse,
        help=f"Any of {', '.join(known[:-1])} and {known[-1]}, with commas between.",
    )


@click.group()
def devices() -> None:
    """Give hardware and bridges tokens of their own."""


@devices.command()
@click.argument("name")
@allow_option(PERMISSIONS)
def add(name: str, permissions: list[str]) -> None:
    """Add a device and print its token, which is shown only this once."""
    click.echo(Device.add(name, permissions))


@devices.command("list")
@click.option("--json", "as_json", is_flag=True)
def list_devices(as_json: bool) -> None:
    """Show the devices."""
    found = Device.objects.all()
    if as_json:
        described = [
            {
                "name": d.name,
                "permissions": d.permissions,
                "paired": d.paired,
                "created_at": d.created_at.isoformat(),
            }
            for d in found
        ]
        click.echo(json.dumps(described))
    elif found:
        table(
            ("NAME", "PERMISSIONS", "FROM", "ADDED"),
            (
                (
                    d.name,
                    ",".join(d.permissions) or "-",
                    "the network" if d.paired else "this computer",
                    f"{d.created_at.astimezone():%Y-%m-%d %H:%M}",
                )
                for d in found
            ),
        )
    else:
        click.echo("There are no devices yet. Add one with `hex devices add NAME`.", err=True)


@devices.command()
@click.argument("name")
def revoke(name: str) -> None:
    """Make a device's token worthless, and close its connections."""
    with transaction.atomic():
        (device := Device.named(name)).delete()
    click.echo(f"{device} is revoked.")
