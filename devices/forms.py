from typing import Any

from django import forms

from devices.models import Device


class DeviceForm(forms.ModelForm):  # type: ignore[type-arg]
    """Saves only what the owner changed on this page, so an old tab undoes nothing."""

    instance: Device

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.kept_other_changes = False
        for field in self.fields.values():
            field.show_hidden_initial = bool(self.instance.pk)

    def clean(self) -> None:
        super().clean()
        for name in self.fields.keys() - self.changed_data if self.instance.pk else ():
            current = getattr(self.instance, name)
            self.kept_other_changes |= self.cleaned_data.get(name) != current
            self.cleaned_data[name] = current
