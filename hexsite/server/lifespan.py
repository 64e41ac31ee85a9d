"""Everything that runs for as long as the server does, in order of starting."""

import shutil
import tempfile
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import click
from django.conf import settings

import devices.runtime
import dictation.runtime
import meetings.runtime
import streams.runtime
from common import aging, folders
from common.tasks import background
from devices.network.network import Listen
from hexsite import upkeep
from hexsite.dashboard import signin
from hexsite.dashboard.browser import open_in_browser
from hexsite.server import control, discovery
from streams.audio.spares import spares
from streams.commands.narration import narrate
from streams.launch import Launch


@asynccontextmanager
async def lifespan(launch: Launch, port: int, listen: Listen) -> AsyncIterator[None]:
    _keep_uploads_in_data_folder()
    async with (
        aging.watching_the_clock(),
        streams.runtime.running(launch, port) as speech,
        dictation.runtime.running(),
        devices.runtime.running(listen) as access,
        meetings.runtime.running(),
        background(upkeep.run(speech.engine.scheduler.in_a_hurry)),
        spares.kept_warm(),
    ):
        try:
            discovery.publish_control(port, control.KEY)
            access.keyring.follow_owner_token(lambda token: discovery.publish(port, token))
            click.echo(f"Hexsite is listening on http://127.0.0.1:{port}")
            click.echo("`hex open` opens the dashboard.")
            if launch.browser:
                # A browser's launcher may not return until the browser closes.
                threading.Thread(target=open_in_browser, args=[signin.link()], daemon=True).start()
            async with background(narrate(speech.engine)):
                yield
        finally:
            discovery.withdraw()


def _keep_uploads_in_data_folder() -> None:
    """The system's temporary folder may be in memory, and an upload can be gigabytes."""
    uploads = settings.DATA_DIR / "hexsite-uploads"
    # A server that was killed may have left some.
    shutil.rmtree(uploads, ignore_errors=True)
    folders.make_private(uploads)
    tempfile.tempdir = str(uploads)
