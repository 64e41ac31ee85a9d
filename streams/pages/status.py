"""How the engine is doing, and the events that keep an open page up to date."""

from django.http import HttpRequest, StreamingHttpResponse
from django.template.response import TemplateResponse

from streams import runtime
from streams.engine import languages
from streams.engine.models.catalog import REMOTE
from streams.health import health
from streams.settings import LANGUAGE, language_warning


async def updates(request: HttpRequest) -> StreamingHttpResponse:
    return StreamingHttpResponse(runtime.current().live.events(), content_type="text/event-stream")


async def cards(request: HttpRequest) -> TemplateResponse:
    return TemplateResponse(request, "streams/status.html", context())


def context() -> dict[str, object]:
    engine = runtime.current().engine
    held, preparation = engine.held, engine.preparations.get(engine.held.model.name)
    return {
        "model": held.model,
        "health": health(engine),
        "device": held.recognizer.device if held.recognizer else "",
        "remote": held.model == REMOTE,
        "language": languages.name_of(engine.language),
        "warning": language_warning(held.model, LANGUAGE.live),
        "progress": preparation.progress if preparation else None,
        "pace": held.pace,
        "load": engine.load(),
    }
