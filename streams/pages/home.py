from collections.abc import Sequence

from asgiref.sync import sync_to_async
from django.http import HttpRequest
from django.template.response import TemplateResponse

from streams import runtime
from streams.engine import languages
from streams.engine.models.catalog import REMOTE
from streams.health import health
from streams.pages.panels import Panel, Place
from streams.settings import LANGUAGE, language_warning


async def page(request: HttpRequest, panels: Sequence[Panel] = ()) -> TemplateResponse:
    places: dict[str, list[str]] = {place: [] for place in Place}
    for panel in panels:
        places[panel.place].append(await sync_to_async(panel.render)(request))
    return TemplateResponse(request, "streams/home.html", {**_status(), "panels": places})


async def status(request: HttpRequest) -> TemplateResponse:
    return TemplateResponse(request, "streams/status.html", _status())


def _status() -> dict[str, object]:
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
