"""Finds chat services on this computer, at the ports that they use unless told otherwise."""

import asyncio
from dataclasses import dataclass, replace

from django.db import transaction

from common.outbound import ollama
from common.outbound.chat import CHAT
from common.outbound.endpoint import ServiceError
from common.outbound.services import Access

PORTS = {"Ollama": 11434, "LM Studio": 1234, "llama.cpp": 8080}
LOOK_SECONDS = 3
PROBLEMS = {
    401: "It wants an API key. Enter its address and the key in Settings.",
    503: "It is still loading its model. Look again in a moment.",
}
NO_MODELS = "It runs, but has no chat model yet. Download one with it, and look again."


@dataclass(frozen=True)
class LocalService:
    name: str
    url: str
    models: list[str]
    problem: str = ""


def access_to(name: str, model: str, stored: Access) -> Access:
    """The stored key goes only to the address that it was given for."""
    url = f"http://127.0.0.1:{PORTS[name]}/v1"
    key = stored.key if stored.url == url else ""
    return replace(stored, url=url, model=model, key=key, forwarded_to=ollama.host_by_name(model))


async def find(stored: Access) -> list[LocalService]:
    found = await asyncio.gather(*(_look(name, access_to(name, "", stored)) for name in PORTS))
    return [service for service in found if service]


@transaction.atomic
def adopt(access: Access) -> list[str]:
    """Makes it the chat service. Returns sentences about what else was changed."""
    return [*CHAT.url.set(access.url), *CHAT.model.set(access.model), *CHAT.key.set(access.key)]


async def _look(name: str, access: Access) -> LocalService | None:
    # Not at the top, since httpx would slow every command down.
    from common.outbound.client import request

    try:
        listed = (await request(access, "GET", f"{access.url}/models", LOOK_SECONDS))["data"] or []
        forwarded = await ollama.forwarded(access, LOOK_SECONDS)
        models = sorted({each["id"] for each in listed if _chats_here(each["id"], forwarded)})
    except ServiceError as error:
        problem = PROBLEMS.get(error.status or 0)
        return LocalService(name, access.url, [], problem) if problem else None
    except (LookupError, TypeError, AttributeError):
        # Some other program has that port.
        return None
    return LocalService(name, access.url, models, "" if models else NO_MODELS)


def _chats_here(model: str, forwarded: dict[str, str]) -> bool:
    elsewhere = ollama.host_by_name(model) or ollama.short_name(model) in forwarded
    return not elsewhere and "embed" not in model.lower()
