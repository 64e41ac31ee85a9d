"""Whether the held model works, as every page and command says it."""

from dataclasses import dataclass

from streams.api.choices import upload_target
from streams.engine.engine import Engine
from streams.engine.models.catalog import LOCKED
from streams.engine.remote.recognizer import Remote
from streams.engine.slot import State

WAIT = "Wait for the model, or choose one on the Models page."
TRY_AGAIN = "Press Try again on the Models page, or choose another model there."
UNLOCK = "Turn the lock off in Settings, or choose an installed model on the Models page."
CHECK_REMOTE = "Check the remote engine in Settings, or choose a model on this computer."


@dataclass(frozen=True)
class Health:
    state: State
    label: str
    problem: str = ""
    remedy: str = ""
    """What the owner can do, where no text comes."""


def health(engine: Engine) -> Health:
    held = engine.held
    if held.state is State.FAILED:
        remedy = UNLOCK if held.problem == LOCKED else TRY_AGAIN
        return Health(State.FAILED, "Failed", held.problem, remedy)
    if held.state is not State.READY:
        return Health(held.state, held.state.capitalize(), remedy=WAIT)
    if not (isinstance(held.recognizer, Remote) and (access := upload_target(engine))):
        return Health(State.READY, "Ready")
    if refusal := access.refusal():
        return Health(State.FAILED, "Blocked", str(refusal), CHECK_REMOTE)
    tried, problem = held.recognizer.last_upload
    if tried != access:
        return Health(State.READY, "Not tried yet", remedy=CHECK_REMOTE)
    if problem:
        return Health(State.FAILED, "Failing", f"The last upload failed: {problem}", CHECK_REMOTE)
    return Health(State.READY, "Ready", remedy=CHECK_REMOTE)
