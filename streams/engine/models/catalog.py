"""The models that Hexsite can build, and folders that hold one already."""

import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from common.errors import OwnerError
from streams.engine import languages
from streams.engine.models import sources
from streams.engine.models.sources import Source

# The Hex app's own ids. Its client accepts no others but `custom-<16 hex digits>`.
HEX_IDS = {"parakeet_v3", "whisper_large_v3_turbo"}
WHISPER_FOLDER_FILES = ("model.bin", "tokenizer.json")
LOCKED = "No model is downloaded while the “never go online” lock (privacy.never_online) is on."


class ModelError(OwnerError):
    pass


class UnknownModel(ModelError):
    pass


class UnsupportedLanguage(ModelError):
    pass


@dataclass(frozen=True)
class Model:
    name: str
    """A catalog name, or the absolute path of the owner's own folder."""

    title: str
    family: Literal["parakeet", "whisper", "sensevoice", "remote", "speakers"]
    languages: tuple[str, ...]
    sources: tuple[Source, ...] = ()
    """Empty for the remote engine, or a folder of the owner's own."""

    disk_bytes: int = 0
    summary: str = ""
    credit: str = ""

    @property
    def id(self) -> str:
        if self.name in HEX_IDS or self.family == "speakers":
            return self.name
        return "custom-" + hashlib.sha256(self.name.encode()).hexdigest()[:16]

    @property
    def public_name(self) -> str:
        """For programs, which are not told where the owner's folders are."""
        return self.name if self in OFFERED else self.id

    @property
    def download_bytes(self) -> int:
        return sum(source.size for source in self.sources)

    @property
    def language_names(self) -> list[str]:
        return sorted(map(languages.name_of, self.languages))

    @property
    def missing_extra(self) -> str:
        """How to install the library that it needs, or nothing if it can run."""
        if self.family != "sensevoice" or find_spec("sherpa_onnx"):
            return ""
        pip = r".venv\Scripts\pip" if sys.platform == "win32" else ".venv/bin/pip"
        return (
            f"{self.title} needs the extra `sensevoice`. In Hexsite's clone, run "
            f'`{pip} install -c constraints.txt -e ".[sensevoice]"`. '
            'With pipx, run `pipx inject hexsite "sherpa-onnx<3"`.'
        )

    @property
    def hands_over(self) -> bool:
        """Whether it shows which speech it didn't understand, for another model to read."""
        return self.family == "parakeet"

    def require_extra(self) -> None:
        if problem := self.missing_extra:
            raise ModelError(problem)

    def speaks(self, language: str) -> bool:
        return language == languages.AUTO or languages.spoken(language) in self.languages

    def lacks(self, wanted: Iterable[str]) -> list[str]:
        return [language for language in wanted if not self.speaks(language)]

    def checked_language(self, name: str) -> str:
        language = languages.normalize(name)
        if not self.speaks(language):
            if language in languages.NAMES:
                advice = "Pick another language, or another model."
            else:
                advice = f"Use auto, a code such as en, or one of {', '.join(self.language_names)}."
            lacked = languages.NAMES.get(language, name)
            raise UnsupportedLanguage(f"{self.title} has no language {lacked!r}. {advice}")
        return language


CATALOG = (
    Model(
        "parakeet_v3",
        "Parakeet v3",
        "parakeet",
        languages.PARAKEET,
        (sources.pinned("parakeet_v3"),),
        670_000_000,
        "The fastest and most accurate choice for 25 European languages. Speech in another, such "
        "as Chinese, goes to an installed Whisper model.",
    ),
    Model(
        "whisper_tiny",
        "Whisper tiny",
        "whisper",
        languages.WHISPER,
        (sources.pinned("whisper_tiny"),),
        43_000_000,
        "For very small computers. It makes many mistakes.",
    ),
    Model(
        "whisper_base",
        "Whisper base",
        "whisper",
        languages.WHISPER,
        (sources.pinned("whisper_base"),),
        80_000_000,
        "A small download that runs on any computer.",
    ),
    Model(
        "whisper_small",
        "Whisper small",
        "whisper",
        languages.WHISPER,
        (sources.pinned("whisper_small"),),
        252_000_000,
        "The usual choice for languages that Parakeet lacks.",
    ),
    Model(
        "whisper_large_v3_turbo",
        "Whisper large v3 turbo",
        "whisper",
        (*languages.WHISPER, "yue"),
        (sources.pinned("whisper_large_v3_turbo"),),
        820_000_000,
        "The most accurate Whisper. It is slow without a graphics card.",
    ),
    Model(
        "sensevoice_small",
        "SenseVoice Small",
        "sensevoice",
        languages.SENSEVOICE,
        (sources.pinned("sensevoice_small"),),
        240_000_000,
        "For Chinese, Cantonese, Japanese, Korean and English. Hexsite has not been tried with "
        "its real weights.",
        credit="By FunAudioLLM at Alibaba (FunASR Model License), converted by sherpa-onnx.",
    ),
)
# What to get for a language that Parakeet lacks.
[MULTILINGUAL] = (model for model in CATALOG if model.name == "whisper_small")
REMOTE = Model(
    "remote",
    "A remote engine",
    "remote",
    (*languages.WHISPER, "yue"),
    summary="Sends your audio to an OpenAI-compatible service that you name.",
)
# How many windows the remote engine gets at once.
DEFAULT_UPLOADS, MAX_UPLOADS = 8, 32
OFFERED = (*CATALOG, REMOTE)
# It recognizes no speech, so it is prepared like the others but never offered as a choice.
SPEAKERS = Model(
    "speakers",
    "Speaker detection",
    "speakers",
    (),
    tuple(sources.SPEAKER_FILES.values()),
    34_300_000,
    "Two small models that tell speakers apart, beside any speech model.",
    credit="Segmentation 3.0 by pyannote (MIT), and CAM++ by 3D-Speaker (Apache 2.0).",
)


def lookup(name: str) -> Model | None:
    """A catalog model by name or id, in any letter case and with `-` or `_`."""
    wanted = re.sub(r"[- ]", "_", name.strip().lower())
    return next((m for m in OFFERED if wanted in (m.name, m.id.replace("-", "_"))), None)


def find(name: str) -> Model:
    """A catalog model, or a folder that holds a CTranslate2 Whisper model."""
    if model := lookup(name):
        return model
    folder = Path(name).expanduser()
    if _names_speakers(name) and not folder.is_dir():
        raise UnknownModel(
            f"{SPEAKERS.name!r} only tells speakers apart, and works beside any speech model. "
            f"`hex models prepare {SPEAKERS.name}` installs it."
        )
    if not name or not folder.is_dir():
        names = ", ".join(model.name for model in OFFERED)
        raise UnknownModel(f"There is no model {name!r}. Use {names} or a model's folder.")
    for file in WHISPER_FOLDER_FILES:
        if not (folder / file).is_file():
            raise UnknownModel(f"{folder} is not a CTranslate2 Whisper model: it has no {file}.")
    return from_stored(str(folder.resolve()))


def find_installable(name: str) -> Model:
    """What `find` finds, or the speaker models."""
    return SPEAKERS if _names_speakers(name) else find(name)


@contextmanager
def needing_speakers() -> Iterator[None]:
    """Around preparing the speaker models for a recording. A failure then says how to get them."""
    try:
        yield
    except ModelError as error:
        raise ModelError(
            f"Speakers can't be told apart without their models. {error} Run `hex models prepare "
            "speakers`, with `--from FOLDER` if you have the files."
        ) from error


def _names_speakers(name: str) -> bool:
    return name.strip().lower() == SPEAKERS.name


def from_stored(name: str) -> Model:
    """A model that was found before. Its folder may be gone now; loading will say so."""
    return lookup(name) or Model(name, Path(name).name, "whisper", languages.WHISPER)
