import threading
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from devices import outcomes, resending
from devices.models import PAIRING_PERMISSIONS, PERMISSIONS, Activity, Device, digest

RESEND_SECONDS = 120


class OwnerSite(admin.AdminSite):
    """There is one user, who signs in and sets a password elsewhere."""

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("sign-in")

    def index(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return redirect("developer")

    app_index = password_change = index


site = OwnerSite()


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


def _submission(request: HttpRequest) -> str:
    """The same only for the same form: the CSRF field differs each time that one is shown."""
    return digest(f"{request.session.session_key} {request.POST.urlencode()}")


def _token_page(request: HttpRequest, device: Device, token: str) -> HttpResponse:
    return TemplateResponse(request, "devices/token.html", {"device": device, "token": token})


def _already_revoked(request: HttpRequest) -> HttpResponse:
    messages.warning(request, "That device has been revoked, so nothing was done.")
    return redirect("developer")


@admin.register(Device, site=site)
class DeviceAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    form = DeviceForm
    _adding = threading.Lock()

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        permissions = PAIRING_PERMISSIONS if obj and obj.paired else PERMISSIONS
        return (None, {"fields": ["name"]}), ("Permissions", {"fields": permissions})

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """The Developer page has the list."""
        return redirect("developer")

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        return redirect("admin:devices_activity_changelist")

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> Any:
        """A browser shows only its last answer, so a form sent twice gets the same token twice."""
        with self._adding:
            token = cache.get(_submission(request), "")
            if device := Device.objects.filter(token_hash=digest(token)).first():
                return _token_page(request, device, token)
            if name := resending.earlier_result(request, _submission(request)):
                said = f"That form has added {name} before, so nothing was done."
                messages.warning(request, f"{said} A token can't be shown again.")
                return redirect("developer")
            return super().add_view(request, form_url, {"title": "Add a device"})

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if not self.get_object(request, object_id):
            return _already_revoked(request)
        if request.method == "POST" and "initial-name" not in request.POST:
            # Without what the page showed, the owner's changes can't be told from old values.
            messages.warning(request, "The page was out of date, so nothing was saved.")
            return redirect(request.path)
        return super().change_view(request, object_id, form_url, {"title": "Edit a device"})

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if not change:
            obj.new_token = obj.issue_token()
        obj.save()
        if form.kept_other_changes:
            messages.warning(request, f"{obj} was also changed elsewhere. Those changes are kept.")

    def response_add(self, request: HttpRequest, obj: Any, *args: Any) -> HttpResponse:
        """Not the usual redirect, which would need the token stored in the session."""
        cache.set(_submission(request), obj.new_token, RESEND_SECONDS)
        resending.remember(request, _submission(request), obj.name)
        return _token_page(request, obj, obj.new_token)

    def response_change(self, request: HttpRequest, obj: Any) -> HttpResponse:
        messages.success(request, f"{obj} is saved.")
        return redirect("developer")

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        if not self.get_object(request, object_id):
            return _already_revoked(request)
        return super().delete_view(request, object_id, {"title": "Revoke this device?"})

    def response_delete(self, request: HttpRequest, obj_display: str, obj_id: Any) -> HttpResponse:
        messages.success(request, f"{obj_display} is revoked. Its token no longer works.")
        return redirect("developer")


@admin.register(Activity, site=site)
class ActivityAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    search_fields = ("who", "route", "outcome")

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        """Also finds the words that the page shows for an outcome."""
        found, _ = super().get_search_results(request, queryset, search_term)
        wanted = search_term.strip().casefold()
        for code, refused in queryset.order_by().values_list("outcome", "refused").distinct():
            if wanted and wanted in outcomes.in_words(code, refused).casefold():
                found |= queryset.filter(outcome=code, refused=refused)
        return found, False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Activity"})

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission
