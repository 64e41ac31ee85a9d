"""The setting that lists the owner's languages. It stores codes, and shows names."""

import re
from typing import Any

from common.settings_registry import Parsed
from streams.engine import languages

SEPARATOR = re.compile(r"[,;/+&，、；\n]|\band\b", re.IGNORECASE)


class LanguagesField(Parsed):
    def __init__(self, **options: Any) -> None:
        super().__init__(_parse, **options)

    def prepare_value(self, value: Any) -> str:
        return ", ".join(languages.name_of(code.strip()) for code in (value or "").split(","))


def _parse(typed: str) -> str:
    named = (piece.strip() for piece in SEPARATOR.split(typed))
    # Some names have a space in them, but spaces may also part names.
    names = [n for piece in named for n in ([piece] if _is_known(piece) else piece.split())]
    if unknown := [name for name in names if not _is_known(name)] or [typed] * (not names):
        raise ValueError(
            f"{unknown[0]!r} is not a language that a model knows. Give names such as "
            "Chinese, English, or codes such as zh, en."
        )
    return ",".join(dict.fromkeys(map(languages.normalize, names)))


def _is_known(name: str) -> bool:
    return languages.normalize(name) in languages.NAMES.keys() - {languages.AUTO}
