"""`hex bridge`. It runs without Django, and imports each kind of hardware only when asked."""

import functools
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import click

from common.addresses import USUAL_NETWORK_PORT, is_loopback
from common.errors import OwnerError
from common.fingerprints import clean_fingerprint
from common.stdio import take_stdin
from common.text_files import text_of
from devices.bridges.target import Target, pair, pairing_file
from streams.styles.style import Style

if TYPE_CHECKING:
    from devices.bridges.client import Result
    from devices.bridges.raw import Layout
    from streams.audio.pcm import Samples

Command = Callable[..., None]

USUAL_WYOMING_PORT = 10300
# Programs that read from a network deliver in bursts.
PIPE_GAP_SECONDS = 3

insert_option = click.option("--insert", is_flag=True, help="Type the text into the front app.")
style_option = click.option(
    "--style",
    type=click.Choice([style.value for style in Style], case_sensitive=False),
    help="How the text is written. By default, as it was heard.",
)


def with_target(command: Command) -> Command:
    @click.option(
        "--token-file",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Holds the device's token, in place of $HEX_TOKEN.",
    )
    @click.option(
        "--port",
        "hex_port",
        type=click.IntRange(1, 65535),
        help="Hexsite's port, if it runs as another user or behind a tunnel.",
    )
    @functools.wraps(command)
    def finding_target(token_file: Path | None, hex_port: int | None, **options: Any) -> None:
        token = text_of(token_file.read_bytes()) if token_file else None
        command(target=Target.find(token, hex_port), **options)

    return finding_target


def with_layout(command: Command) -> Command:
    @click.option("--rate", default=16000, show_default=True, help="Samples a second.")
    @click.option("--channels", default=1, show_default=True)
    @click.option(
        "--format",
        "name",
        default="s16le",
        show_default=True,
        help="u8, s16le, s24le, s24_32le, s32le or f32le, or ALSA's name for one.",
    )
    @functools.wraps(command)
    def making_layout(rate: int, channels: int, name: str, **options: Any) -> None:
        from devices.bridges.raw import ALSA_NAMES, Layout

        name = name.lower().removeprefix("pcm_")
        command(layout=Layout(rate, channels, ALSA_NAMES.get(name, name)), **options)

    return making_layout


@click.group()
def bridge() -> None:
    """Connect hardware and Home Assistant, with a device's token."""


@bridge.command()
@with_target
@with_layout
@insert_option
@style_option
def stdin(target: Target, layout: "Layout", insert: bool, style: str | None) -> None:
    """Read raw audio or WAV from a pipe, and print a line for each utterance."""
    from devices.bridges import pipe

    if sys.stdin.isatty():
        raise click.UsageError(
            "Pipe audio in: arecord -t raw -f S16_LE -r 16000 | hex bridge stdin"
        )
    source = pipe.read(take_stdin(), layout)
    _carry(source, target, insert, style, gap_seconds=PIPE_GAP_SECONDS)


@bridge.command()
@click.argument("port")
@click.option("--baud", type=click.IntRange(50), default=921_600, show_default=True)
@with_target
@with_layout
@insert_option
@style_option
def serial(
    port: str, baud: int, target: Target, layout: "Layout", insert: bool, style: str | None
) -> None:
    """Read raw audio from a board. For an INMP441's 32-bit words, add --format s32le."""
    from devices.bridges import serial_port

    _carry(serial_port.read(port, baud, layout, _say), target, insert, style)


@bridge.command()
@click.option("--address", help="The pendant's Bluetooth address. By default, the first one found.")
@with_target
@insert_option
@style_option
def omi(address: str | None, target: Target, insert: bool, style: str | None) -> None:
    """Listen to an Omi pendant over Bluetooth LE."""
    try:
        from devices.bridges import omi as pendant
    except ModuleNotFoundError:
        raise OwnerError("This needs bleak. Install Hexsite with its extra `omi`.") from None
    _carry(pendant.read(address, _say), target, insert, style)


@bridge.command()
@click.option("--uri", default=f"tcp://127.0.0.1:{USUAL_WYOMING_PORT}", show_default=True)
@click.option(
    "--allow-network",
    is_flag=True,
    help="Let anyone who can reach the address use it, and announce it.",
)
@with_target
def wyoming(uri: str, allow_network: bool, target: Target) -> None:
    """Be a speech-to-text service for Home Assistant."""
    import asyncio

    from devices.bridges.home_assistant import Service

    host, port = _address(uri, "tcp", USUAL_WYOMING_PORT)
    if not allow_network and not is_loopback(host):
        raise click.UsageError(
            f"Wyoming has no authentication. To listen on {host}, add --allow-network."
        )
    asyncio.run(Service(target, _say).run(host, port, announce=allow_network))


@bridge.command("pair")
@click.argument("address", metavar="HOST:PORT")
@click.option("--code", required=True, help="The one-time code that the other computer shows.")
@click.option("--fingerprint", required=True, help="The fingerprint that it shows.")
def pair_with(address: str, code: str, fingerprint: str) -> None:
    """Pair with Hexsite on another computer. Bridges without a token then use that one."""
    target, name = pair(*_address(address, "https", USUAL_NETWORK_PORT), code, fingerprint)
    target.store()
    click.echo(f"Paired as {name!r}. The token and the fingerprint are in {pairing_file()}")


@bridge.command()
@click.argument("fingerprint")
def trust(fingerprint: str) -> None:
    """Keep the pairing after the other computer's certificate was replaced.

    `hex network status` on that computer shows the new fingerprint.
    """
    if not (paired := Target.paired()):
        raise OwnerError("This computer is not paired. Pair with `hex bridge pair`.")
    target = replace(paired, fingerprint=clean_fingerprint(fingerprint))
    # A mistyped fingerprint must not replace a good one.
    target.connect()[0].close()
    target.store()
    click.echo(f"Bridges that start from now on trust the new certificate at {target.host}.")


def _address(typed: str, scheme: str, usual_port: int) -> tuple[str, int]:
    try:
        parts = urlsplit(typed if "://" in typed else f"{scheme}://{typed}")
        if parts.scheme == scheme and parts.hostname:
            return parts.hostname, usual_port if parts.port is None else parts.port
    except ValueError:
        pass
    raise click.UsageError(f"{typed!r} is not HOST:PORT or {scheme}://HOST:PORT.")


def _carry(
    source: Iterable["Samples"], target: Target, insert: bool, style: str | None, **options: Any
) -> None:
    from devices.bridges.bridge import Bridge
    from devices.bridges.client import Client

    def show(result: "Result") -> None:
        if not result.delivered:
            click.echo(" ".join(result.text.splitlines()))
            if insert:
                _say("That was printed instead of typed.")

    with Client(target, style=style) as client:
        Bridge(client, show, _say, insert, **options).run(source)


def _say(message: str) -> None:
    click.echo(message, err=True)
