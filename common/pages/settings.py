import copy
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.functional import cached_property

from common.outbound.services import SERVICES
from common.pages.secret_input import SecretInput
from common.pages.stale_fields import conflict, is_stale, version_of
from common.settings_registry import Secret, Setting, all_settings

SERVICE_CHANGED = "This service was changed somewhere else. Check its settings, and save again."


class SettingsForm(forms.Form):
    def __init__(self, settings: list[Setting[Any]], data: Any = None) -> None:
        data = None if data is None else data.copy()
        super().__init__(data, initial={setting.key: setting.get() for setting in settings})
        self.settings = settings
        self.secrets: dict[str, SecretInput] = {}
        for setting in settings:
            field = self.fields[setting.key] = copy.deepcopy(setting.field)
            if isinstance(field, Secret):
                saved, version = bool(self.initial.pop(setting.key)), version_of(setting)
                secret = SecretInput(setting.key, data, saved=saved, version=version)
                self.secrets[setting.key] = secret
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
        self._refuse_conflicts()

    def _refuse_conflicts(self) -> None:
        """Once. The form comes back with the twins of today, so that a second Save goes through."""
        stale = {s.key: s for s in self.settings if is_stale(self.data, s.key, self._twin(s))}
        for setting in self.changed:
            key = setting.key
            if key in self.errors:
                stale.pop(key, None)
            elif self.cleaned_data[key] == setting.get():
                continue
            elif key in self.secrets:
                # A key was typed for the address that the page showed.
                if any(each.section == setting.section for each in stale.values()):
                    self.add_error(key, SERVICE_CHANGED)
            elif key in stale:
                self.add_error(key, conflict("This", setting.display()))
        for key, setting in stale.items():
            cast(dict[str, Any], self.data)[f"initial-{key}"] = self._twin(setting)

    def _twin(self, setting: Setting[Any]) -> object:
        secret = self.secrets.get(setting.key)
        return secret.version if secret else setting.field.prepare_value(self.initial[setting.key])

    def shown(self, setting: Setting[Any]) -> forms.BoundField:
        """A field that was left alone shows what is stored now."""
        return (self if setting in self.changed or not self.is_bound else self._fresh)[setting.key]

    @cached_property
    def _fresh(self) -> "SettingsForm":
        return SettingsForm(self.settings)

    def sections(self) -> dict[str | None, list[tuple[forms.BoundField, SecretInput | None]]]:
        """The first field that needs a look gets the focus, which scrolls it into view."""
        if first := next((key for key in self.fields if key in (self.errors or self.losses)), None):
            self.fields[first].widget.attrs["autofocus"] = True
        grouped: dict[str | None, list[tuple[forms.BoundField, SecretInput | None]]] = {}
        for setting in self.settings:
            shown = self.shown(setting)
            if secret := self.secrets.get(setting.key):
                shown.field.widget.attrs["placeholder"] = secret.placeholder
            grouped.setdefault(setting.section, []).append((shown, secret))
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
