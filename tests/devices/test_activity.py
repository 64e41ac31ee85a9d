"""The activity log has one row for one thing, in words."""

import pytest

from devices.models import Activity
from hexsite.dashboard.owner import user
from tests.support.hex import eventually
from tests.support.sockets import Socket


def test_a_revocation_is_one_row_however_much_it_ends(server):
    def rows():
        found = server.query("SELECT outcome FROM devices_activity WHERE who = 'Stolen'")
        return sorted(outcome for (outcome,) in found)

    token = server.add_device(name="Stolen")
    with Socket(server, token) as speaking, Socket(server, token):
        speaking.start()
        server("devices", "revoke", "Stolen")
        expected = ["cancelled", "closed", "closed", "connected", "connected", "revoked", "started"]
        eventually(lambda: rows() == expected)


@pytest.mark.django_db
def test_codes_are_shown_and_searched_as_words(client):
    for code in ("idle_timeout", "lease-expired", "stream-backlog-full"):
        Activity.record("Board", code)
    client.force_login(user())
    page = client.get("/admin/devices/activity/").text
    assert "Stream backlog full" in page
    assert "idle_timeout" not in page
    found = client.get("/admin/devices/activity/", {"q": "stopped sending"}).text
    assert (found.count("It stopped sending audio"), "backlog" in found) == (2, False)
