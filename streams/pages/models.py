import asyncio
from typing import Any

from asgiref.sync import sync_to_async
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from streams import runtime
from streams.engine.models.catalog import OFFERED, REMOTE, SPEAKERS, Model, ModelError
from streams.engine.slot import State
from streams.health import health
from streams.settings import LANGUAGE, MODEL, REMOTE_SERVICE, language_warning


async def page(request: Any) -> TemplateResponse:
    rows = [_row(model) for model in _listed()]
    template = "streams/model_list.html" if request.htmx else "streams/models.html"
    return TemplateResponse(request, template, {"rows": rows})


@require_POST
async def act(request: HttpRequest, name: str, action: str) -> TemplateResponse:
    server = runtime.current()
    model = next((each for each in _listed() if each.id == name), None)
    if model is None:
        raise Http404
    server.downloads.problems.pop(model.name, None)
    try:
        if action == "download":
            server.downloads.begin(model)
        elif action == "cancel":
            server.downloads.cancel(model)
        elif action == "use" and model != SPEAKERS:
            await sync_to_async(MODEL.set)(model.name)
            await server.database.catch_up()
        elif action == "remove" and _row(model)["removable"]:
            await asyncio.to_thread(server.engine.store.remove, model)
    except (ModelError, OSError, ValidationError) as error:
        server.downloads.problems[model.name] = " ".join(getattr(error, "messages", [str(error)]))
    return await page(request)


def _listed() -> list[Model]:
    return [*dict.fromkeys([*OFFERED, runtime.current().engine.held.model, SPEAKERS])]


def _row(model: Model) -> dict[str, object]:
    server = runtime.current()
    engine, held = server.engine, server.engine.held
    state = held.state if model == held.model else None
    installed, preparation = engine.store.installed(model), engine.preparations.get(model.name)
    unfinished = 0 if installed or preparation else engine.store.downloaded_bytes(model)
    return {
        "model": model,
        "state": state,
        "health": health(engine) if state else None,
        "standby": server.standby.states().get(model),
        "unfinished": unfinished,
        "installed": installed,
        "remote": REMOTE_SERVICE.live() if model == REMOTE else None,
        "removable": (installed or unfinished)
        and model != REMOTE
        and state in (None, State.FAILED),
        "progress": preparation.progress if preparation else None,
        "cancellable": state is None and model.name in server.downloads.tasks,
        "warning": language_warning(model, LANGUAGE.live, engine.spoken) if state else "",
        "problem": server.downloads.problem(model) or (state and health(engine).problem),
    }
