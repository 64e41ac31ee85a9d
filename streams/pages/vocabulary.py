from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import Truncator
from django.views.decorators.http import require_POST

from common.errors import OwnerError
from common.pages.lists import back_to_list
from streams import term_lines, terms
from streams.models import Term

PAGE_LENGTH = 100
SHOWN_LENGTH = 60
SHOWN_READINGS = 5


def page(request: HttpRequest) -> HttpResponse:
    if "undo" in request.POST:
        return _undo(request)
    query = request.GET.get("q", "").strip()
    if "remove" in request.POST:
        return _remove_many(request, terms.search(query))
    typed, problem = request.POST.get("entries", ""), ""
    if request.method == "POST":
        try:
            if "heard" in request.POST:
                heard, written = request.POST["heard"], request.POST.get("written", "")
                return _add(request, [term_lines.replacement(heard, written)])
            return _add(request, term_lines.parse_file(typed.encode()))
        except OwnerError as error:
            problem = str(error)
    context = {
        "page": Paginator(terms.search(query), PAGE_LENGTH).get_page(request.GET.get("page")),
        "query": query,
        "typed": typed,
        "snippet_problem" if "heard" in request.POST else "problem": problem,
        "max_bytes": term_lines.LARGEST_FILE,
        "undoable": [(key, _told(changes)) for key, changes in terms.undoable.items() if changes],
    }
    return render(request, "streams/vocabulary.html", context)


@require_POST
def remove(request: HttpRequest, term_id: int) -> HttpResponse:
    if term := Term.objects.filter(id=term_id).first():
        terms.remove_undoably(term)
    return back_to_list(request, "vocabulary")


def _remove_many(request: HttpRequest, found: list[Term]) -> HttpResponse:
    if request.POST["remove"] != "all":
        ticked = {*request.POST.getlist("ticked")}
        found = [term for term in found if str(term.id) in ticked]
        if not ticked:
            messages.warning(request, "Tick the entries to remove first.")
    terms.remove_undoably(*found)
    return back_to_list(request, "vocabulary")


def _add(request: HttpRequest, parsed: list[Term]) -> HttpResponse:
    if not parsed:
        raise OwnerError("There is nothing to add. Write a term, or: heard -> written.")
    added = terms.add(parsed)
    if added.new or not added.replaced:
        messages.success(request, f"Added {added.new}." if added.new else "You have that already.")
    if readings := term_lines.readings(parsed):
        if more := len(readings[SHOWN_READINGS:]):
            readings[SHOWN_READINGS:] = [f"And {more} more, in the list below."]
        messages.info(request, "\n".join(readings), extra_tags="lines")
    for warning in term_lines.list_warnings(parsed):
        messages.warning(request, warning)
    # Not to a search, which could hide what was added.
    return redirect("vocabulary")


def _undo(request: HttpRequest) -> HttpResponse:
    try:
        terms.undo(request.POST["undo"])
    except OwnerError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, "Undone.")
    return back_to_list(request, "vocabulary")


def _told(changes: list[terms.Change]) -> str:
    old, new = changes[0]
    more = f" and {len(changes) - 1} more" if changes[1:] else ""
    return f"{'Overwrote' if new else 'Removed'} “{Truncator(str(old)).chars(SHOWN_LENGTH)}”{more}."
