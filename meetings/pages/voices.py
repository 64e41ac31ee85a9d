from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from meetings.corrections import voices
from meetings.errors import MeetingError
from meetings.models import MAX_NAME_LENGTH, Job, Speaker, Voice
from meetings.pages.dialogs import BaseDialog


def page(request: HttpRequest) -> HttpResponse:
    learning = Speaker.objects.filter(jobs__state__in=Job.PENDING).select_related("meeting")
    context = {"voices": voices.listed(), "learning": learning}
    return render(request, "meetings/voices.html", context)


class RenameVoice(BaseDialog):
    template_name = "meetings/edit_voice.html"
    text_field = "name"
    extra_context = {"max_name_length": MAX_NAME_LENGTH}

    def load(self, **ids: int) -> None:
        if not (voice := Voice.objects.filter(id=ids["voice_id"]).first()):
            raise MeetingError("That voice is no longer remembered.")
        self.voice = voice

    def stored(self) -> dict[str, str]:
        return {"name": self.voice.name}

    def act(self, form: QueryDict) -> None:
        if (name := self.value_to_save(form, "name", "The name")) != self.voice.name:
            voices.rename(self.voice, name)


@require_POST
def forget(request: HttpRequest, voice_id: int) -> HttpResponse:
    if voice := Voice.objects.filter(id=voice_id).first():
        voices.forget(voice)
        messages.success(request, f"The voice of {voice.name} is forgotten.")
    return redirect("voices")
