"""The cast of fixtures that all tests share."""

import os
import shutil
import signal
import tempfile
from collections import Counter

import huggingface_hub
import pytest
from filelock import FileLock
from hypothesis import settings
from threadpoolctl import threadpool_limits

from streams.engine.models.catalog import SPEAKERS
from streams.engine.models.store import ModelStore
from tests.support import voice_model
from tests.support.desktop import Screen, Sound
from tests.support.hex import MODELS, ROOT, Hex, assert_clean_log
from tests.support.scripted import ScriptedHex
from tests.support.shortcuts import Shortcuts

pytest_plugins = ["tests.support.browser", "tests.support.sharing"]

# A background job ignores Ctrl-C, and one under nohup a hang-up. Children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
# As in the server. Idle BLAS threads spin, and would take the cores from the other workers.
threadpool_limits(1, user_api="blas")

# Each of these starts a whole desktop, or Wine.
DESKTOPS = ROOT / "tests/desktops"
# About how many seconds a fixture adds to a test that uses it.
COSTS = {
    "prepared": 4,
    "either_engine": 4,
    "sound": 3,
    "speaker_models": 2,
    "screen": 2,
    "chromium": 2,
    "scripted": 1,
    "hosts": 5,
}


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The slowest files go first, so that the workers end together."""
    seconds = Counter()
    for item in items:
        seconds[item.path] += sum(COSTS.get(name, 0) for name in item.fixturenames)
    items.sort(key=lambda item: (DESKTOPS not in item.path.parents, -seconds[item.path], item.path))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI skips nothing: {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def shortcuts(tmp_path_factory, django_db_blocker):
    Hex.shortcuts = Shortcuts(tmp_path_factory.mktemp("migrated"), django_db_blocker)
    return Hex.shortcuts


@pytest.fixture(scope="session")
def speaker_models(tmp_path_factory):
    """The folder of the real speaker models, which the real command has installed."""
    store = ModelStore(MODELS)
    MODELS.mkdir(parents=True, exist_ok=True)
    # `--from` would replace the files under a worker that has begun to use them.
    with FileLock(MODELS / ".tests.lock"):
        if not store.installed(SPEAKERS):
            hex = Hex(tmp_path_factory.mktemp("speakers"))
            if hex.run("models", "prepare", "speakers").returncode:
                hex("models", "prepare", "speakers", "--from", voice_model.folder())
    return store.folder(SPEAKERS)


@pytest.fixture(scope="session")
def prepared(tmp_path_factory, speaker_models):
    """Builds a model with the real command, unless an earlier run did, and returns its name.

    The speaker models come with it, or the first meeting would try to download them.
    """
    hex, done = Hex(tmp_path_factory.mktemp("builder")), set()

    def prepare(name):
        if name not in done:
            hex("models", "prepare", name)
            done.add(name)
        return name

    return prepare


@pytest.fixture
def hex(tmp_path):
    """The command, on an empty data folder."""
    with Hex(tmp_path) as hex:
        yield hex
    assert_clean_log(hex)


@pytest.fixture(params=["parakeet", "whisper"])
def either_engine(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def migrated(shortcuts):
    return shortcuts.migrated


@pytest.fixture
def scripted(tmp_path, migrated):
    """Makes a command whose recognizer follows a script, and whose limits can be shortened."""
    made = []

    def make(limits=None, **environment):
        made.append(ScriptedHex(tmp_path / f"scripted-{len(made)}", limits, **environment))
        shutil.copytree(migrated, made[-1].data)
        return made[-1]

    yield make
    for hex in made:
        hex.script()
        hex.stop()
        assert_clean_log(hex)


@pytest.fixture
def only_base(tmp_path, prepared):
    """A server with a models folder of its own."""
    (tmp_path / "models").mkdir()
    (tmp_path / "models/whisper_base").symlink_to(MODELS / prepared("whisper_base"))
    with Hex(tmp_path, HEX_MODELS_DIR=tmp_path / "models") as hex:
        yield hex.start("--model", "whisper_base")
    assert_clean_log(hex)


@pytest.fixture
def no_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    huggingface_hub.close_session()
    yield
    huggingface_hub.close_session()


@pytest.fixture(scope="module")
def sound():
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as folder, Sound(folder) as sound:
        yield sound.start()


@pytest.fixture(scope="module")
def screen():
    with tempfile.TemporaryDirectory() as folder, Screen(folder) as screen:
        yield screen.start()
