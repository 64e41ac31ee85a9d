"""The dashboard's one user, who is made when first needed."""

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import MinimumLengthValidator


def user() -> User:
    rights = {"is_staff": True, "is_superuser": True, "password": make_password(None)}
    return User.objects.get_or_create(username="owner", defaults=rights)[0]


def set_password(password: str | None) -> None:
    if password is not None:
        MinimumLengthValidator().validate(password)
    owner = user()
    owner.set_password(password)
    owner.save()
