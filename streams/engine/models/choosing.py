"""Which model reads which language."""

from collections.abc import Sequence

from streams.engine import languages
from streams.engine.models import catalog
from streams.engine.models.catalog import MULTILINGUAL, Model, UnsupportedLanguage
from streams.engine.models.store import ModelStore

# Whoever installs SenseVoice wants it used. Turbo is too slow on most computers to go first.
PREFERRED = tuple(
    map(
        catalog.find,
        (
            "parakeet_v3",
            "sensevoice_small",
            "whisper_small",
            "whisper_large_v3_turbo",
            "whisper_base",
            "whisper_tiny",
        ),
    )
)


def default(language: str) -> Model:
    """For someone who speaks this language and has chosen no model."""
    return PREFERRED[0] if PREFERRED[0].speaks(language) else MULTILINGUAL


def best(wanted: Sequence[str], store: ModelStore) -> Model | None:
    """The installed model that has most of these languages."""
    able = (m for m in PREFERRED if any(map(m.speaks, wanted)) and _can_run(m, store))
    return max(able, key=lambda model: sum(map(model.speaks, wanted)), default=None)


def second(held: Model, spoken: Sequence[str], store: ModelStore) -> Model | None:
    """For what the held model lacks: the owner's own languages first, or else any."""
    return best(held.lacks(spoken), store) or best(held.lacks(languages.WHISPER), store)


def for_language(held: Model, name: str, store: ModelStore) -> tuple[Model, str]:
    """The held model if it has the language, or an installed one. Raises UnsupportedLanguage."""
    language = languages.normalize(name)
    if held.speaks(language) or language not in languages.NAMES:
        return held, held.checked_language(name)
    if model := best([language], store):
        return model, language
    raise UnsupportedLanguage(lack(held, language))


def readable(held: Model, store: ModelStore) -> dict[str, str]:
    """The codes and names of the languages that can be asked for."""
    models = [held, *(model for model in PREFERRED if _can_run(model, store))]
    known = (code for code in languages.BY_NAME if any(model.speaks(code) for model in models))
    return {code: languages.NAMES[code] for code in known}


def unread(held: Model, spoken: Sequence[str], store: ModelStore) -> list[str]:
    """Those of the owner's languages that no model would read unless they are named."""
    helper = second(held, spoken, store) if held.hands_over and held.lacks(spoken) else None
    return (helper or held).lacks(held.lacks(spoken))


def to_get(language: str) -> Model:
    """The download for a language that Parakeet lacks, or for whatever may be heard."""
    return next(model for model in (MULTILINGUAL, *catalog.CATALOG) if model.speaks(language))


def lack(held: Model, language: str) -> str:
    """What to say where no installed model has the language."""
    model = to_get(language)
    return (
        f"{held.title} has no language {languages.name_of(language)!r}. Download {model.title} on "
        f"the Models page, or with `hex models prepare {model.name}`."
    )


def _can_run(model: Model, store: ModelStore) -> bool:
    return not model.missing_extra and store.installed(model)
