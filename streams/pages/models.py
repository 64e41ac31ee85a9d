import asyncio
from typing import Any

from asgiref.sync import sync_to_async
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from streams import runtime
from streams.api import choices
from streams.api.errors import ApiError
from streams.engine.models.catalog import CATALOG, Model, ModelError
from streams.engine.slot import State
from streams.settings import MODEL


async def page(request: Any) -> TemplateResponse:
    held = runtime.current().engine.held.model
    rows = [_row(model) for model in dict.fromkeys([*CATALOG, held])]
    template = "streams/model_list.html" if request.htmx else "streams/models.html"
    return TemplateResponse(request, template, {"rows": rows})


@require_POST
async def act(request: HttpRequest, name: str, action: str) -> TemplateResponse:
    server = runtime.current()
    try:
        model = choices.find_model(server.engine, name)
    except ApiError:
        raise Http404 from None
    server.downloads.problems.pop(model.name, None)
    try:
        if action == "download":
            server.downloads.begin(model)
        elif action == "cancel":
            server.downloads.cancel(model)
        elif action == "use":
            await sync_to_async(MODEL.set)(model.name)
            await server.database.catch_up()
        elif action == "remove" and _row(model)["removable"]:
            await asyncio.to_thread(server.engine.store.remove, model)
    except (ModelError, OSError, ValidationError) as error:
        server.downloads.problems[model.name] = " ".join(getattr(error, "messages", [str(error)]))
    return await page(request)


def _row(model: Model) -> dict[str, object]:
    server = runtime.current()
    engine, held = server.engine, server.engine.held
    state = held.state if model == held.model else None
    installed, preparation = engine.store.installed(model), engine.preparations.get(model.name)
    return {
        "model": model,
        "state": state,
        "installed": installed,
        "removable": installed and state in (None, State.FAILED),
        "progress": preparation.progress if preparation else None,
        "cancellable": state is None and model.name in server.downloads.tasks,
        "problem": server.downloads.problems.get(model.name) or (state and held.problem),
    }
