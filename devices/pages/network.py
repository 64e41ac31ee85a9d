import secrets
import time

import segno
from asgiref.sync import sync_to_async
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_POST

from common.errors import OwnerError
from common.http.replies import Json, dumps
from devices import resending, runtime
from devices.models import Device
from devices.network import certificate
from devices.settings import NETWORK_CERTIFICATE


async def status(request: HttpRequest) -> TemplateResponse:
    access = runtime.current()
    await access.speech.database.catch_up()
    context = {"listening": access.network.describe(), "problem": access.network.problem}
    return TemplateResponse(request, "devices/network.html", context)


async def pair(request: HttpRequest) -> TemplateResponse:
    """The code is in this one reply, and in no session or address."""
    # Each form is sent to an address of its own, so that a reload finds out what became of it.
    form = request.GET.get("form", "")
    earlier = await sync_to_async(resending.earlier_result)(request, form) if form else None
    if earlier and (ended := await _outcome_of(earlier)) is not None:
        return TemplateResponse(request, "devices/pair.html", {"ended": True, "outcome": ended})
    if earlier and request.method != "POST":
        return TemplateResponse(request, "devices/pair.html", _open_offer())
    name, permissions = request.POST.get("name", ""), request.POST.getlist("allow")
    context: dict[str, object] = {
        "form": secrets.token_hex(8),
        "name": name,
        "allowed": permissions if request.POST else ["audio"],
    }
    if request.method == "POST":
        try:
            offer = await runtime.current().network.offer_pairing(name, permissions)
        except OwnerError as error:
            context["problem"] = str(error)
        else:
            context |= {"offer": offer, "qr": _qr_code(offer), **_open_offer()}
            await sync_to_async(resending.remember)(request, form, str(context["offer_id"]))
    return TemplateResponse(request, "devices/pair.html", context)


async def outcome(request: HttpRequest, offer_id: str) -> HttpResponse:
    """Nothing, for as long as this offer is open."""
    pairing = runtime.current().network.pairing
    if request.method == "POST" and pairing.outcome_of(offer_id) is None:
        pairing.close("Pairing is cancelled.")
    if (ended := await _outcome_of(offer_id)) is None:
        return HttpResponse(status=204)
    return TemplateResponse(request, "devices/pair_ended.html", {"outcome": ended})


@require_POST
async def new_certificate(request: HttpRequest) -> HttpResponse:
    if NETWORK_CERTIFICATE.live:
        messages.error(request, certificate.OWNERS_IN_USE)
        return redirect("developer")
    certificate.replace()
    await runtime.current().network.follow_settings()
    messages.success(request, "There is a new certificate. Devices need its fingerprint.")
    return redirect("developer")


async def _outcome_of(offer_id: str) -> str | None:
    pairing = runtime.current().network.pairing
    if offer_id not in pairing.granted:
        return pairing.outcome_of(offer_id)
    device = await Device.objects.filter(token_hash=pairing.granted[offer_id]).afirst()
    return f"{device} is paired." if device else "That device was paired, and has been revoked."


def _open_offer() -> dict[str, object]:
    offer = runtime.current().network.pairing.offer
    assert offer, "Nothing was awaited since it was opened."
    return {"offer_id": offer.id, "name": offer.name, "seconds": round(offer.ends_at - time.time())}


def _qr_code(offer: Json) -> str:
    content = dumps({key: offer[key] for key in ("code", "fingerprint", "port", "addresses")})
    return mark_safe(segno.make(content).svg_inline(omitsize=True, light="#fff"))
