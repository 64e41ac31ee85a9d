"""Home, which has parts from three apps."""

from asgiref.sync import sync_to_async
from django.http import HttpRequest
from django.template.response import TemplateResponse

import dictation.pages.home
import meetings.pages.home
from streams.pages import status


async def page(request: HttpRequest) -> TemplateResponse:
    context = await sync_to_async(dictation.pages.home.context)(request)
    context |= await sync_to_async(meetings.pages.home.context)()
    return TemplateResponse(request, "home.html", context | status.context())
