"""The page on which the owner corrects a dictation, and teaches the vocabulary from it."""

import unicodedata

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from common.errors import OwnerError
from common.pages.lists import back_to_list
from common.pages.stale_fields import is_stale
from dictation.models import HistoryEntry
from dictation.offers import offers_for
from streams import terms
from streams.engine.text import clean_text

# About twice what the longest dictation holds.
MAX_LENGTH = 20_000
GONE = "That dictation is no longer in History."


def page(request: HttpRequest, entry_id: int) -> HttpResponse:
    entry, problem = HistoryEntry.kept().filter(id=entry_id).first(), ""
    if "text" in request.POST:
        try:
            return _save(request, entry)
        except OwnerError as error:
            problem = str(error)
    elif not entry:
        messages.warning(request, GONE)
        return back_to_list(request, "history")
    elif "offer" in request.POST:
        try:
            _accept(request, entry)
        except OwnerError as error:
            messages.error(request, str(error))
        return redirect(request.get_full_path())
    offers = offers_for(entry) if entry and entry.original and not problem else []
    context = {
        "entry": entry,
        "text": request.POST.get("text", entry and entry.text),
        "problem": problem,
        "offers": offers,
        "back": back_to_list(request, "history")["Location"],
    }
    return render(request, "dictation/correction.html", context)


def _save(request: HttpRequest, entry: HistoryEntry | None) -> HttpResponse:
    if not entry:
        raise OwnerError(f"{GONE} Copy your text if you still need it.")
    text = unicodedata.normalize("NFC", clean_text(request.POST["text"]))
    if "restore" in request.POST:
        text = entry.original or entry.text
    if not text:
        raise OwnerError("The text can't be empty. To remove the dictation, delete it in History.")
    if len(text) > max(MAX_LENGTH, len(entry.text)):
        raise OwnerError(f"A dictation has {MAX_LENGTH:,} characters at most.")
    if text != entry.text and is_stale(request.POST, "text", entry.text):
        raise OwnerError("It was corrected somewhere else meanwhile. Save again to replace that.")
    entry.correct(text)
    messages.success(request, "Saved.")
    if offers_for(entry):
        return redirect(request.get_full_path())
    return back_to_list(request, "history")


@transaction.atomic
def _accept(request: HttpRequest, entry: HistoryEntry) -> None:
    """Does only what the page promised."""
    offer = next((o for o in offers_for(entry) if o.promise == request.POST["offer"]), None)
    if not offer or offer.overwrites() not in ("", request.POST.get("overwrites")):
        raise OwnerError("The text or your vocabulary has changed meanwhile. Nothing was added.")
    terms.add(offer.terms)
    messages.success(request, "Added to your vocabulary.")
