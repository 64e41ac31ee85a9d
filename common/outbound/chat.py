"""The owner's chat service, which writes meeting notes and follows styles' instructions."""

from functools import partial
from http import HTTPStatus
from typing import Any

from common.outbound.completions import content as content
from common.outbound.completions import unfenced as unfenced
from common.outbound.services import Access, Service, ServiceError
from common.settings_registry import section

# Version 0.1 used it for notes alone, so its stored settings begin with `notes.`.
CHAT = Service(
    "notes",
    title=section("Meeting notes", 50),
    sends="the text of your meetings, and of dictations in a style of your own",
    about="An OpenAI-compatible chat service, such as http://127.0.0.1:11434/v1 for Ollama.",
)

# How services answer a `response_format` that they don't know.
SCHEMA_REFUSALS = 400, 422, 500, 501
Schema = dict[str, Any]
TEXT: Schema = {"type": "string"}


def list_of(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def object_of(**fields: Schema) -> Schema:
    """As strict services want it: every field is required, and no other is allowed."""
    closed = {"required": list(fields), "additionalProperties": False}
    return {"type": "object", "properties": fields, **closed}


async def ask(
    access: Access,
    instructions: str,
    material: str,
    seconds: float,
    *,
    retry: bool = True,
    schema: Schema | None = None,
) -> Any:
    """Returns the chat completion, or raises ServiceError.

    A service may refuse or ignore the schema, so the instructions must describe it too.
    """
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": material}]
    request = {"model": access.model, "messages": messages, "stream": False}
    post = partial(access.post if retry else access.post_once, "chat/completions", seconds)
    if schema:
        named = {"name": "answer", "strict": True, "schema": schema}
        wanted = {"type": "json_schema", "json_schema": named}
        try:
            return await post(json={**request, "response_format": wanted})
        except ServiceError as error:
            if error.status not in SCHEMA_REFUSALS:
                raise
    try:
        return await post(json=request)
    except ServiceError as error:
        if error.status == HTTPStatus.BAD_REQUEST:
            hint = "Check the model's name, and that its context holds 4,096 tokens."
            raise ServiceError(f"{error} {hint}") from None
        raise
