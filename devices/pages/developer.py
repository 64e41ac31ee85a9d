import asyncio

from asgiref.sync import sync_to_async
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from common.http.replies import json_reply
from devices import runtime
from devices.checkup import Checkup
from devices.models import MAX_DEVICES, Activity, Device, OwnerToken
from devices.settings import ALLOW_TYPING
from streams.health import health

RECENT_ACTIVITY = 12


async def page(request: HttpRequest) -> TemplateResponse:
    speech = runtime.current().speech
    await speech.database.catch_up()
    switch = {"typing": ALLOW_TYPING.field, "typing_allowed": ALLOW_TYPING.live}
    context = {"port": speech.port, **await _connected(), **_lists(), **switch}
    return TemplateResponse(request, "devices/developer.html", context)


async def connected(request: HttpRequest) -> TemplateResponse:
    return TemplateResponse(request, "devices/connected.html", await _connected())


@require_POST
async def disconnect(request: HttpRequest, visit_id: int) -> TemplateResponse:
    presence = runtime.current().speech.presence
    if visit := presence.visits.get(visit_id):
        presence.end(visit, "disconnected")
        visit.cut()
    return await connected(request)


def part(request: HttpRequest, name: str) -> TemplateResponse:
    return TemplateResponse(request, f"devices/{name}.html", _lists())


async def owner_token(request: HttpRequest) -> HttpResponse:
    """The token is in no page until the owner asks for it."""
    if request.method != "POST":
        return HttpResponse(runtime.current().keyring.owner_token, content_type="text/plain")
    await sync_to_async(OwnerToken.regenerate)()
    messages.success(request, "There is a new owner token. The old one no longer works.")
    return redirect("developer")


async def typing(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        await runtime.current().speech.database.catch_up_on_rules()
        return json_reply(ALLOW_TYPING.live)
    await sync_to_async(ALLOW_TYPING.set)("allow" in request.POST)
    return HttpResponse(status=204)


@require_POST
async def test_interface(request: HttpRequest) -> TemplateResponse:
    access = runtime.current()
    engine, port, token = access.speech.engine, access.speech.port, access.keyring.owner_token
    checkup = Checkup(port, token, engine.held.partials, engine.vocabulary, health(engine).remedy)
    steps = await asyncio.to_thread(lambda: list(checkup.run()))
    return TemplateResponse(request, "devices/steps.html", {"steps": steps})


async def _connected() -> dict[str, object]:
    device_ids = {device.token_hash: device.pk async for device in Device.objects.all()}
    visits = runtime.current().speech.presence.visits.values()
    speaking = {visit.inside for visit in visits}
    rows = [(v, v in speaking, device_ids.get(v.caller.key)) for v in visits if not v.inside]
    return {"visits": rows}


def _lists() -> dict[str, object]:
    """Each query is made only if the template shows its list."""
    activity = Activity.objects.all()[:RECENT_ACTIVITY]
    return {"devices": Device.objects.all(), "most_devices": MAX_DEVICES, "activity": activity}
