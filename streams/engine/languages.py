"""Language codes, as people and locales spell them."""

import locale
import os

AUTO = "auto"
TRADITIONAL_CHINESE = "zh-hant"

PARAKEET = (
    "bg", "cs", "da", "de", "el", "en", "es", "et", "fi", "fr", "hr", "hu", "it", "lt", "lv", "mt",
    "nl", "pl", "pt", "ro", "ru", "sk", "sl", "sv", "uk",
)  # fmt: skip

WHISPER = tuple(sorted((
    *PARAKEET, "af", "am", "ar", "as", "az", "ba", "be", "bn", "bo", "br", "bs", "ca", "cy", "eu",
    "fa", "fo", "gl", "gu", "ha", "haw", "he", "hi", "ht", "hy", "id", "is", "ja", "jw", "ka", "kk",
    "km", "kn", "ko", "la", "lb", "ln", "lo", "mg", "mi", "mk", "ml", "mn", "mr", "ms", "my", "ne",
    "nn", "no", "oc", "pa", "ps", "sa", "sd", "si", "sn", "so", "sq", "sr", "su", "sw", "ta", "te",
    "tg", "th", "tk", "tl", "tr", "tt", "ur", "uz", "vi", "yi", "yo", "zh",
)))  # fmt: skip

# Locales whose code differs from Whisper's.
ALIASES = {"nb": "no", "jv": "jw", "fil": "tl"}


def normalize(name: str) -> str:
    """`EN`, `en-US` and `en_GB.UTF-8` are all `en`. Only Chinese keeps its script."""
    language, *variants = name.strip().lower().split(".")[0].replace("_", "-").split("-")
    if language == "zh" and "hans" not in variants and {"hant", "tw", "hk", "mo"} & {*variants}:
        return TRADITIONAL_CHINESE
    return ALIASES.get(language, language) or AUTO


def spoken(language: str) -> str:
    """The code without its script."""
    return language.split("-")[0]


def of_user() -> str:
    """The language of the user's desktop, or English where it names none that a model knows."""
    variables = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    # Windows names its locales in words, such as "German_Germany", which `normalize` looks up.
    name = next(filter(None, variables), None) or (locale.getlocale()[0] or "en").split("_")[0]
    language = normalize(name if "_" in name else locale.normalize(name))
    return language if spoken(language) in WHISPER else "en"
