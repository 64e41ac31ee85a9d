from functools import partial

import click

from common import control
from hexsite import imports
from hexsite.backup.commands import backup, restore
from hexsite.dashboard import owner
from hexsite.dashboard.browser import no_files_left, open_in_browser
from hexsite.database import open_data_folder, require_sound_database
from hexsite.running import status, stop
from meetings.commands.rebuild import mention_unlisted
from streams.engine.models import catalog
from streams.launch import Launch
from streams.settings import PORT

port_option = click.option(
    "--port", type=click.IntRange(0, 65535), help="Port on 127.0.0.1. 0 picks a free one."
)
model_option = click.option("--model", metavar="NAME", help="Hold this model, for this run only.")


@click.command()
@port_option
@model_option
@click.option("--no-browser", is_flag=True, help="Don't open the dashboard.")
def start(port: int | None, model: str | None, no_browser: bool) -> None:
    """Run the app."""
    held = catalog.find(model) if model else None
    serve(port, Launch(desktop=True, browser=not no_browser, model=held))


@click.command()
@port_option
@model_option
def service(port: int | None, model: str | None) -> None:
    """Run the API with no microphone, hotkey or meeting recording."""
    serve(port, Launch(desktop=False, model=catalog.find(model) if model else None))


@click.command("open")
@click.option("--print", "only_print", is_flag=True, help="Print the link instead of opening it.")
def open_dashboard(only_print: bool) -> None:
    """Open the dashboard, by a link that works once."""
    link = control.require_server().call("sign-in-link")["link"]
    if only_print or not open_in_browser(link):
        click.echo(link)


@click.command()
@click.option("--remove", is_flag=True, help="Sign in by link only.")
def password(remove: bool) -> None:
    """Set a password for the dashboard. Every browser is signed out, and unused links are void."""
    chosen = None
    if not remove:
        chosen = click.prompt("New password", hide_input=True, confirmation_prompt=True, err=True)
    owner.set_password(chosen)
    click.echo("The password is removed." if remove else "The password is set.")


def serve(port: int | None, launch: Launch) -> None:
    with imports.lasting():
        # Daphne goes first: it installs the reactor that the rest of Twisted then finds.
        from hexsite.server.daphne import Server  # isort: skip
        from hexsite.asgi import application
        from hexsite.server.discovery import sole_server
        from hexsite.server.lifespan import lifespan

    open_data_folder()
    require_sound_database()
    mention_unlisted()
    with sole_server(), no_files_left():
        chosen = PORT.get() if port is None else port
        Server(application, chosen, partial(lifespan, launch)).serve()


COMMANDS = (start, service, status, stop, open_dashboard, password, backup, restore)
