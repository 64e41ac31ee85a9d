"""Services that the owner has Hexsite send to, and what must hold before it does."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urlsplit

from asgiref.sync import async_to_sync, sync_to_async
from django import forms
from django.core.exceptions import ValidationError

from common.errors import OwnerError
from common.fingerprints import clean_fingerprint
from common.models import StoredSetting
from common.outbound import ollama
from common.outbound.endpoint import CONSENT_REQUIRED, LOCAL_ONLY, Endpoint, ServiceError
from common.settings_registry import Secret, Setting, Switch, section

NEVER_ONLINE: Setting[bool] = Setting(
    "privacy.never_online",
    False,
    Switch(
        label="Never go online",
        help_text="No model is downloaded, and nothing goes to a remote engine or chat service.",
    ),
    section=section("Privacy", 80),
)
SERVICES: dict[str, "Service"] = {}
# How long a request, and a page, wait for a service to say where it runs a model.
LOCATE_SECONDS, PAGE_SECONDS = 10, 1
# Between the hosts of one consent.
AND = " and "


class Address(forms.CharField):
    def clean(self, value: Any) -> str:
        url: str = super().clean(value).rstrip("/")
        try:
            parts = urlsplit(url)
            sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            sound = False
        if url and (not sound or not url.isprintable() or set(url) & set(" @?#\\")):
            raise ValidationError(
                "Enter an address such as https://host/v1, with no password in it."
            )
        return url


class Fingerprint(forms.CharField):
    def clean(self, value: Any) -> str:
        typed = super().clean(value)
        try:
            return clean_fingerprint(typed) if typed else ""
        except OwnerError as error:
            raise ValidationError(str(error)) from None


@dataclass(frozen=True)
class Access(Endpoint):
    """A service's settings at one moment."""

    service: "Service"
    url: str
    model: str
    key: str = field(repr=False)
    consent: str
    never_online: bool
    fingerprint: str = ""
    forwarded_to: str = ""
    """The host that the service passes this model's requests on to."""

    unused: str = ""
    """Why the use that asks may not send, if its switch is off."""

    @property
    def recipient(self) -> str:
        if self.forwarded_to and not self.on_this_computer:
            return f"{self.host}{AND}{self.forwarded_to}"
        return self.forwarded_to or self.host

    @property
    def guarded(self) -> bool:
        leaves = self.service.always_guarded or self.forwarded_to or not self.on_this_computer
        return bool(self.url and leaves)

    @property
    def consented(self) -> bool:
        """Consent is to each host by name, so it lapses when another would get something."""
        return set(self.recipient.split(AND)) <= set(self.consent.lower().split(AND))

    def refusal(self) -> ServiceError | None:
        name = self.service.name
        if not self.url:
            return ServiceError(
                f"No service is set up. Give its address in Settings, or with "
                f"`hex settings set {name}.url URL`.",
                "unavailable",
            )
        if self.unused:
            return ServiceError(self.unused)
        why = f"Ollama passes {self.model} on to {self.forwarded_to}. " if self.forwarded_to else ""
        if self.guarded and self.never_online:
            return ServiceError(f"{why}The “never go online” lock is on.", LOCAL_ONLY)
        if self.guarded and not self.consented:
            reason = f"Sending to {self.recipient} needs your consent."
            advice = "Give it in the dashboard's Settings."
            return ServiceError(f"{why}{reason} {advice}", CONSENT_REQUIRED)
        if self.fingerprint and not self.url.lower().startswith("https"):
            reason = f"{name}.fingerprint is set, so {name}.url must begin with https://."
            return ServiceError(reason, "unavailable")
        return None

    async def located(self, seconds: float) -> "Access":
        """Asks a service on this computer whether it forwards the model. Raises ServiceError."""
        if self.guarded or self.unused or not self.url:
            return self
        hosts = await ollama.forwarded(self, seconds)
        return replace(self, forwarded_to=hosts.get(ollama.short_name(self.model), ""))

    def for_page(self) -> "Access":
        """Located, if the service says so at once."""
        with suppress(ServiceError):
            return async_to_sync(self.located)(PAGE_SECONDS)
        return self

    async def post(self, route: str, seconds: float, **content: Any) -> Any:
        """One try. Returns the reply's JSON, or raises ServiceError."""
        # Not at the top, since httpx would slow every command down.
        from common.outbound.client import request

        if refusal := self.refusal() or await self._refusal_of_a_copy():
            raise refusal
        return await request(self, "POST", f"{self.url}/{route}", seconds, **content)

    async def _refusal_of_a_copy(self) -> ServiceError | None:
        if (located := await self.located(LOCATE_SECONDS)) == self:
            return None
        # Whoever watches the settings takes this model for a local one, and would not stop a retry.
        now = await sync_to_async(self.service.stored)()
        return replace(located, consent=now.consent, never_online=now.never_online).refusal()


class Service:
    """Declares the settings `NAME.url`, `NAME.model`, `NAME.key` and `NAME.consent`."""

    def __init__(
        self, name: str, *, title: str, sends: str, about: str, always_guarded: bool = False
    ) -> None:
        self.name, self.title, self.always_guarded = name, title, always_guarded
        self.uses: list[Use] = []
        self._sends_when_asked = sends

        def declare(part: str, kind: type[forms.CharField], label: str, text: str) -> Setting[str]:
            typed = kind(required=False, max_length=1000, label=label, help_text=text)
            return Setting(f"{name}.{part}", "", typed, None if part == "consent" else title)

        self.url = declare("url", Address, "Address", about)
        self.model = declare("model", forms.CharField, "Model", "Its name at that service.")
        self.key = declare("key", Secret, "API key", "If it needs one. It is never shown again.")
        self.consent = declare(
            "consent", forms.CharField, "Consent", "The host that may be sent to."
        )
        self._tie_to_host(
            self.key, "The API key for {} was deleted, so that no other host gets it."
        )
        self.key.before_change.append(self._note_removal)
        SERVICES[name] = self

    @property
    def sent(self) -> list[str]:
        """What it gets with the switches as they are."""
        return [*(use.sends for use in self.uses if use.switch.get()), self._sends_when_asked]

    @property
    def sends(self) -> str:
        return "; ".join(self.sent)

    def stored(self) -> Access:
        return self._access(Setting.get)

    def live(self) -> Access:
        return self._access(lambda setting: setting.live)

    def _tie_to_host(self, setting: Setting[str], notice: str) -> None:
        def forget(url: str) -> str | None:
            old_host = self.stored().host
            if not setting.get() or old_host in ("", urlsplit(url).hostname):
                return None
            setting.set("")
            return notice.format(old_host)

        self.url.before_change.append(forget)

    def _note_removal(self, key: str) -> str | None:
        return f"{self.title}: the API key is removed." if self.key.get() and not key else None

    def _access(self, value: Callable[[Setting[Any]], Any]) -> Access:
        parts = self.url, self.model, self.key, self.consent
        url, model, key, consent = map(value, parts)
        access = Access(self, url, model, key, consent, value(NEVER_ONLINE))
        if self.always_guarded or not url or access.host == ollama.CLOUD_HOST:
            return access
        return replace(access, forwarded_to=ollama.host_by_name(model))


class PinnableService(Service):
    """Also declares `NAME.fingerprint`, for a host whose certificate no authority has signed."""

    def __init__(self, name: str, **described: Any) -> None:
        super().__init__(name, **described)
        typed = Fingerprint(
            required=False,
            label="Certificate's fingerprint",
            help_text="For a paired Hexsite. If it is set, no other certificate is trusted.",
        )
        self.fingerprint: Setting[str] = Setting(f"{name}.fingerprint", "", typed, self.title)
        self._tie_to_host(self.fingerprint, "The fingerprint of {} was deleted.")

    def _access(self, value: Callable[[Setting[Any]], Any]) -> Access:
        return replace(super()._access(value), fingerprint=value(self.fingerprint))


class Use:
    """Something that a service is sent without the owner asking each time. It starts off."""

    def __init__(self, service: Service, key: str, *, label: str, sends: str) -> None:
        self.service, self.sends = service, sends
        field = Switch(label=label, help_text=f"The service gets {sends}.")
        self.switch: Setting[bool] = Setting(key, False, field, service.title)
        self._how = f"Turn on “{label}” in Settings, or with `hex settings set {key} on`."
        service.uses.append(self)

    def begin(self) -> str | None:
        """Turns it on and says so, unless the owner has set its switch."""
        _, new = StoredSetting.objects.get_or_create(key=self.switch.key, defaults={"value": True})
        return (
            f"From now on, {self.sends} goes to the {self.service.title.lower()}." if new else None
        )

    def stored(self) -> Access:
        return replace(self.service.stored(), unused="" if self.switch.get() else self._how)

    def live(self) -> Access:
        return replace(self.service.live(), unused="" if self.switch.live else self._how)
