import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support.meetings import imported, once
from tests.support.speech import say

PAGES = "", "history/", "meetings/", "vocabulary/", "models/", "developer/", "developer/pair/"


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_every_page_passes_axe_and_fits(scripted, open_dashboard, width, scheme):
    server = scripted().start(command="start")
    server.add_device()
    server("vocabulary", "add", "get hub -> GitHub")
    meeting = once(server, imported(server, say()))["meeting"]["id"]
    page = open_dashboard(server)
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    paths = [f"dashboard/{path}" for path in (*PAGES, "settings/", f"meetings/{meeting}/")]
    problems = []
    for path in (*paths, "admin/devices/device/add/", "admin/devices/activity/"):
        page.goto(f"http://127.0.0.1:{server.port}/{path}")
        while page.locator(".htmx-request").count():
            page.wait_for_timeout(50)
        # Axe would fetch the style sheets in a way that the security policy forbids.
        found = Axe().run(page, options={"preload": False}).response["violations"]
        problems += [(path, v["id"], [node["html"] for node in v["nodes"]]) for v in found]
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
    assert problems == []
