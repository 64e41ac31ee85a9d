"""The held model, its guests, and the schedulers that give them work."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import (
    AbstractContextManager,
    AsyncExitStack,
    ExitStack,
    asynccontextmanager,
    nullcontext,
)
from dataclasses import replace

from common import libraries
from streams.engine import languages, voice
from streams.engine.events import MODEL_CHANGED, QUITTING, Ending, Event, Failed, Listener
from streams.engine.guests import Guests
from streams.engine.local import LocalTranscription
from streams.engine.models import choosing, loading, proof
from streams.engine.models.catalog import REMOTE, Model, ModelError
from streams.engine.models.preparation import Preparation
from streams.engine.models.store import ModelStore
from streams.engine.places import Places
from streams.engine.recognizer import Abort, Hints, Recognizer
from streams.engine.remote.transcription import RemoteTranscription
from streams.engine.remote.uploads import UploadScheduler
from streams.engine.scheduler import Load, Priority, Scheduler
from streams.engine.slot import Slot, State
from streams.engine.transcription import NO_SECOND, SecondModel, Transcription
from streams.engine.vocabulary import Vocabulary

logger = logging.getLogger(__name__)

# A model that rereads its whole window gives partials only if it reads the proof this fast.
PARTIALS_WITHIN_SECONDS = 0.7


class Engine:
    """Belongs to one event loop. Only the transcriptions that it opens may cross threads."""

    def __init__(
        self,
        store: ModelStore,
        model: Model,
        language: str = languages.AUTO,
        *,
        offline: bool = False,
        remote: Recognizer | None = None,
    ) -> None:
        self.vocabulary = Vocabulary()
        self._remote = remote
        self.offline = offline
        self.store = store
        self.scheduler = Scheduler()
        self.uploads = UploadScheduler()
        """The remote engine's work, which leaves this computer's cores to the rest."""
        self.clip_decoders, self.long_decoders = Places(), Places()
        """A long file keeps its decoder while it is transcribed, and no clip may wait for that."""
        self.language = language
        self.spoken: tuple[str, ...] = ()
        """The owner's languages."""
        self.quitting = False
        self.preparations: dict[str, Preparation] = {}
        self._interest: Counter[str] = Counter()
        self.guests = Guests(self._take_up, self._retire)
        self.held = self._take_up(model)

    @property
    def loaded(self) -> asyncio.Task[None]:
        return self.held.loaded

    def hold(self, model: Model, language: str) -> None:
        """Makes this the model for dictation and streams. Holding a failed one tries it again."""
        another = model != self.held.model or self.held.state is State.FAILED
        if another or language != self.language:
            self._end_all(self.held, MODEL_CHANGED)
            self.language = language
        if another:
            self._retire(self.held)
            self.held = self._take_up(model)

    def set_offline(self, offline: bool) -> None:
        self.offline = offline
        for preparation in self.preparations.values() if offline else ():
            preparation.go_offline()

    def load(self) -> Load:
        return self.uploads.load() + self.scheduler.load()

    def checked_language(self, name: str) -> str:
        """Raises UnsupportedLanguage, unless the held model or an installed one has it."""
        return choosing.for_language(self.held.model, name, self.store)[1]

    def open(
        self,
        listener: Listener,
        priority: Priority,
        label: str,
        hints: Hints,
        *,
        partials: bool = False,
        slot: Slot | None = None,
        exclusive: bool = True,
    ) -> Transcription:
        """Starts a transcription. Its listener is called on the engine's event loop.

        A language that the slot's model lacks is read by an installed model that has it.
        A dictation that is not `exclusive` lets work that has waited long have a turn.
        """
        loop, slot, stay = asyncio.get_running_loop(), slot or self.held, ExitStack()
        language, expected = hints.language or self.language, hints.expected or self.spoken
        if not slot.model.speaks(language) and (model := choosing.best([language], self.store)):
            slot = stay.enter_context(self._use(model))

        def hear(event: Event) -> None:
            if isinstance(event, Ending):
                stay.close()
            listener(event)

        # A stream's contract is the held model alone.
        second = NO_SECOND if priority is Priority.STREAM else self._second(slot.model, expected)
        scheduler = self._scheduler_of(slot)
        transcription = (RemoteTranscription if slot.model == REMOTE else LocalTranscription)(
            scheduler,
            slot,
            lambda event: loop.call_soon_threadsafe(hear, event),
            priority=priority,
            label=label,
            hints=replace(hints, language=language, expected=expected),
            partials=partials,
            vocabulary=self.vocabulary.speaking(
                expected if language == languages.AUTO else [language]
            ),
            second=second if language == languages.AUTO else None,
        )
        scheduler.add(transcription, exclusive)
        if self.quitting:
            transcription.end(QUITTING)
        elif not slot.model.speaks(language):
            transcription.end(Failed("transcription-failed", choosing.lack(slot.model, language)))
        elif slot.state is State.FAILED:
            transcription.end(Failed("transcription-failed", slot.problem))
        return transcription

    async def prepare(self, model: Model) -> None:
        """Installs a model. It stops early only when everyone who asked for it has cancelled."""
        model.require_extra()
        if self.store.installed(model):
            return
        preparation = self.preparations.get(model.name)
        if preparation is None or preparation.done.done():
            preparation = self.preparations[model.name] = Preparation(
                model, self.store, offline=self.offline
            )
        self._interest[model.name] += 1
        try:
            await asyncio.wrap_future(preparation.done)
        finally:
            self._interest[model.name] -= 1
            if not self._interest[model.name]:
                self.preparations.pop(model.name).cancel()

    @asynccontextmanager
    async def visit(self, model: Model) -> AsyncIterator[Slot]:
        """A loaded slot for any model. One other than the held model waits its turn as guest."""
        async with AsyncExitStack() as stay:
            if model != self.held.model:
                await stay.enter_async_context(self.guests.turn(model))
            slot = stay.enter_context(self._use(model))
            await asyncio.wait([slot.loaded])
            if slot.state is not State.READY:
                raise ModelError(
                    slot.problem or f"{model.title} was put away before it had loaded."
                )
            yield slot

    async def close(self) -> None:
        self.quitting = True
        self._end_all(self.held, QUITTING)
        self.guests.drop_all()
        self.loaded.cancel()
        await asyncio.wait([self.loaded])
        await asyncio.to_thread(self.scheduler.close)
        await asyncio.to_thread(self.uploads.close)

    def _scheduler_of(self, slot: Slot) -> Scheduler:
        return self.uploads if slot.model == REMOTE else self.scheduler

    def _take_up(self, model: Model) -> Slot:
        slot = Slot(model, State.LOADING if self.store.installed(model) else State.PREPARING)
        slot.loaded = asyncio.create_task(self._fill(slot))
        return slot

    async def _fill(self, slot: Slot) -> None:
        try:
            await self.prepare(slot.model)
            slot.state = State.LOADING
            # CTranslate2's helper threads last as long as the one that loads, so that must end.
            thread = ThreadPoolExecutor(1, "loading")
            work = asyncio.wrap_future(thread.submit(self._load, slot))
            thread.shutdown(wait=False)
            await work
        except Exception as error:
            slot.state, slot.problem = State.FAILED, explain_load_failure(slot.model, error)
            self._end_all(slot, Failed("transcription-failed", slot.problem))
        else:
            slot.state = State.READY
            self._scheduler_of(slot).reconsider()

    def _load(self, slot: Slot) -> None:
        voice.silero()
        if slot.model == REMOTE:
            slot.recognizer = self._remote
            return
        recognizer = loading.load(slot.model, self.store.folder(slot.model))
        # Before the clock starts, since it may wait for a decoder.
        samples = len(proof.audio())
        began = time.monotonic()
        if not proof.matches(proof.read_by(recognizer)):
            raise ValueError("it misread the test sentence")
        seconds = time.monotonic() - began
        slot.pace.reads.append((samples, seconds))
        slot.partials = recognizer.incremental or seconds <= PARTIALS_WITHIN_SECONDS
        slot.joins = getattr(recognizer, "joins", False)
        slot.times_words = getattr(recognizer, "times_words", False)
        slot.recognizer = recognizer

    def _second(self, first: Model, spoken: tuple[str, ...]) -> SecondModel:
        loop = asyncio.get_running_loop()

        async def loaded(model: Model) -> Recognizer | None:
            with self._use(model) as slot:
                await asyncio.wait([slot.loaded])
                if slot.problem:
                    logger.error("%s", slot.problem)
                return slot.recognizer

        def borrow(abort: Abort) -> Recognizer | None:
            if not (model := choosing.second(first, spoken, self.store)):
                return None
            loading = asyncio.run_coroutine_threadsafe(loaded(model), loop)
            with abort.by(loading.cancel):
                return loading.result()

        return SecondModel(borrow, expected=bool(choosing.best(first.lacks(spoken), self.store)))

    def _use(self, model: Model) -> AbstractContextManager[Slot]:
        return nullcontext(self.held) if model == self.held.model else self.guests.use(model)

    def _retire(self, slot: Slot) -> None:
        self._end_all(slot, QUITTING)
        slot.loaded.cancel()
        slot.state, slot.problem, slot.recognizer = State.FAILED, MODEL_CHANGED.message, None

    def _end_all(self, slot: Slot, failure: Failed) -> None:
        scheduler = self._scheduler_of(slot)
        with scheduler.lock:
            for client in scheduler.clients():
                if isinstance(client, Transcription) and client.slot is slot:
                    client.end(failure)


def explain_load_failure(model: Model, error: Exception) -> str:
    if isinstance(error, ModelError):
        return str(error)
    if libraries.failed_to_load(error):
        return f"Could not load {model.title}. {libraries.explain(error)}"
    reason = str(error).partition("\n")[0]
    return (
        f"Could not load {model.title}: {reason}. Its files may be damaged: "
        f"run `hex models remove {model.name}` and prepare it again."
    )
