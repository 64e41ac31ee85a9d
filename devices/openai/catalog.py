"""`/v1/models`, and which model a request's `model` means."""

import asyncio

from django.http import HttpRequest, HttpResponse

from common.http.errors import ApiError
from common.http.replies import Json, json_reply
from streams import runtime
from streams.api.choices import named_model, require_ready
from streams.engine.engine import Engine
from streams.engine.models import translation
from streams.engine.models.catalog import CATALOG, Model

HELD_MODEL = "whisper-1"


async def models(request: HttpRequest) -> HttpResponse:
    names = _usable_names(runtime.current().engine)
    return json_reply({"object": "list", "data": [*map(_described, names)]})


async def retrieve(request: HttpRequest, name: str) -> HttpResponse:
    engine = runtime.current().engine
    names = _usable_names(engine)
    name = model.public_name if (model := named_model(engine, name)) else name
    if name not in names:
        message = f"No such model is installed. There are: {', '.join(names)}."
        raise ApiError(404, "model_not_found", message, param="model")
    return json_reply(_described(name))


def for_transcription(engine: Engine, name: str | None) -> Model:
    return _usable(engine, named_model(engine, name) or engine.held.model)


async def for_translation(engine: Engine, name: str | None) -> Model:
    """A name that is not one of ours means the held model, or else any that can translate."""
    named = named_model(engine, name) if name else None
    model = named or engine.held.model
    if await asyncio.to_thread(translation.translates, model):
        return _usable(engine, model)
    other = translation.best_installed(engine.store)
    if other and not named:
        return other
    advice = (
        f"Ask for {other.name} or {HELD_MODEL}."
        if other
        else f"`hex models prepare {translation.TRANSLATORS[0]}` installs a model that can."
    )
    message = f"{model.title} can't translate. {advice}"
    raise ApiError(400, "model_cannot_translate", message, param="model")


def _usable(engine: Engine, model: Model) -> Model:
    if model == engine.held.model:
        require_ready(engine)
    elif not engine.store.installed(model):
        message = f"{model.title} is not installed. Ask for {HELD_MODEL} to get the one in use."
        raise ApiError(404, "model_not_found", message, param="model")
    return model


def _usable_names(engine: Engine) -> list[str]:
    usable = [engine.held.model, *filter(engine.store.installed, CATALOG)]
    return [*dict.fromkeys([*(model.public_name for model in usable), HELD_MODEL])]


def _described(name: str) -> Json:
    return {"id": name, "object": "model", "created": 0, "owned_by": "hexsite"}
