from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from common.outbound.services import SERVICES


def page(request: HttpRequest, name: str) -> HttpResponse:
    if name not in SERVICES:
        raise Http404
    access = SERVICES[name].stored().for_page()
    if request.method != "POST":
        return render(request, "common/consent.html", {"access": access})
    # The host that the page named, in case the address has changed since.
    host = request.POST.get("host", "")
    access.service.consent.set(host)
    messages.success(request, f"Hexsite may send to {host}." if host else "Consent is withdrawn.")
    return redirect("settings")
