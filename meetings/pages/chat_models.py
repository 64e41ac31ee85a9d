"""Sets the chat service up: lists the chat models on this computer, tests one and adopts it."""

import time

from asgiref.sync import sync_to_async
from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.template.response import TemplateResponse
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from common.errors import OwnerError
from common.outbound import local_chat
from common.outbound.services import Access
from meetings.chat import prompts
from meetings.models import Meeting
from meetings.settings import AUTOMATIC_NOTES, NOTES

# The first request also loads the model.
TEST_SECONDS = 300
SAMPLE = (
    "[00:00] Ana: Shall we move the launch to May?\n"
    "[00:04] Ben: Yes, May it is. I will tell the printer by Friday.\n"
)


class ChoiceForm(forms.Form):
    service = forms.ChoiceField(choices=lambda: [(name, name) for name in local_chat.PORTS])
    model = forms.CharField(max_length=1000)
    meeting = forms.CharField(required=False)


async def page(request: HttpRequest) -> TemplateResponse:
    stored = await sync_to_async(NOTES.stored)()
    context = {
        "services": await local_chat.find(stored),
        "ports": local_chat.PORTS.items(),
        "stored": stored,
        "meeting_id": request.GET.get("meeting", ""),
    }
    return TemplateResponse(request, "meetings/chat_models.html", context)


@require_POST
async def use(request: HttpRequest) -> HttpResponse:
    """Nothing is saved unless the model writes notes on a sample."""
    form = ChoiceForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest()
    service, model = form.cleaned_data["service"], form.cleaned_data["model"]
    access = local_chat.access_to(service, model, await sync_to_async(NOTES.stored)())
    began, test = time.monotonic(), prompts.Brief([]).for_meeting(SAMPLE)
    try:
        test.read(await test.send(access, TEST_SECONDS))
    except OwnerError as error:
        problem = f"{model} failed the test, so nothing was changed. {error}"
        return TemplateResponse(request, "meetings/chat_model_failed.html", {"problem": problem})
    passed = f"{model} wrote test notes in {time.monotonic() - began:.1f} s, and is now in use."
    meeting = await Meeting.objects.filter(id=form.cleaned_data["meeting"]).afirst()
    changes = await sync_to_async(_adopt)(access, for_notes=bool(meeting))
    messages.success(request, " ".join([passed, *changes]))
    if meeting:
        return HttpResponseClientRedirect(reverse("meeting", args=[meeting.id]))
    return HttpResponseClientRedirect(f"{reverse('settings')}#chat-service")


@transaction.atomic
def _adopt(access: Access, *, for_notes: bool) -> list[str]:
    changes = local_chat.adopt(access)
    if for_notes:
        AUTOMATIC_NOTES.switch.set(True)
        changes.append("New meetings get their notes from it.")
    return changes
