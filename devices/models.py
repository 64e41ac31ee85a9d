import hashlib
import secrets
import unicodedata
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models, transaction
from django.db.models.functions import Lower
from django.utils import timezone

from devices import outcomes
from streams.tokens import new_token

MAX_DEVICES = 16
PERMISSIONS = ("audio", "mic", "insert", "meetings")
# The network listener serves neither the microphone nor meetings.
PAIRING_PERMISSIONS = ("audio", "insert")
NOT_OVER_THE_NETWORK = "A paired device can't use the microphone or read meetings."
OWNER_NAME = "Owner token"
# Who else appears in the activity log and among the connected programs.
RESERVED_NAMES = (
    OWNER_NAME,
    "The dashboard's microphone",
    "(a device that is pairing)",
    "(network)",
    "(no valid token)",
)


def digest(token: str) -> str:
    """Tokens are random, so a fast hash is enough."""
    return hashlib.sha256(token.encode()).hexdigest()


def name_key(name: str) -> str:
    """The same for names that differ only in case, spacing, encoding or invisible characters."""
    visible = "".join(letter for letter in name if unicodedata.category(letter) != "Cf")
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", visible).casefold())
    return " ".join(folded.split())


class OwnerToken(models.Model):
    """The one row. It is kept readable, because the discovery file must show it anyway."""

    token = models.CharField(max_length=68, default=new_token)

    def __str__(self) -> str:
        return "The owner token"

    @classmethod
    def current(cls) -> str:
        return cls.objects.get_or_create(pk=1)[0].token

    @classmethod
    @transaction.atomic
    def regenerate(cls) -> None:
        cls(pk=1).save()
        Activity.record(OWNER_NAME, "token_replaced")


class Device(models.Model):
    """Revoking a device is deleting it."""

    name = models.CharField(
        max_length=60,
        validators=[
            RegexValidator(r"\A[^\x00-\x1f\x7f-\x9f]+\Z", "Use printable characters only.")
        ],
        help_text="What you call it, such as “Desk button”.",
    )
    token_hash = models.CharField(max_length=64, unique=True, editable=False)
    audio = models.BooleanField(
        "send audio", default=True, help_text="It may send its own audio and get the text."
    )
    mic = models.BooleanField(
        "use the microphone",
        default=False,
        help_text="It may record with this computer's microphone and get the text.",
    )
    insert = models.BooleanField(
        "type",
        default=False,
        help_text="It may type its text into the front app, while the typing switch is on.",
    )
    meetings = models.BooleanField(
        "read meetings",
        default=False,
        db_default=False,
        help_text="It may read every meeting's transcript and summary, and hear of new ones.",
    )
    paired = models.BooleanField("over the network", default=False, editable=False)
    created_at = models.DateTimeField("added", auto_now_add=True)

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.UniqueConstraint(
                Lower("name"),
                name="device_name_is_unique",
                violation_error_message="A device with this name already exists.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        # Transactions are IMMEDIATE, so no other writer can come between the count and the insert.
        with transaction.atomic():
            self.clean()
            super().save(*args, **kwargs)

    @transaction.atomic
    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        Activity.record(self.name, "revoked")
        return super().delete(*args, **kwargs)

    def clean(self) -> None:
        if self._state.adding and Device.objects.count() >= MAX_DEVICES:
            raise ValidationError(f"There are already {MAX_DEVICES} devices. Revoke one first.")
        if self.paired and not {*self.permissions} <= {*PAIRING_PERMISSIONS}:
            raise ValidationError(NOT_OVER_THE_NETWORK)
        names = dict(Device.objects.values_list("pk", "name"))
        # Names that were stored before they counted as alike may stay.
        if names.pop(self.pk, None) != self.name:
            if name_key(self.name) in map(name_key, RESERVED_NAMES):
                raise ValidationError({"name": "Hexsite uses this name itself. Pick another."})
            if name_key(self.name) in map(name_key, names.values()):
                raise ValidationError({"name": "A device with this name already exists."})

    @classmethod
    def named(cls, name: str) -> "Device":
        """Raises ValidationError, unless the name means one device."""
        alike = [device for device in cls.objects.all() if name_key(device.name) == name_key(name)]
        match [device for device in alike if device.name == name.strip()] or alike:
            case [device]:
                return device
            case []:
                raise ValidationError(f"There is no device named {name!r}.")
        raise ValidationError(f"Give the exact name: {' or '.join(repr(d.name) for d in alike)}.")

    @classmethod
    def draft(cls, name: str, permissions: list[str]) -> "Device":
        """Raises ValidationError if it could not be added now."""
        device = cls(name=name.strip(), **{each: each in permissions for each in PERMISSIONS})
        device.full_clean(exclude=["token_hash"])
        return device

    @classmethod
    @transaction.atomic
    def add(cls, name: str, permissions: list[str], *, paired: bool = False) -> str:
        """Returns the token, which can't be had again."""
        device = cls.draft(name, permissions)
        device.paired = paired
        token = device.issue_token()
        device.save()
        if paired:
            Activity.record(device.name, "paired", "/v1/pair")
        return token

    def issue_token(self) -> str:
        token = f"cdz_{secrets.token_urlsafe(32)}"
        self.token_hash = digest(token)
        return token

    @property
    def permissions(self) -> list[str]:
        return [permission for permission in PERMISSIONS if getattr(self, permission)]

    @property
    def permission_labels(self) -> list[str]:
        """As the device's form names them."""
        fields = self._meta.concrete_fields
        return [str(f.verbose_name).capitalize() for f in fields if f.name in self.permissions]


class Activity(models.Model):
    """A start, an end, a refusal or a change of who has a token.

    It holds no text, audio, token or path as it was sent.
    """

    at = models.DateTimeField()
    who = models.CharField(max_length=100)
    route = models.CharField(max_length=60)
    outcome = models.CharField(max_length=40)
    refused = models.BooleanField(default=False)
    duration_ms = models.PositiveBigIntegerField(null=True)
    count = models.PositiveBigIntegerField(default=1)

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "activity"

    def __str__(self) -> str:
        return f"{self.who} {self.route} {self.outcome}"

    @classmethod
    def record(cls, who: str, outcome: str, route: str = "") -> None:
        cls.objects.create(at=timezone.now(), who=who, route=route, outcome=outcome)

    @property
    def in_words(self) -> str:
        return outcomes.in_words(self.outcome, self.refused)

    @property
    def duration(self) -> str:
        return "" if self.duration_ms is None else f"{self.duration_ms / 1000:.1f} s"
