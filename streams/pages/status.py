"""How the engine is doing, and the events that keep an open page up to date."""

from django.http import HttpRequest, StreamingHttpResponse
from django.template.response import TemplateResponse

from streams import runtime
from streams.engine import languages
from streams.engine.engine import Engine
from streams.engine.models import choosing
from streams.engine.models.catalog import REMOTE, Model
from streams.engine.models.preparation import Progress
from streams.health import health
from streams.settings import LANGUAGE, language_warning


async def updates(request: HttpRequest) -> StreamingHttpResponse:
    return StreamingHttpResponse(runtime.current().live.events(), content_type="text/event-stream")


async def cards(request: HttpRequest) -> TemplateResponse:
    return TemplateResponse(request, "streams/status.html", context())


def context() -> dict[str, object]:
    server = runtime.current()
    engine, held = server.engine, server.engine.held
    return {
        "model": held.model,
        "health": health(engine),
        "device": held.recognizer.device if held.recognizer else "",
        "remote": held.model == REMOTE,
        "language": languages.name_of(engine.language),
        "standby": server.standby.states(),
        "warning": language_warning(held.model, LANGUAGE.live, engine.spoken),
        "lacked": _lacked(server),
        "progress": _progress(engine, held.model),
        "pace": held.pace,
        "load": engine.load(),
    }


def _lacked(server: runtime.Runtime) -> dict[str, object] | None:
    """A language of the owner's that one more download would have read."""
    engine, held = server.engine, server.engine.held.model
    unread = choosing.unread(held, engine.spoken, engine.store)
    if not (unread and held.hands_over and engine.language == languages.AUTO):
        return None
    model = choosing.to_get(unread[0])
    return {
        "language": languages.name_of(unread[0]),
        "model": model,
        "progress": _progress(engine, model),
        "problem": server.downloads.problem(model),
    }


def _progress(engine: Engine, model: Model) -> Progress | None:
    preparation = engine.preparations.get(model.name)
    return preparation.progress if preparation else None
