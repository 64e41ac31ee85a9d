import sys
from collections.abc import Awaitable, Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import get_script_prefix, reverse
from django.utils.decorators import async_only_middleware
from django.utils.deprecation import MiddlewareMixin

from common.http.errors import ApiError
from hexsite import trouble
from hexsite.dashboard import signin, stale

Handler = Callable[[HttpRequest], Awaitable[HttpResponseBase]]

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


@async_only_middleware
def strict_headers(get_response: Handler) -> Handler:
    async def middleware(request: HttpRequest) -> HttpResponseBase:
        response = await get_response(request)
        response["Content-Security-Policy"] = POLICY
        response["Cross-Origin-Resource-Policy"] = "same-origin"
        # Pages hold tokens and transcripts, which don't belong in the browser's disk cache.
        response["Cache-Control"] = "no-store"
        return response

    return middleware


class OwnerOnly(LoginRequiredMiddleware):
    def handle_no_permission(self, request: Any, view_func: Any) -> Any:
        if request.headers.get("Accept") == "text/event-stream":
            # This tells an EventSource to stop.
            return HttpResponse(status=204)
        if "X-Background" in request.headers:
            # A page's refresh can overtake the end of its event stream. That is no failure.
            return HttpResponse(status=204, headers={"X-Signed-Out": "true"})
        if stale.is_from_a_script(request):
            return ApiError(401, "unauthorized", "You are signed out.").response()
        typed = request.method == "POST" and request.path != reverse("sign-out")
        if typed and stale.is_from_our_page(request):
            return stale.offer_to_resend(request)
        if "text/html" in request.headers.get("Accept", "") and get_script_prefix() == "/":
            # No cookie comes to the usual addresses. This page's script goes on from here.
            return signin.form(request)
        return redirect("sign-in")


class StorageTrouble(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, trouble.STORAGE_ERRORS):
            return failure_page(trouble.explain(error), 507)
        return None


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return failure_page("The form was damaged or had too many fields, so nothing was saved.", 400)


def unhandled(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    reason = trouble.explain(error) if isinstance(error, trouble.STORAGE_ERRORS) else ""
    return failure_page(reason, 507 if reason else 500)


def failure_page(reason: str, status: int) -> HttpResponse:
    """It is rendered without the request, whose session is in the database."""
    page = render_to_string("failure.html", {"reason": reason})
    return HttpResponse(page, status=status, headers={"Content-Security-Policy": POLICY})
