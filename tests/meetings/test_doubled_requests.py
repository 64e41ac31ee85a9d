"""Start and Stop on the Meetings page may arrive twice, or late."""

from tests.support.meetings import listed
from tests.support.visitor import Visitor

ACTIONS = "start", "start", "stop", "stop"


def test_a_second_start_or_stop_leads_to_the_meeting(scripted, sound):
    app = scripted(**sound.environment).start(command="start")
    owner, pages = Visitor(app).sign_in(), []
    form = {"csrfmiddlewaretoken": owner.csrf("/dashboard/meetings/")}
    for action in ACTIONS:
        target = owner.request(f"/dashboard/meetings/{action}/", form).headers["Location"]
        pages.append((target, owner.request(target)))
    [meeting] = listed(app)["meetings"]
    for target, page in pages:
        assert (page.status, meeting["id"] in target) == (200, True)
        assert b"notice error" not in page.body

    stale = {**form, "meeting": meeting["id"]}
    owner.request("/dashboard/meetings/start/", form)
    owner.request("/dashboard/meetings/stop/", stale)
    assert b"no longer being recorded" in owner.request("/dashboard/meetings/").body
    assert app.control("overview").json["recording"]
