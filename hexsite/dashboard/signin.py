import asyncio
import math
import time

from asgiref.sync import sync_to_async
from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from common.http.replies import json_reply
from common.tasks import spawn
from hexsite.dashboard import browser, owner, secret_path
from hexsite.dashboard.access import LINK_SECONDS, Attempts, Links
from streams import runtime

_links = Links()
_attempts = Attempts()


def link() -> str:
    """For the start of the server, which does not wait for the database."""
    spawn(sync_to_async(_follow_password)())
    return _issue_link()


def _follow_password() -> None:
    """`hex password` runs in another process, and shows only in the database."""
    _links.follow_password(owner.user().password)


def _issue_link() -> str:
    # By the wall clock, so that a link also runs out while the computer sleeps.
    secret = _links.issue(time.time())
    asyncio.get_running_loop().call_later(LINK_SECONDS, browser.remove_file, secret)
    return (
        f"http://127.0.0.1:{runtime.current().port}{secret_path.ours()}/dashboard/sign-in/{secret}"
    )


async def new_link(request: HttpRequest) -> HttpResponse:
    await sync_to_async(_follow_password)()
    return json_reply({"link": _issue_link()})


@login_not_required
@require_GET
def follow_link(request: HttpRequest, secret: str) -> HttpResponse:
    _follow_password()
    browser.remove_file(secret)
    if _links.redeem(secret, time.time()) or request.user.is_authenticated:
        return _admit(request)
    return form(request, "That link has been used, has run out or was made before a sign-out.", 403)


@login_not_required
def sign_in(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect("home") if request.user.is_authenticated else form(request)
    if wait := _attempts.claim(time.monotonic()):
        return form(request, f"Too many tries. Wait {math.ceil(wait)} s.", 429)
    if not owner.user().check_password(request.POST.get("password", "")):
        return form(request, "That is not the password.", 403)
    _attempts.succeeded()
    return _admit(request)


@login_not_required
@require_GET
def session(request: HttpRequest) -> HttpResponse:
    """What an open page asks when a request has failed, and until it can go on."""
    return json_reply({"signedIn": request.user.is_authenticated, "csrf": get_token(request)})


@login_not_required
@require_GET
def proof(request: HttpRequest) -> HttpResponse:
    return json_reply({"proof": secret_path.proof(request.GET.get("challenge", ""))})


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    _links.void()
    return redirect("sign-in")


def _admit(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        SessionStore.clear_expired()
        auth.login(request, owner.user())
    return redirect(f"{secret_path.ours()}/dashboard/")


def form(request: HttpRequest, problem: str = "", status: int = 200) -> HttpResponse:
    has_password = owner.user().has_usable_password()
    context = {"problem": problem, "has_password": has_password, "entrance": not problem}
    return render(request, "sign_in.html", context, status=status)
