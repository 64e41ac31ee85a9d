"""A device's forms and commands give what they say, also from a page that was left open."""

import json
import shutil

import pytest
from django.core.exceptions import ValidationError
from playwright.sync_api import expect

from devices.bridges import target
from devices.models import Device
from hexsite.dashboard.owner import user
from tests.devices.network.test_own_certificate import OWN
from tests.devices.test_developer_page import click
from tests.support.hex import ROOT

DEVICES = "/admin/devices/device/"


def stored(hex):
    return {d["name"]: d["permissions"] for d in json.loads(hex("devices", "list", "--json"))}


@pytest.fixture
def edit(server, open_dashboard):
    def edit(name):
        page = open_dashboard(server, "Developer")
        click(page, name, "link")
        return page

    return edit


def save(page, said):
    click(page, "Save")
    expect(page.get_by_text(said)).to_be_visible()


def test_an_old_device_form_saves_only_what_was_changed_in_it(server, edit):
    server.add_device("audio,mic", "Desk")
    server.add_device(name="Taken")
    old, older, new = edit("Desk"), edit("Desk"), edit("Desk")
    new.get_by_label("Use the microphone").uncheck()
    new.get_by_label("Read meetings").check()
    new.get_by_label("Name").fill("Shelf")
    save(new, "Shelf is saved")

    # A refusal shows the form again, which must not make its old values look new.
    old.get_by_label("Name").fill("Taken")
    save(old, "already exists")
    old.get_by_label("Name").fill("Desk")
    old.get_by_label("Type", exact=True).check()
    save(old, "was also changed elsewhere")
    assert stored(server)["Shelf"] == ["audio", "insert", "meetings"]

    server("devices", "revoke", "Shelf")
    save(older, "That device has been revoked")
    assert [*stored(server)] == ["Taken"]


@pytest.mark.django_db
def test_a_form_that_is_sent_again_or_lacks_what_it_showed_revives_nothing(client):
    client.force_login(user())
    form = {"name": "Desk", "mic": "on"}
    client.post(f"{DEVICES}add/", form)
    Device.objects.update(mic=False)
    refused = client.post(f"{DEVICES}{Device.objects.get().pk}/change/", form, follow=True)
    assert ("nothing was saved" in refused.text, Device.objects.get().mic) == (True, False)
    Device.objects.get().delete()
    assert client.post(f"{DEVICES}add/", form).status_code == 302
    assert not Device.objects.exists()


def test_an_old_settings_page_does_not_open_the_network_again(server, open_dashboard):
    closed = {"enabled": "false", "openai": "false", "allow": "127.0.0.1/32"}
    server.set(network__address="127.0.0.1", network__port=0, network__enabled=1, network__openai=1)
    server.set(devices__allow_typing="true")
    page = open_dashboard(server, "Settings")
    server.set(devices__allow_typing="false", **{f"network.{key}": closed[key] for key in closed})
    page.get_by_label("Address to show when pairing").fill("speech.home.example")
    save(page, "Saved.")
    assert {key: server("settings", "get", f"network.{key}") for key in closed} == closed
    assert server("settings", "get", "devices.allow_typing") == "false"


def test_a_reloaded_pairing_page_says_that_a_code_is_waiting(server, open_dashboard):
    server.set(network__address="127.0.0.1", network__port=0, network__enabled=1)
    page = open_dashboard(server, "Developer")
    click(page, "Pair a device", "link")
    page.get_by_label("Name").fill("Kitchen")
    click(page, "Show the code")
    code = page.inner_text("#code")
    page.reload()
    expect(page.locator("main")).to_contain_text("A code is waiting")
    assert code not in page.content()
    click(page, "Cancel")
    expect(page.locator("main")).to_contain_text("Pairing is cancelled")


def test_the_pairing_page_and_the_log_tell_what_became_of_a_device(server, open_dashboard, edit):
    server.set(network__address="127.0.0.1", network__port=0, network__enabled=1, network__openai=1)
    page = open_dashboard(server, "Developer")
    click(page, "Pair a device", "link")
    page.get_by_label("Name").fill("Kitchen")
    click(page, "Show the code")
    for label in ("Copy for a bridge", "Copy for a Hexsite"):
        click(page, label)
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        expect(page.get_by_role("button", name=label)).to_be_visible()
    port = server.control("network").json["listening"]["port"]
    target.pair("127.0.0.1", port, page.inner_text("#code"), page.inner_text("#fingerprint"))
    expect(page.get_by_role("status").filter(has_text="Kitchen is paired")).to_be_visible()
    page.reload()
    expect(page.locator("main")).to_contain_text("Kitchen is paired")

    form = edit("Kitchen")
    expect(form.get_by_role("checkbox")).to_have_count(2)
    server("devices", "revoke", "Kitchen")
    page.reload()
    expect(page.locator("main")).to_contain_text("has been revoked")
    click(page, "Done", "link")
    rows = page.locator("#activity tr", has_text="Kitchen")
    expect(rows.locator("td:nth-child(3)")).to_have_text(["Revoked", "Paired"])


@pytest.mark.django_db
@pytest.mark.parametrize("permission", ["mic", "meetings"])
def test_a_paired_device_gets_only_what_the_network_serves(hex, permission):
    assert "paired device can't" in hex.run("pair", "Hall", "--allow", permission).stderr
    with pytest.raises(ValidationError, match="paired device can't"):
        Device.add("Hall", [permission], paired=True)


def test_stored_devices_lose_what_cannot_work_and_twins_still_open(hex):
    shutil.copytree(ROOT / "tests/stored/0.2/data", hex.data)
    hex.query("DELETE FROM devices_device")
    for name, paired in (("Küche", 1), ("KÜCHE", 0), ("Owner token", 0)):
        hex.query(
            'INSERT INTO devices_device (name, token_hash, audio, mic, "insert", meetings, paired,'
            " created_at) VALUES (?, ?, 1, 1, 1, 1, ?, '2026-01-01')",
            *(name, name, paired),
        )
    every = ["audio", "mic", "insert", "meetings"]
    assert stored(hex) == {"Küche": ["audio", "insert"], "KÜCHE": every, "Owner token": every}
    assert "Give the exact name" in hex.run("devices", "revoke", "küche").stderr
    assert hex("devices", "revoke", "KÜCHE") == "KÜCHE is revoked."
    assert hex("devices", "revoke", "KÜCHE") == "Küche is revoked."


@pytest.mark.django_db
@pytest.mark.parametrize(
    "name", ["KÜCHE 2", "Ku\u0308che 2", "Küche  2", "Kü\u200bche 2", "owner TOKEN", "(network)"]
)
def test_a_name_that_reads_like_another_is_refused_unless_it_was_stored(name):
    Device.add("Küche 2", ["audio"])
    with pytest.raises(ValidationError, match="this name"):
        Device.add(name, ["audio"])
    Device.add("Kuche 2", ["audio"])
    Device.objects.filter(name="Kuche 2").update(name=name)
    twin = Device.objects.get(name=name)
    twin.audio = False
    twin.full_clean()
    twin.save()
    assert Device.named(name).permissions == []


@pytest.mark.parametrize("key", ["network.certificate", "network.key"])
def test_a_certificate_or_key_that_cannot_be_read_is_not_saved(hex, key):
    for path, reason in (("missing.pem", "No such file"), (".", "is not a file")):
        refused = hex.run("settings", "set", key, path)
        assert (refused.returncode, reason in refused.stderr) == (1, True)
    assert hex("settings", "get", key) == ""


def test_a_faulty_certificate_is_named_while_the_network_is_off(server, open_dashboard, tmp_path):
    page, file = open_dashboard(server, "Settings"), tmp_path / "own.pem"
    page.get_by_label("Your own certificate").fill(str(file))
    save(page, "No such file")
    file.write_bytes(OWN.pem)
    save(page, "Saved. Paired devices can't connect.")
    file.write_bytes(OWN.pem + OWN.secret())
    assert server.run("settings", "set", "network.certificate", file).stderr == ""
