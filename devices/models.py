import secrets

from django.db import models


def new_owner_token() -> str:
    return f"hex_{secrets.token_hex(32)}"


class OwnerToken(models.Model):
    """The one row. It is kept readable, because the discovery file must show it anyway."""

    token = models.CharField(max_length=68, default=new_owner_token)

    def __str__(self) -> str:
        return "The owner token"

    @classmethod
    def current(cls) -> str:
        return cls.objects.get_or_create(pk=1)[0].token
