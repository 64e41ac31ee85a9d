"""Who is listening, and what dictation lacks."""

from django.http import HttpRequest
from django.template.response import TemplateResponse

from dictation import runtime
from dictation.desktop.combination import title
from dictation.settings import HOTKEY, NO_HOTKEY, SECOND_HOTKEY
from streams.api import choices


async def listening(request: HttpRequest) -> TemplateResponse:
    app = runtime.current()
    context = {
        "lines": app.display.live(),
        "trouble": app.display.trouble(),
        "remote": choices.upload_target(app.speech.engine),
    }
    return TemplateResponse(request, "dictation/listening.html", context)


async def readiness(request: HttpRequest) -> TemplateResponse:
    app = runtime.current()
    context = {
        "problems": await app.problems(),
        "bound": await app.hotkeys.bound(),
        "desktop": app.speech.launch.desktop,
        "hotkeys": [title(each) for each in (HOTKEY.live, SECOND_HOTKEY.live) if each != NO_HOTKEY],
    }
    return TemplateResponse(request, "dictation/readiness.html", context)
