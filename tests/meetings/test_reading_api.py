"""Meetings for a device that has the `meetings` permission."""

import json
from contextlib import closing

import jsonschema
import pytest
import yaml

from tests.support.hex import ROOT
from tests.support.meetings import Feed, imported, once
from tests.support.scripted import TEXT
from tests.support.sharing import borrowed
from tests.support.speech import say

API = yaml.safe_load((ROOT / "docs/openapi.yaml").read_text())
WORD = max(TEXT.split(), key=len)


@pytest.fixture(scope="module")
def app(standing_app):
    with borrowed(standing_app) as app:
        app("labs", "on", "meeting-finished-event")
        app.reader = app.add_device("meetings")
        app.meeting = imported(app, say(), "--title", "Café ☕")
        once(app, app.meeting)
        yield app


@pytest.mark.parametrize(
    ("route", "query", "command"),
    [
        ("", "?until=", "list"),
        ("", "?since=2020-01-01T10:00:00+02:00&limit=1", "list --since 2020-01-01 --limit 1"),
        ("/{id}", "", "show latest"),
        ("/{id}", "?from=0:00&to=1", "show latest --from 0:00 --to 1"),
        ("/search", f"?q={WORD}&lines=1&since=1d", f"search {WORD} --lines 1 --since 1d"),
    ],
)
def test_the_routes_give_the_commands_json(app, route, query, command):
    reply = app.get(f"/v1/meetings{route.format(id='latest')}{query}", token=app.reader)
    assert reply.json == json.loads(app("meetings", *command.split(), "--json"))
    assert b'"title":"Caf' in reply.body
    assert reply.headers["Cache-Control"] == "no-store"
    described = API["paths"][f"/v1/meetings{route}"]["get"]["responses"]["200"]
    schema = described["content"]["application/json"]["schema"]
    jsonschema.validate(reply.json, {**schema, "components": API["components"]})


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("?limit=201", 400, "1 to 200"),
        ("?limit=few", 400, "limit"),
        ("?sinse=3d", 400, "sinse"),
        ("?since=someday", 400, "someday"),
        ("/search", 400, "q"),
        ("/search?q=" + "a" * 1001, 400, "1000"),
        ("/latest?from=9&to=1", 400, "before it starts"),
        ("/0000000", 404, "No meeting"),
        ("/000000%00%ff", 404, "No meeting"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_names_its_cause(app, path, status, cause):
    reply = app.get(f"/v1/meetings{path}", token=app.reader)
    assert reply.status == status
    assert cause in reply.json["error"]["message"]


def test_a_device_hears_beside_the_owners_program_until_it_is_revoked(app):
    token = app.add_device("meetings", "Listener")
    with (
        closing(app.events("/meetings/events", token=token)) as devices,
        closing(app.events("/meetings/events")) as owners,
        closing(Feed(app, token=token)) as feed,
    ):
        assert app.get("/meetings/events", token=token).refusal == (409, "subscriber-busy")
        meeting = imported(app, say())
        assert next(devices) == next(owners) == {"type": "meeting.finished", "id": meeting}
        assert next(feed) == ("meeting.finished", meeting)
        assert app.get(f"/v1/meetings/{meeting}", token=token).json["entries"][0]["text"] == TEXT
        app("devices", "revoke", "Listener")
        assert (list(devices), next(feed)) == ([], None)
        assert app.get("/meetings/events").refusal == (409, "subscriber-busy")
    app("meetings", "delete", meeting)


def test_taking_the_permission_away_ends_the_events_and_frees_the_place(app):
    token, allow = app.add_device("meetings", "Paused"), "UPDATE devices_device SET meetings = ?"
    with closing(app.events("/meetings/events", token=token)) as events:
        app.query(f"{allow} WHERE name = 'Paused'", False)
        assert list(events) == []
    app.query(f"{allow} WHERE name = 'Paused'", True)
    with closing(app.events("/meetings/events", token=token)) as events:
        assert events.response.status == 200


def test_neither_the_default_nor_pairing_gives_the_permission(app):
    assert app.get("/v1/meetings", token=app("devices", "add", "Plain")).status == 403
    assert "or read meetings" in app.run("pair", "Board", "--allow", "meetings").stderr
