import time
from typing import Any, Literal

from django.http import HttpRequest, HttpResponse
from pydantic import BaseModel, Field

from common.http.asgi import caller_of
from common.http.bodies import json_object
from common.http.replies import json_reply
from devices import runtime
from devices.realtime import wire
from devices.realtime.client_secrets import ClientSecret
from devices.realtime.config import Config, validated


class Expiry(BaseModel):
    anchor: Literal["created_at"] = "created_at"
    seconds: int = Field(default=600, ge=10, le=7200)


class NewSecret(BaseModel):
    expires_after: Expiry | None = None
    session: Any = None


async def create_secret(request: HttpRequest) -> HttpResponse:
    access = runtime.current()
    asked = validated(NewSecret, json_object(request.body) if request.body else {})
    config = Config().updated({} if asked.session is None else asked.session, access.speech.engine)
    expires_at = int(time.time()) + (asked.expires_after or Expiry()).seconds
    secret = ClientSecret(caller_of(request), expires_at, config.model_dump())
    return json_reply(
        {
            "value": access.client_secrets.issue(secret),
            "expires_at": expires_at,
            "session": config.described(wire.new_id("sess")),
        }
    )
