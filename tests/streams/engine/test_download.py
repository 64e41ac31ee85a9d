import asyncio
import hashlib
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pytest
from huggingface_hub import constants

from common.outbound.services import Access
from streams.engine.models import builder, catalog, loading, transfer
from streams.engine.models.catalog import ModelError
from streams.engine.models.preparation import Preparation
from streams.engine.models.sources import File, Source
from streams.engine.models.store import ModelStore
from streams.settings import REMOTE_SERVICE
from tests.support.hex import eventually
from tests.support.hub import FakeHub, use_hub_at
from tests.support.service import FakeService
from tests.support.socks import FakeSocks

pytestmark = pytest.mark.usefixtures("no_proxy")

WEIGHTS = random.Random(1).randbytes(50_000)
SOURCE = Source("a/b", "0", (File("weights", len(WEIGHTS), hashlib.sha256(WEIGHTS).hexdigest()),))
TINY = catalog.find("whisper_tiny")
MODEL = replace(TINY, sources=(SOURCE,))
OUTAGE = [("status", 503)] * len(transfer.PAUSES_SECONDS)


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(transfer, "sleep", taken.append)
    return taken


@pytest.fixture
def hub(monkeypatch, tmp_path, pauses):
    """The model that is built from its one file is a copy of that file."""
    with FakeHub({"weights": WEIGHTS}) as hub:
        use_hub_at(hub.url, monkeypatch)
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(builder, "_prove", lambda model, folder: None)
        monkeypatch.setattr(
            loading, "build", lambda _, files, folder: (folder / "w").hardlink_to(files["weights"])
        )
        yield hub


@pytest.fixture
def store(tmp_path):
    return ModelStore(tmp_path / "models")


def assert_it_installs(store, **options):
    builder.prepare(MODEL, store, **options)
    assert (store.folder(MODEL) / "w").read_bytes() == WEIGHTS
    assert not store.scratch(MODEL).exists()


def leave_a_part(hub, store):
    hub.faults = [("drop", 20_000), *OUTAGE]
    with pytest.raises(ModelError, match=r"answered 503\. The next try resumes"):
        builder.prepare(MODEL, store)
    store.sweep(MODEL)
    hub.starts.clear()


def test_it_outlasts_any_number_of_drops_while_bytes_arrive(hub, store):
    hub.faults = [("drop", 2000)] * 20
    assert_it_installs(store)
    assert hub.starts == list(range(0, 40_001, 2000))


@pytest.mark.parametrize("fault", [("status", 429), ("page", b"Sign in first"), ("whole", None)])
def test_an_odd_answer_costs_nothing_that_has_arrived(hub, store, fault):
    hub.faults = [("drop", 20_000), fault]
    assert_it_installs(store)
    assert set(hub.starts[1:]) == {20_000}


def test_a_silent_connection_is_given_up(hub, store, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 0.3)
    hub.faults = [("stall", 20_000)]
    assert_it_installs(store)


def test_a_long_outage_ends_the_run_and_the_next_resumes(hub, store, pauses):
    leave_a_part(hub, store)
    assert sum(pauses) == 120
    assert_it_installs(store)
    assert hub.starts == [20_000]


@pytest.mark.parametrize(("status", "tries"), [(503, 3), (404, 1)])
def test_a_hub_that_never_served_is_soon_given_up(hub, store, status, tries):
    hub.faults = [("status", status)] * 10
    with pytest.raises(ModelError, match=f"answered {status}.$"):
        builder.prepare(MODEL, store)
    store.sweep(MODEL)
    assert (len(hub.starts), store.scratch(MODEL).exists()) == (tries, False)


@pytest.mark.parametrize("damage", [bytes(20_000), WEIGHTS + b"more"], ids=["zeros", "too long"])
def test_a_damaged_part_is_fetched_again(hub, store, damage):
    leave_a_part(hub, store)
    (store.downloads(MODEL) / "weights").write_bytes(damage)
    assert_it_installs(store)
    assert hub.starts[-1] == 0


def test_a_corrupt_download_is_thrown_away(hub, store):
    hub.files["weights"] = WEIGHTS[::-1]
    with pytest.raises(ModelError, match="SHA-256"):
        builder.prepare(MODEL, store)
    assert (hub.starts, store.downloaded_bytes(MODEL)) == ([0], 0)


def test_a_failed_build_needs_no_network_the_next_time(hub, store, monkeypatch):
    with monkeypatch.context() as failing, suppress(ZeroDivisionError):
        failing.setattr(loading, "build", lambda *_: 1 / 0)
        builder.prepare(MODEL, store)
    store.sweep(MODEL)
    assert not store.installed(MODEL)
    assert_it_installs(store, offline=True)


def test_the_lock_holds_for_a_resumed_download(hub, store):
    leave_a_part(hub, store)
    with pytest.raises(ModelError, match="never go online"):
        builder.prepare(MODEL, store, offline=True)
    assert hub.starts == []


def test_a_killed_builder_is_resumed_until_the_model_is_removed(hub, store):
    weights = TINY.sources[0].files[0]
    hub.files[weights.name] = memoryview(bytes(weights.size))
    hub.faults = [("stall", 20_000)] * 2
    for arrived in (20_000, 40_000):
        preparation = Preparation(TINY, store)
        try:
            eventually(lambda arrived=arrived: store.downloaded_bytes(TINY) == arrived)
        finally:
            preparation.cancel()
    assert hub.starts == [0, 20_000]
    store.remove(TINY)
    assert not store.scratch(TINY).exists()


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
def test_a_download_goes_through_a_socks_proxy(hub, store, monkeypatch, scheme):
    use_hub_at("http://hub.invalid", monkeypatch)
    with FakeSocks(hub.server_port) as proxy:
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://{proxy.address}/")
        assert_it_installs(store)
    assert set(proxy.asked) == {"hub.invalid"}


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
def test_a_service_is_reached_through_a_socks_proxy(monkeypatch, scheme):
    access = Access(REMOTE_SERVICE, "http://speech.invalid/v1", "", "", "speech.invalid", False)
    with (
        FakeService(lambda body: (200, {"text": "heard"})) as service,
        FakeSocks(service.server_port) as proxy,
        ThreadPoolExecutor(1) as thread,
    ):
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://{proxy.address}/")
        # Playwright may have an event loop running on this thread.
        reply = thread.submit(asyncio.run, access.post("audio/transcriptions", 60, json={}))
        assert reply.result() == {"text": "heard"}
    assert proxy.asked == ["speech.invalid"]
