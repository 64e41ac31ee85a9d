"""What a running server says of settings that have no effect, in a browser."""

import socket

from playwright.sync_api import expect


def test_what_is_saved_but_not_in_effect_is_said(scripted, open_dashboard):
    server = scripted()
    server.set(model="remote", language="Japanese", remote__url="http://127.0.0.1:1/v1")
    home = open_dashboard(server.start())
    models, status = open_dashboard(server, "Models"), home.locator("#status")
    remote = models.get_by_label("A remote engine")
    expect(status).to_contain_text("needs your consent")
    expect(remote.locator(".badge")).to_have_text("Blocked")
    assert "is ready" not in server.log.read_text()
    server.set(remote__consent="127.0.0.1")
    expect(status.locator(".badge")).to_have_text("Not tried yet")
    expect(remote.locator(".badge")).to_have_text("In use")
    server.set(privacy__never_online="on")
    expect(status.locator(".badge")).to_have_text("Blocked")
    expect(remote.locator(".badge")).to_have_text("Blocked")

    server.set(model="parakeet_v3")
    expect(models.get_by_label("Parakeet v3")).to_contain_text("has no Japanese")
    expect(status).to_contain_text("has no Japanese")

    home.goto(f"http://127.0.0.1:{server.port}/dashboard/settings/#network")
    home.get_by_label("Let paired devices connect").check()
    home.get_by_label("Listen on").fill("nowhere")
    home.get_by_role("button", name="Save").click()
    expect(home.get_by_text("Enter an IP address")).to_be_in_viewport()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        home.get_by_label("Listen on").fill("127.0.0.1")
        home.get_by_label("Network port").fill(port)
        home.get_by_role("button", name="Save").click()
        expect(home.get_by_text("Saved. Paired devices can't connect.")).to_be_in_viewport()
        assert "can't connect" in server.run("settings", "set", "network.port", port).stderr
    assert server.run("settings", "set", "network.port", 0).stderr == ""
