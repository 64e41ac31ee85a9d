from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from streams import terms
from streams.errors import OwnerError
from streams.models import Term

PAGE_LENGTH = 100


def page(request: HttpRequest) -> HttpResponse:
    typed, problem = request.POST.get("entries", ""), ""
    if request.method == "POST":
        try:
            new = terms.add(terms.parse_lines(typed.splitlines()))
        except OwnerError as error:
            problem = str(error)
        else:
            messages.success(request, f"Added {new}." if new else "Saved.")
            return redirect("vocabulary")
    shown = Paginator(Term.objects.all(), PAGE_LENGTH).get_page(request.GET.get("page"))
    context = {"page": shown, "typed": typed, "problem": problem}
    return render(request, "streams/vocabulary.html", context)


@require_POST
def remove(request: HttpRequest, term_id: int) -> HttpResponse:
    Term.objects.filter(id=term_id).delete()
    return redirect("vocabulary")
