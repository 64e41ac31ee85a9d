import copy
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.functional import cached_property

from common.outbound.services import SERVICES
from common.pages.secret_input import SecretInput
from common.settings_registry import Secret, Setting, all_settings


class SettingsForm(forms.Form):
    def __init__(self, settings: list[Setting[Any]], data: Any = None) -> None:
        super().__init__(data, initial={setting.key: setting.get() for setting in settings})
        self.settings = settings
        self.secrets: dict[str, SecretInput] = {}
        for setting in settings:
            field = self.fields[setting.key] = copy.deepcopy(setting.field)
            if isinstance(field, Secret):
                saved = bool(self.initial.pop(setting.key))
                self.secrets[setting.key] = SecretInput(setting.key, data, saved=saved)
            else:
                # So that saving a page that was open for long doesn't undo changes made elsewhere.
                field.show_hidden_initial = True

    @cached_property
    def changed(self) -> list[Setting[Any]]:
        keys = {*self.changed_data, *(key for key, each in self.secrets.items() if each.changed)}
        return [setting for setting in self.settings if self.is_bound and setting.key in keys]

    @cached_property
    def losses(self) -> dict[str, str]:
        """For each setting whose new value deletes something, the sentences that say so."""
        values = [(s, self.cleaned_data[s.key]) for s in self.changed] if self.is_valid() else []
        return {
            setting.key: f"{setting.meaning(value)} This deletes {loss}."
            for setting, value in values
            if (loss := setting.deletes(value))
        }

    def clean(self) -> None:
        # A value that was left alone is not saved, so it can't stand in the way of the others.
        for key in self.errors.keys() - {setting.key for setting in self.changed}:
            del self.errors[key]
        for key, secret in self.secrets.items():
            self.errors.pop(key, None)
            try:
                self.cleaned_data[key] = secret.clean(self.fields[key])
            except ValidationError as error:
                self.add_error(key, error)

    def sections(self) -> dict[str | None, list[tuple[forms.BoundField, SecretInput | None]]]:
        """The first field that needs a look gets the focus, which scrolls it into view."""
        if first := next((key for key in self.fields if key in (self.errors or self.losses)), None):
            self.fields[first].widget.attrs["autofocus"] = True
        grouped: dict[str | None, list[tuple[forms.BoundField, SecretInput | None]]] = {}
        for setting in self.settings:
            if secret := self.secrets.get(setting.key):
                self.fields[setting.key].widget.attrs["placeholder"] = secret.placeholder
            grouped.setdefault(setting.section, []).append((self[setting.key], secret))
        return grouped

    @transaction.atomic
    def save(self) -> list[str]:
        """Returns sentences about what else was changed."""
        # A key that is being replaced goes first, or a new host would report it as deleted.
        for setting in self.changed:
            if setting.key in self.secrets and self.cleaned_data[setting.key]:
                setting.set("")
        return [said for each in self.changed for said in each.set(self.cleaned_data[each.key])]


def page(request: HttpRequest) -> HttpResponse:
    shown = [setting for setting in all_settings() if setting.section]
    form = SettingsForm(shown, request.POST if request.method == "POST" else None)
    # An answer counts only for the very question that was asked.
    question = " ".join(form.losses.values())
    if form.is_valid() and question in ("", request.POST.get("agreed")):
        side_effects = form.save()
        warnings = _warnings(form.changed).values()
        level = messages.WARNING if side_effects or warnings else messages.SUCCESS
        said = " ".join(filter(None, ["Saved.", question, *side_effects, *warnings]))
        messages.add_message(request, level, said)
        return redirect("settings")
    context = {
        "form": form,
        "question": question,
        "warnings": _warnings(shown),
        "guarded": [a for each in SERVICES.values() if (a := each.stored().for_page()).guarded],
    }
    return render(request, "common/settings.html", context)


def _warnings(settings: list[Setting[Any]]) -> dict[str | None, str]:
    """By section. Settings that share a check have it run once."""
    checks = {setting.warning: setting.section for setting in settings}
    return {section: warning for check, section in checks.items() if (warning := check())}
