"""What became of the forms that this browser sent, so that none adds or pairs a device anew."""

from django.http import HttpRequest

SESSION_KEY = "device-forms"
REMEMBERED = 50


def remember(request: HttpRequest, form: str, result: str) -> None:
    sent = {**request.session.get(SESSION_KEY, {}), form: result}
    request.session[SESSION_KEY] = dict([*sent.items()][-REMEMBERED:])


def earlier_result(request: HttpRequest, form: str) -> str | None:
    sent: dict[str, str] = request.session.get(SESSION_KEY, {})
    return sent.get(form)
