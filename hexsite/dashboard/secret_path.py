"""Keeps the session cookie from the other servers on this computer.

A browser sends a cookie to every port, but only below the cookie's path. So the dashboard is also
served below a path that can't be guessed, and the cookie is confined to it. `static/js/address.js`
keeps that path in storage that belongs to our port, and leads the usual addresses there.
"""

import base64
import hashlib
import re

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.middleware import SessionMiddleware
from django.http import HttpRequest, HttpResponse
from django.urls import get_script_prefix
from django.utils.crypto import salted_hmac

from common.http.asgi import Scope, header

SHAPE = re.compile(r"/[0-9a-f]{32}(?=/)")


def ours() -> str:
    return "/" + salted_hmac("dashboard path", "", algorithm="sha256").hexdigest()[:32]


def proof(challenge: str) -> str:
    """Shows an open page that we know its path, and gives none of it away."""
    return base64.b64encode(hashlib.sha256(f"{challenge} {ours()}".encode()).digest()).decode()


def split(path: str) -> tuple[str, str]:
    """Any path of the right shape is served, so that no answer tells a good guess from a bad."""
    root = found[0] if (found := SHAPE.match(path)) else ""
    return root, path.removeprefix(root)


def mounted(scope: Scope) -> Scope:
    """The scope from which Django writes links below the same path, and reads our own cookie."""
    # Another server can set a cookie of the same name. Its path is shorter, so it is sent later,
    # and Django believes the last.
    cookies = ";".join(reversed((header(scope, "Cookie") or "").split(";")))
    headers = [each for each in scope["headers"] if each[0] != b"cookie"]
    headers.append((b"cookie", cookies.encode("latin-1")))
    return {**scope, "root_path": split(scope["path"])[0], "headers": headers}


class ConfinedSessions(SessionMiddleware):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """Not by SESSION_COOKIE_PATH, which Django tells anyone who sends a wrong cookie."""
        response = super().process_response(request, response)
        if cookie := response.cookies.get(settings.SESSION_COOKIE_NAME):
            signed_in = auth.SESSION_KEY in request.session
            cookie["path"] = f"{ours()}/" if signed_in else get_script_prefix()
        return response
