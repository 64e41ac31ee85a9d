"""Forms from a tab that was opened before the browser signed in or out."""

import html
import re
from urllib.parse import urlencode

import pytest
from django.test import Client

from devices.models import Device
from hexsite.dashboard import owner, secret_path

pytestmark = pytest.mark.django_db

ADD = "/admin/devices/device/add/"
STALE = {"csrfmiddlewaretoken": "x" * 64}
TYPED = {"name": '"><b>Küche & co', "audio": "on"}


@pytest.fixture
def tab():
    return Client(enforce_csrf_checks=True, headers={"Host": "localhost"})


def post(tab, path, form, origin="http://localhost", **headers):
    kind = "application/x-www-form-urlencoded"
    return tab.post(path, urlencode(form), kind, headers={"Origin": origin, **headers})


def kept(reply):
    fields = re.findall(r'type="hidden" name="(.*?)" value="(.*?)"', reply.text, re.DOTALL)
    return {name: html.unescape(value) for name, value in fields}


def test_signing_in_from_a_second_tab_leads_home(tab):
    tab.force_login(owner.user())
    assert post(tab, "/dashboard/sign-in/", STALE).url == "/dashboard/"


def test_a_stale_sign_in_form_is_shown_afresh(tab):
    owner.set_password("correct horse")
    reply = post(tab, "/dashboard/sign-in/", {**STALE, "password": "correct horse"})
    assert "out of date" in reply.text
    assert "correct horse" not in reply.text
    again = post(tab, "/dashboard/sign-in/", {**kept(reply), "password": "correct horse"})
    assert again.url == f"{secret_path.ours()}/dashboard/"


def test_a_stale_form_can_be_sent_again_as_typed(tab):
    tab.force_login(owner.user())
    reply = post(tab, ADD, STALE | TYPED)
    assert (reply.status_code, Device.objects.count()) == (403, 0)
    post(tab, ADD, kept(reply))
    assert Device.objects.get().name == TYPED["name"]


def test_a_form_is_kept_while_signed_out(tab):
    first = post(tab, ADD, STALE | TYPED)
    second = post(tab, ADD, kept(first))
    assert "You are signed out" in second.text
    assert kept(second).items() > TYPED.items()
    assert not Device.objects.exists()


@pytest.mark.parametrize("origin", ["http://localhost:1", "null"])
def test_another_sites_form_is_not_offered(tab, origin):
    tab.force_login(owner.user())
    reply = post(tab, ADD, STALE | TYPED, origin)
    assert "did not come from this dashboard" in reply.text
    assert "name" not in kept(reply)


def test_a_stale_button_leaves_its_page_and_says_why(tab):
    tab.force_login(owner.user())
    reply = post(tab, "/dashboard/developer/typing/", STALE, **{"HX-Request": "true"})
    assert reply.status_code == 403
    assert "out of date" in reply.json()["message"]


def test_signing_out_twice_leads_to_the_sign_in_page(tab):
    assert post(tab, "/dashboard/sign-out/", STALE).url == "/dashboard/sign-in/"
