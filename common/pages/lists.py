from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse


def back_to_list(request: HttpRequest, name: str) -> HttpResponse:
    """Returns to the page of the list that a form was on."""
    query = {"page": request.GET.get("page"), "q": request.GET.get("q")}
    return redirect(reverse(name, query={key: value for key, value in query.items() if value}))
