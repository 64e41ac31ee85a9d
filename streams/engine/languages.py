"""Languages, as people and locales spell them."""

import ctypes
import locale
import os
import sys
from collections.abc import Iterable

AUTO = "auto"
TRADITIONAL_CHINESE = "zh-hant"

PARAKEET = (
    "bg", "cs", "da", "de", "el", "en", "es", "et", "fi", "fr", "hr", "hu", "it", "lt", "lv", "mt",
    "nl", "pl", "pt", "ro", "ru", "sk", "sl", "sv", "uk",
)  # fmt: skip
SENSEVOICE = ("en", "ja", "ko", "yue", "zh")

NAMES = {
    "af": "Afrikaans", "am": "Amharic", "ar": "Arabic", "as": "Assamese", "az": "Azerbaijani",
    "ba": "Bashkir", "be": "Belarusian", "bg": "Bulgarian", "bn": "Bengali", "bo": "Tibetan",
    "br": "Breton", "bs": "Bosnian", "ca": "Catalan", "cs": "Czech", "cy": "Welsh", "da": "Danish",
    "de": "German", "el": "Greek", "en": "English", "es": "Spanish", "et": "Estonian",
    "eu": "Basque", "fa": "Persian", "fi": "Finnish", "fo": "Faroese", "fr": "French",
    "gl": "Galician", "gu": "Gujarati", "ha": "Hausa", "haw": "Hawaiian", "he": "Hebrew",
    "hi": "Hindi", "hr": "Croatian", "ht": "Haitian Creole", "hu": "Hungarian", "hy": "Armenian",
    "id": "Indonesian", "is": "Icelandic", "it": "Italian", "ja": "Japanese", "jw": "Javanese",
    "ka": "Georgian", "kk": "Kazakh", "km": "Khmer", "kn": "Kannada", "ko": "Korean", "la": "Latin",
    "lb": "Luxembourgish", "ln": "Lingala", "lo": "Lao", "lt": "Lithuanian", "lv": "Latvian",
    "mg": "Malagasy", "mi": "Maori", "mk": "Macedonian", "ml": "Malayalam", "mn": "Mongolian",
    "mr": "Marathi", "ms": "Malay", "mt": "Maltese", "my": "Burmese", "ne": "Nepali", "nl": "Dutch",
    "nn": "Norwegian Nynorsk", "no": "Norwegian", "oc": "Occitan", "pa": "Punjabi", "pl": "Polish",
    "ps": "Pashto", "pt": "Portuguese", "ro": "Romanian", "ru": "Russian", "sa": "Sanskrit",
    "sd": "Sindhi", "si": "Sinhala", "sk": "Slovak", "sl": "Slovenian", "sn": "Shona",
    "so": "Somali", "sq": "Albanian", "sr": "Serbian", "su": "Sundanese", "sv": "Swedish",
    "sw": "Swahili", "ta": "Tamil", "te": "Telugu", "tg": "Tajik", "th": "Thai", "tk": "Turkmen",
    "tl": "Tagalog", "tr": "Turkish", "tt": "Tatar", "uk": "Ukrainian", "ur": "Urdu", "uz": "Uzbek",
    "vi": "Vietnamese", "yi": "Yiddish", "yo": "Yoruba", "yue": "Cantonese", "zh": "Chinese",
    TRADITIONAL_CHINESE: "Chinese (Traditional)", AUTO: "Automatic",
}  # fmt: skip

# As menus list them.
BY_NAME = tuple(sorted(NAMES, key=lambda code: (code != AUTO, NAMES[code])))

# Of the Whisper models, only the large one has Cantonese.
WHISPER = tuple(sorted(NAMES.keys() - {"yue", TRADITIONAL_CHINESE, AUTO}))

# Locales whose code differs from Whisper's.
ALIASES = {"nb": "no", "jv": "jw", "fil": "tl"}

CODES = {name.lower(): code for code, name in NAMES.items()} | {
    "farsi": "fa",
    "filipino": "tl",
    "mandarin": "zh",
    "simplified chinese": "zh",
    "traditional chinese": TRADITIONAL_CHINESE,
    "繁體中文": TRADITIONAL_CHINESE,
    **dict.fromkeys(["中文", "简体中文", "汉语", "普通话"], "zh"),
    **dict.fromkeys(["英文", "英语", "英語"], "en"),
}


def normalize(name: str) -> str:
    """`English`, `EN`, `en-US` and `en_GB.UTF-8` are all `en`. Only Chinese keeps its script."""
    if code := CODES.get(" ".join(name.lower().split())):
        return code
    language, *variants = name.strip().lower().split(".")[0].replace("_", "-").split("-")
    if language == "zh" and "hans" not in variants and {"hant", "tw", "hk", "mo"} & {*variants}:
        return TRADITIONAL_CHINESE
    return ALIASES.get(language, language) or AUTO


def name_of(language: str) -> str:
    return NAMES.get(language, language)


def spoken(language: str) -> str:
    """The code without its script."""
    return language.split("-")[0]


def as_expected(language: str, expected: Iterable[str]) -> str:
    """A language that was heard. Chinese is written in the first script that is expected."""
    return next((each for each in expected if spoken(each) == language), language)


def of_user() -> str:
    """The language of the user's desktop, or English where it names none that a model knows."""
    # "C" and "POSIX" name no language.
    if "_" not in _of_environment() and (name := _of_system()):
        return _known(name)
    return of_locale()


def of_locale() -> str:
    """The language of this process's locale, which on macOS and Windows may not be the user's."""
    # Windows names its locales in words, such as "German_Germany", which `normalize` looks up.
    name = _of_environment() or (locale.getlocale()[0] or "en").split("_")[0]
    return _known(name if "_" in name else locale.normalize(name))


def _of_environment() -> str:
    variables = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    return next(filter(None, variables), "")


def _of_system() -> str:
    """The language of the menus, as a tag such as `zh-Hans-CN`. Linux has only the locale."""
    if sys.platform == "win32":
        kernel32, tag = ctypes.windll.kernel32, ctypes.create_unicode_buffer(85)
        kernel32.LCIDToLocaleName(kernel32.GetUserDefaultUILanguage() & 0xFFFF, tag, len(tag), 0)
        return tag.value
    if sys.platform == "darwin":
        from Foundation import NSLocale

        return str(next(iter(NSLocale.preferredLanguages()), ""))
    return ""


def _known(name: str) -> str:
    language = normalize(name)
    return language if spoken(language) in WHISPER else "en"
