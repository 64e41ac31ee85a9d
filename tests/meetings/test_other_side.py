"""Picking a meeting's other side, and a Mac's devices as its sound library reports them."""

from types import SimpleNamespace

import pytest
from django.core.exceptions import ValidationError

from meetings.settings import OTHER_SIDE
from meetings.work.health import TrackHealth
from streams.audio import recorder
from streams.audio.sources import SPEAKERS, Sources
from streams.settings import MICROPHONE


class Mac:
    """Stands in for the library. Each boot numbers the devices anew."""

    def __init__(self, **numbers):
        self.numbers = numbers
        self.coreaudio = SimpleNamespace(_CoreAudio=self)

    def all_microphones(self):
        return [SimpleNamespace(id=n, name=k, isloopback=False) for k, n in self.numbers.items()]

    def get_property(self, number, selector, ctype):
        assert (selector.to_bytes(4), ctype) == (b"uid ", "CFStringRef")
        return [f"{name}_UID" for name in self.numbers if self.numbers[name] == number]

    def CFString_to_str(self, strings):
        return strings[0]


@pytest.fixture
def mac(db, monkeypatch):
    mac = Mac(Headset=71, BlackHole=85)
    monkeypatch.setattr(recorder, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr("streams.source_field.list_sources", lambda: Sources(**recorder._list(mac)))
    return mac


@pytest.mark.parametrize("typed", ["headset", "Headset_UID", "71"])
def test_a_macs_microphone_is_found_after_a_restart(mac, typed):
    MICROPHONE.set(typed)
    mac.numbers = {"Headset": 85, "BlackHole": 71}
    assert recorder._find(mac, MICROPHONE.get()).name == "Headset"


def test_the_number_that_an_earlier_version_stored_still_works(mac, monkeypatch):
    monkeypatch.setattr("streams.settings.MICROPHONE", SimpleNamespace(get=lambda: "71"))
    assert recorder._find(mac, "71").name == "Headset"
    assert Sources(**recorder._list(mac)).has("71")
    assert MICROPHONE.field.options()[0] == ("71", "Headset, until the Mac restarts")


def test_the_other_side_is_picked_by_name(mac):
    OTHER_SIDE.set(" blackhole ")
    assert (OTHER_SIDE.get(), OTHER_SIDE.warning()) == ("BlackHole_UID", "")
    MICROPHONE.set("BlackHole")
    assert "also your microphone" in OTHER_SIDE.warning()
    with pytest.raises(ValidationError, match=r"Headset_UID \(Headset\)"):
        OTHER_SIDE.set("Loopback")
    OTHER_SIDE.set("speakers")
    assert OTHER_SIDE.get() == SPEAKERS


def test_a_picked_input_warns_only_until_its_first_sound():
    health = TrackHealth("It", expects_sound=False, routed=True)
    for now in range(12):
        health.hear(now, silent=True)
    assert "playing elsewhere" in health.trouble()
    for now in range(12, 100):
        health.hear(now, silent=now > 12)
    health.end()
    assert (health.trouble(), health.history()) == (None, [])
