"""Forms from a page that was opened before the browser last signed in or out."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from common.http.errors import ApiError
from hexsite.dashboard import signin

NOT_DONE = "The page was out of date, so nothing was done. Try again."


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in makes a new CSRF token, which outdates the forms in every other tab."""
    signed_in = request.user.is_authenticated
    if request.path == reverse("sign-in"):
        return redirect("home") if signed_in else signin.form(request, NOT_DONE, 403)
    if request.path == reverse("sign-out") and not signed_in:
        return redirect("sign-in")
    if is_from_a_script(request):
        return ApiError(403, "forbidden", "The page was out of date. Try again.").response()
    return offer_to_resend(request)


def is_from_a_script(request: HttpRequest) -> bool:
    """Its page stays as it is, with what was typed, and must not take a page for its answer."""
    return "HX-Request" in request.headers or request.headers.get("Sec-Fetch-Dest") == "empty"


def is_from_our_page(request: HttpRequest) -> bool:
    return request.headers.get("Origin") == f"http://{request.get_host()}"


def offer_to_resend(request: HttpRequest) -> HttpResponse:
    """Another site's form is never offered: one click would then do that site's bidding."""
    ours = is_from_our_page(request)
    fields = [
        (name, value)
        for name, values in (request.POST.lists() if ours else ())
        for value in values
        if name != "csrfmiddlewaretoken"
    ]
    return render(request, "stale_form.html", {"ours": ours, "fields": fields}, status=403)
