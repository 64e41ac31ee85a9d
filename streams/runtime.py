"""The engine and the live streams of the running server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from asgiref.sync import sync_to_async
from django.db import connection

from common import settings_registry
from common.outbound.services import NEVER_ONLINE
from common.pages.live import LiveUpdates
from common.presence import Presence
from common.tasks import background
from common.watch import DatabaseWatch
from streams.audio.microphone import Microphone
from streams.downloads import Downloads
from streams.engine.engine import Engine
from streams.engine.models import catalog
from streams.engine.models.catalog import Model
from streams.engine.slot import State
from streams.health import health
from streams.launch import Launch
from streams.models import Term
from streams.sessions.admission import LiveSessions
from streams.settings import (
    LANGUAGE,
    MODEL,
    REMOTE_UPLOADS,
    keep_first_choice,
    language_for,
    spoken_languages,
)
from streams.standby import Standby
from streams.startup import start_engine


class Runtime:
    def __init__(self, launch: Launch, port: int, database: DatabaseWatch, engine: Engine) -> None:
        self.launch = launch
        self.port = port
        self.database = database
        self._launch_model = launch.model
        self._chosen_at = MODEL.live_since
        self.engine = engine
        self.presence = Presence()
        self.sessions = LiveSessions(self.engine, self.presence)
        self.microphone = Microphone(enabled=launch.desktop)
        self.downloads = Downloads(self.engine)
        self.standby = Standby(self.engine)
        self.live = LiveUpdates()
        self.live.topics.update(
            database=lambda: database.seen,
            engine=lambda: (self.engine.load(), self.engine.held.pace.figures),
            model=self._state_of_models,
            visits=lambda: list(self.presence.visits),
        )

    async def follow_settings(self) -> None:
        unlocked = self.engine.offline and not NEVER_ONLINE.live
        self.engine.set_offline(NEVER_ONLINE.live)
        self.engine.uploads.set_limit(REMOTE_UPLOADS.live)
        self.engine.spoken = spoken_languages(lambda setting: setting.live)
        chosen_again = MODEL.live_since != self._chosen_at
        if chosen_again:
            self._chosen_at, self._launch_model = MODEL.live_since, None
        wanted = _wanted(self._launch_model)
        if chosen_again or unlocked or wanted != (self.engine.held.model, self.engine.language):
            self.engine.hold(*wanted)

    async def follow_vocabulary(self) -> None:
        # An equal one is kept, with the patterns that it has compiled.
        if (vocabulary := await sync_to_async(Term.vocabulary)()) != self.engine.vocabulary:
            self.engine.vocabulary = vocabulary

    def retry_failed_model(self) -> None:
        if self.engine.held.state is State.FAILED:
            self.engine.hold(*_wanted(self._launch_model))

    def _state_of_models(self) -> object:
        held, preparations = self.engine.held, self.engine.preparations.values()
        store, models = self.engine.store, (*catalog.CATALOG, catalog.SPEAKERS)
        on_disk = [(store.installed(model), store.scratch(model).exists()) for model in models]
        progress = [preparation.progress for preparation in preparations]
        return (
            held.model,
            health(self.engine),
            self.engine.language,
            LANGUAGE.live,
            self.engine.spoken,
            self.standby.states(),
            on_disk,
            progress,
        )


def _wanted(launch_model: Model | None) -> tuple[Model, str]:
    model = launch_model or catalog.from_stored(MODEL.live)
    return model, language_for(model, LANGUAGE.live)


_current: Runtime | None = None


def current() -> Runtime:
    assert _current, "The server is not running."
    return _current


@asynccontextmanager
async def running(launch: Launch, port: int) -> AsyncIterator[Runtime]:
    global _current
    if launch.model is None:
        await sync_to_async(keep_first_choice)()
    database = DatabaseWatch(connection.settings_dict["NAME"])
    database.rule_queries += [
        "SELECT * FROM streams_storedsetting",
        "SELECT count(*), max(id) FROM streams_term",
    ]
    await database.follow(settings_registry.refresh_snapshot)
    engine = await start_engine(*_wanted(launch.model))
    _current = runtime = Runtime(launch, port, database, engine)
    try:
        async with (
            database.following(runtime.follow_settings, runtime.follow_vocabulary),
            background(database.run()),
            background(runtime.standby.run()),
        ):
            yield runtime
    finally:
        runtime.microphone.close()
        runtime.downloads.cancel_all()
        await runtime.engine.close()
