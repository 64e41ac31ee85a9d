"""`/v1/pair`, and the routes behind `hex pair` and `hex network`."""

import asyncio

from django.http import HttpRequest, HttpResponse
from django.urls import path
from pydantic import BaseModel

from common.http.bodies import parse
from common.http.errors import ApiError
from common.http.replies import json_reply
from devices import runtime


class Claim(BaseModel):
    code: str


class NewDevice(BaseModel):
    name: str
    permissions: list[str]


async def pair(request: HttpRequest) -> HttpResponse:
    code = parse(Claim, request.body).code
    # A caller who hangs up has still used a try, and must not leave a check running unattended.
    if granted := await asyncio.shield(runtime.current().network.pairing.redeem(code)):
        return json_reply(granted, 201)
    raise ApiError(401, "unauthorized", "The code is wrong, used or too old, or pairing is closed.")


async def offer(request: HttpRequest) -> HttpResponse:
    access, device = runtime.current(), parse(NewDevice, request.body)
    await access.speech.database.catch_up()
    return json_reply(await access.network.offer_pairing(device.name, device.permissions))


async def status(request: HttpRequest) -> HttpResponse:
    access = runtime.current()
    await access.speech.database.catch_up()
    await access.network.follow_settings()
    return json_reply({"listening": access.network.describe(), "problem": access.network.problem})


urlpatterns = [path("pair", offer), path("network", status)]
