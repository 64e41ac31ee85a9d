import copy
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from streams.outbound import SERVICES
from streams.setting import Secret, Setting, all_settings


class SettingsForm(forms.Form):
    def __init__(self, settings: list[Setting[Any]], data: Any = None) -> None:
        super().__init__(data, initial={setting.key: setting.get() for setting in settings})
        self.settings = settings
        for setting in settings:
            field = self.fields[setting.key] = copy.deepcopy(setting.field)
            if isinstance(field, Secret):
                field.widget.attrs["placeholder"] = "Saved" if self.initial.pop(setting.key) else ""
                continue
            # So that saving a page that was open for long doesn't undo changes made elsewhere.
            field.show_hidden_initial = True

    def sections(self) -> dict[str | None, list[forms.BoundField]]:
        grouped: dict[str | None, list[forms.BoundField]] = {}
        for setting in self.settings:
            grouped.setdefault(setting.section, []).append(self[setting.key])
        return grouped

    @transaction.atomic
    def save(self) -> None:
        for setting in self.settings:
            if setting.key in self.changed_data:
                setting.set(self.cleaned_data[setting.key])


def page(request: HttpRequest) -> HttpResponse:
    shown = [setting for setting in all_settings() if setting.section]
    form = SettingsForm(shown, request.POST if request.method == "POST" else None)
    if form.is_valid():
        form.save()
        messages.success(request, "Saved.")
        return redirect("settings")
    guarded = [access for service in SERVICES.values() if (access := service.stored()).guarded]
    return render(request, "streams/settings.html", {"form": form, "guarded": guarded})
