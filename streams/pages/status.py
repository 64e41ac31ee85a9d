"""How the engine is doing, and the events that keep an open page up to date."""

from django.http import HttpRequest, StreamingHttpResponse
from django.template.response import TemplateResponse

from streams import runtime
from streams.engine import languages
from streams.engine.models import choosing
from streams.engine.models.catalog import REMOTE
from streams.health import health
from streams.settings import LANGUAGE, language_warning


async def updates(request: HttpRequest) -> StreamingHttpResponse:
    return StreamingHttpResponse(runtime.current().live.events(), content_type="text/event-stream")


async def cards(request: HttpRequest) -> TemplateResponse:
    return TemplateResponse(request, "streams/status.html", context())


def context() -> dict[str, object]:
    server = runtime.current()
    engine, held = server.engine, server.engine.held
    automatic = engine.language == languages.AUTO
    unread = choosing.unread(held.model, engine.spoken, engine.store) if automatic else []
    to_get = choosing.to_get(unread[0]) if unread and held.model.hands_over else None
    preparations = (engine.preparations.get(m.name) for m in (held.model, to_get) if m)
    return {
        "model": held.model,
        "health": health(engine),
        "device": held.recognizer.device if held.recognizer else "",
        "remote": held.model == REMOTE,
        "language": languages.name_of(engine.language),
        "standby": server.standby.states(),
        "warning": language_warning(held.model, LANGUAGE.live, engine.spoken),
        "to_get": to_get,
        "download_problem": to_get and server.downloads.problem(to_get),
        "preparation": next(filter(None, preparations), None),
        "pace": held.pace,
        "load": engine.load(),
    }
