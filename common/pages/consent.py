from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from common.outbound.services import SERVICES
from common.pages.stale_fields import is_stale, version_of

CHANGED = "This was changed somewhere else, so nothing was done. This is how it stands now."


def page(request: HttpRequest, name: str) -> HttpResponse:
    if name not in SERVICES:
        raise Http404
    access = SERVICES[name].stored().for_page()
    version = version_of(access.service.consent)
    if request.method != "POST":
        return render(request, "common/consent.html", {"access": access, "version": version})
    host = request.POST.get("host", "")
    overtaken = host != access.consent and is_stale(request.POST, "consent", version)
    if overtaken or host not in ("", access.recipient):
        messages.warning(request, CHANGED)
        return redirect("consent", name)
    access.service.consent.set(host)
    messages.success(request, f"Hexsite may send to {host}." if host else "Consent is withdrawn.")
    return redirect("settings")
