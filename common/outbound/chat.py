"""The owner's chat service, which writes meeting notes and follows styles' instructions."""

import asyncio
from collections.abc import Awaitable, Callable
from contextvars import Context
from functools import partial
from http import HTTPStatus
from typing import Any

from common.outbound.endpoint import ServiceError
from common.outbound.services import Access, Service
from common.settings_registry import section

# Version 0.1 used it for notes alone, so its stored settings begin with `notes.`.
CHAT = Service(
    "notes",
    title=section("Chat service", 50),
    sends="a meeting's transcript when you ask for its notes or ask a question about it, "
    "and your own notes and bookmarks if you tick that for the meeting",
    about="An OpenAI-compatible chat service, such as http://127.0.0.1:11434/v1 for Ollama.",
)

ROUTE = "chat/completions"
# Ollama's own limit on loading a model.
LOAD_SECONDS = 300
late_requests: dict[tuple[str, str], asyncio.Task[Any]] = {}
"""Those whose answer nobody waits for any more, by address and model."""
_refusing_effort: set[tuple[str, str]] = set()

# How services answer a field that they don't know.
FIELD_REFUSALS = 400, 422, 500, 501
Fields = dict[str, Any]
Schema = dict[str, Any]
Post = Callable[..., Awaitable[Any]]


async def ask(
    access: Access, instructions: str, material: str, seconds: float, schema: Schema | None = None
) -> Any:
    """Returns the chat completion, or raises ServiceError.

    A service may refuse or ignore the schema, so the instructions must describe it too.
    """
    post = partial(access.post, ROUTE, seconds)
    named = {"name": "answer", "strict": True, "schema": schema}
    wishes = {"response_format": {"type": "json_schema", "json_schema": named}} if schema else {}
    reply, _ = await _send(post, _request(access, instructions, material), wishes)
    return reply


async def ask_quickly(access: Access, instructions: str, material: str, seconds: float) -> Any:
    """The same within that time, and without thinking where the service lets us say so."""
    model, deadline = (access.url, access.model), asyncio.get_running_loop().time() + seconds
    post = partial(_post_by, deadline, access)
    wishes = {} if model in _refusing_effort else {"reasoning_effort": "none"}
    reply, refusal = await _send(post, _request(access, instructions, material), wishes)
    if refusal in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY):
        _refusing_effort.add(model)
    return reply


async def _post_by(deadline: float, access: Access, json: Fields) -> Any:
    """Ollama stops loading a model when its client leaves, so one late request stays open."""
    model = access.url, access.model
    # It may outlive a page's request, and so must not use that one's database thread.
    task = asyncio.create_task(access.post(ROUTE, LOAD_SECONDS, json=json), context=Context())
    try:
        async with asyncio.timeout_at(deadline):
            return await asyncio.shield(task)
    except TimeoutError:
        if late_requests.setdefault(model, task) is task:
            task.add_done_callback(partial(_forget, model))
        raise ServiceError(f"{access.host} did not answer in time.", "unavailable") from None
    finally:
        if late_requests.get(model) is not task:
            task.cancel()


def _forget(model: tuple[str, str], task: asyncio.Task[Any]) -> None:
    del late_requests[model]
    if not task.cancelled():
        # Unless it is fetched, asyncio logs it.
        task.exception()


def _request(access: Access, instructions: str, material: str) -> Fields:
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": material}]
    return {"model": access.model, "messages": messages, "stream": False}


async def _send(post: Post, request: Fields, wishes: Fields) -> tuple[Any, int | None]:
    """Asks again without the `wishes` if they are refused, and then also returns that status."""
    refusal = None
    if wishes:
        try:
            return await post(json={**request, **wishes}), None
        except ServiceError as error:
            if error.status not in FIELD_REFUSALS or error.retry_after:
                raise
            refusal = error.status
    try:
        return await post(json=request), refusal
    except ServiceError as error:
        if error.status == HTTPStatus.BAD_REQUEST:
            hint = "Check the model's name, and that its context holds 4,096 tokens."
            raise ServiceError(f"{error} {hint}") from None
        raise
