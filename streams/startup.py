"""Starts an engine with the owner's settings, in the server or in a command."""

from asgiref.sync import sync_to_async

from common.outbound.services import NEVER_ONLINE
from streams.engine import languages
from streams.engine.engine import Engine
from streams.engine.models.catalog import Model
from streams.engine.remote.recognizer import Remote
from streams.models import Term
from streams.settings import REMOTE_SERVICE, REMOTE_UPLOADS, model_store, spoken_languages


async def start_engine(model: Model, language: str = languages.AUTO) -> Engine:
    offline = await sync_to_async(NEVER_ONLINE.get)()
    vocabulary = await sync_to_async(Term.vocabulary)()
    uploads = await sync_to_async(REMOTE_UPLOADS.get)()
    spoken = await sync_to_async(spoken_languages)()
    store = model_store()
    engine = Engine(store, model, language, offline=offline, remote=Remote(REMOTE_SERVICE.stored))
    engine.vocabulary, engine.spoken = vocabulary, spoken
    engine.uploads.set_limit(uploads)
    return engine
