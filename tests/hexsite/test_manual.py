"""Holds the manual to the product."""

import re

import jsonschema
import pytest
import yaml
from openapi_spec_validator import validate

from devices.routes import NETWORK_ROUTES, ROUTES
from docs import generate
from tests.support.hex import ROOT
from tests.support.speech import encode, say
from tests.support.streams import CREATE

API = yaml.safe_load((ROOT / "docs/openapi.yaml").read_text())
PAGES = [page for folder in ("", "docs", "benchmarks") for page in (ROOT / folder).glob("*.md")]


def test_the_openapi_file_has_exactly_the_real_routes():
    validate(API)
    described = {
        (method.upper(), path, operation["x-needs"])
        for path, operations in API["paths"].items()
        for method, operation in operations.items()
        if method != "parameters"
    }
    real = {(r.method.split()[0], r.path, r.needs or "nothing") for r in ROUTES + NETWORK_ROUTES}
    assert described == real


def test_real_replies_fit_it(scripted, sound):
    server = scripted(PULSE_SERVER=sound.environment["PULSE_SERVER"]).start(command="start")

    def call(method, route, body=None, id="", refused=False, **options):
        reply = server.request(method, route.format(id=id), body, **options)
        responses = API["paths"][route][method.lower()]["responses"]
        described = responses.get(str(reply.status)) or responses["default"]
        if reference := described.get("$ref"):
            described = API["components"]["responses"][reference.rpartition("/")[2]]
        assert (reply.status >= 400) == refused, (route, reply.body)
        assert (str(reply.status) in responses) != refused, route
        if reply.body:
            schema = described["content"]["application/json"]["schema"]
            jsonschema.validate(reply.json, {**schema, "components": API["components"]})
            return reply.json
        return None

    for route in ("/health", "/capabilities", "/models", "/v1/capabilities", "/v1/models"):
        call("GET", route)
    assert call("POST", "/v1/realtime/client_secrets")["value"]
    assert call("POST", "/transcriptions", encode(say()))["transcript"]
    for kind, body in (("stream", CREATE), ("dictation", {"source": "A test"})):
        made = call("POST", f"/{kind}s", body)
        own = {"id": made["id"], "headers": {f"X-Hex-{kind}-Token": made["ownerToken"]}}
        if kind == "stream":
            call("POST", "/streams/{id}/audio", encode(say(), "s16le"), **own)
        for action in ("heartbeat", "finish", "cancel"):
            call("POST", f"/{kind}s/{{id}}/{action}", **own)
    session = call("POST", "/v1/sessions")["id"]
    for method, rest in (("POST", "/stop"), ("POST", "/cancel"), ("GET", "")):
        call(method, f"/v1/sessions/{{id}}{rest}", id=session)
    for route in ("/streams/{id}/finish", "/v1/sessions/{id}/stop", "/v1/audio/transcriptions"):
        assert call("POST", route, id=99, refused=True)


def test_the_generated_pages_are_fresh():
    for page, fresh in generate.pages():
        assert page.read_text(encoding="utf-8") == fresh, "Run `make docs`."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
