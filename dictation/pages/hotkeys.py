"""The Dictation page's hotkeys."""

import asyncio
from typing import Any

from asgiref.sync import sync_to_async
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from common.pages.stale_fields import conflict, is_stale
from dictation import runtime
from dictation.desktop.combination import title
from dictation.desktop.interface import Problem
from dictation.desktop.wayland import toggle_shortcut
from dictation.hotkeys import toggle_keys
from dictation.settings import HOTKEY, NO_HOTKEY, SECOND_HOTKEY, SECOND_LANGUAGE, SECOND_STYLE
from dictation.style_settings import style_choices
from streams.settings import readable_languages

SETTINGS = HOTKEY, SECOND_HOTKEY, SECOND_LANGUAGE, SECOND_STYLE


async def section(request: HttpRequest) -> TemplateResponse:
    app = runtime.current()
    outcome = await sync_to_async(_save)(request.POST)
    if request.method == "POST":
        await app.speech.database.catch_up()
        app.hotkeys.resume()
        action = request.POST.get("desktop", "")
        if outcome == {"changed": HOTKEY.key} and (await app.hotkeys.bound()).toggle:
            action = "remove" if HOTKEY.live == NO_HOTKEY else "add"
        outcome |= await _tell_desktop(app, action)
    context = await sync_to_async(_stored)() | outcome
    context |= {"desktop": app.speech.launch.desktop, "problems": await _settled(app)}
    context["bound"] = await app.hotkeys.bound()
    return TemplateResponse(request, "dictation/hotkey_rows.html", context)


@require_POST
async def pause(request: HttpRequest) -> HttpResponse:
    """Answers once a press of the present hotkey can no longer start a dictation."""
    app = runtime.current()
    app.hotkeys.pause()
    await _settled(app)
    return HttpResponse(status=204)


async def _tell_desktop(app: runtime.Runtime, action: str) -> dict[str, str]:
    try:
        if action == "ask":
            app.hotkeys.ask_again()
        elif action == "add":
            await asyncio.to_thread(toggle_shortcut.add, toggle_keys(HOTKEY.live))
        elif action == "remove":
            await asyncio.to_thread(toggle_shortcut.remove)
    except toggle_shortcut.ShortcutError as error:
        return {"shortcut_error": str(error)}
    return {}


async def _settled(app: runtime.Runtime) -> list[Problem]:
    """The hotkey's thread answers in turn, so the latest watch is in force by then."""
    await asyncio.sleep(0)
    return await app.typist.hotkey_problems() if app.speech.launch.desktop else []


def _save(posted: QueryDict) -> dict[str, Any]:
    if not (setting := next((each for each in SETTINGS if each.key in posted), None)):
        return {}
    try:
        value, stored = setting.field.clean(posted[setting.key]), setting.get()
        shown = title(stored) if setting in (HOTKEY, SECOND_HOTKEY) else stored
        if value != stored and is_stale(posted, setting.key, shown):
            raise conflict("It", shown)
        setting.set(value)
    except ValidationError as error:
        return {"changed": setting.key, "error": f"Not changed. {' '.join(error.messages)}"}
    return {"changed": setting.key}


def _stored() -> dict[str, Any]:
    spoken = readable_languages()
    return {
        "hotkeys": [(setting, title(setting.get())) for setting in (HOTKEY, SECOND_HOTKEY)],
        "choices": [
            (SECOND_LANGUAGE, SECOND_LANGUAGE.get(), {"": "The usual language", **spoken}),
            (SECOND_STYLE, SECOND_STYLE.get(), {"": "The usual style", **dict(style_choices())}),
        ],
        "warnings": [*filter(None, (SECOND_LANGUAGE.warning(), SECOND_STYLE.warning()))],
    }
