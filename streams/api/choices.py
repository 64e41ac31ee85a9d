"""Turns a request's model and language into the engine's, or into the error that fits."""

from common.http.errors import ApiError
from common.outbound.endpoint import ServiceError
from common.outbound.services import Access
from streams.engine.engine import Engine
from streams.engine.models import catalog
from streams.engine.models.catalog import REMOTE, Model, UnsupportedLanguage
from streams.engine.slot import State
from streams.settings import REMOTE_SERVICE, language_for


def named_model(engine: Engine, name: str | None) -> Model | None:
    """Programs can name the held model or a catalog one, but never a folder or `remote`."""
    held = engine.held.model
    if name is None or name in (held.id, held.name, held.title):
        return held
    model = catalog.lookup(name)
    return None if model == REMOTE else model


def find_model(engine: Engine, name: str | None) -> Model:
    if model := named_model(engine, name):
        return model
    raise ApiError(400, "unknown-model")


def find_language(engine: Engine, model: Model, name: str | None) -> str:
    """Where the held model lacks the language, an installed one that has it will read."""
    checker = engine if model == engine.held.model else model
    try:
        return checker.checked_language(name) if name else language_for(model, engine.language)
    except UnsupportedLanguage as error:
        raise ApiError(400, "unsupported-language", str(error)) from None


def upload_target(engine: Engine) -> Access | None:
    """The service that gets the audio, if the held model is the remote one."""
    return REMOTE_SERVICE.live() if engine.held.model == REMOTE else None


def upload_refusal(engine: Engine) -> ServiceError | None:
    """Why the held model can't be used though it is loaded, such as the lock or no consent."""
    target = upload_target(engine)
    return target.refusal() if target else None


def require_ready(engine: Engine) -> None:
    held = engine.held
    if engine.quitting:
        raise ApiError(503, "shutting-down")
    if held.state is State.FAILED:
        raise ApiError(503, "engine-unavailable", held.problem)
    if held.state is not State.READY:
        raise ApiError(503, "model-not-loaded", f"{held.model.title} is still {held.state}.")
    if refusal := upload_refusal(engine):
        raise ApiError(503, "engine-unavailable", str(refusal), reason=refusal.code)
