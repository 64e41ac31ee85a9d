"""Ollama runs on this computer, but passes what its cloud models get on to another."""

import re
from http import HTTPStatus
from urllib.parse import urlsplit

from common.outbound.endpoint import Endpoint, ServiceError

CLOUD_HOST = "ollama.com"
CLOUD_NAME = re.compile(r"[:-]\s*cloud$", re.IGNORECASE)
IMPLIED_PARTS = re.compile(r"^(\w+://)?(registry\.ollama\.ai/)?(library/)?|:latest$")


def host_by_name(model: str) -> str:
    """A cloud model's name is enough to have it forwarded. It need not be installed."""
    return CLOUD_HOST if CLOUD_NAME.search(model) else ""


def short_name(model: str) -> str:
    """The same for each way to write a model's name."""
    return IMPLIED_PARTS.sub("", model.lower())


async def forwarded(service: Endpoint, seconds: float) -> dict[str, str]:
    """The host of each installed model that has one, by short name. A copy may have any name.

    Raises ServiceError while the service can't say. One that is not Ollama has none.
    """
    # Not at the top, since httpx would slow every command down.
    from common.outbound.client import request

    tags = service.url.removesuffix("/v1") + "/api/tags"
    try:
        models = (await request(service, "GET", tags, seconds))["models"]
        urls = {each["name"]: url for each in models if (url := each.get("remote_host"))}
        return {short_name(name): _host_of(url) for name, url in urls.items()}
    except ServiceError as error:
        if error.code == "unavailable" and error.status != HTTPStatus.NOT_IMPLEMENTED:
            raise
    except (LookupError, TypeError, AttributeError):
        pass
    return {}


def _host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or CLOUD_HOST
    except ValueError:
        return CLOUD_HOST
