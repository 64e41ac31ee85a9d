from django.http import HttpRequest
from django.urls import reverse

PAGES = (
    ("Home", "home"),
    ("Dictation", "dictation"),
    ("History", "history"),
    ("Meetings", "meetings"),
    ("Vocabulary", "vocabulary"),
    ("Models", "models"),
    ("Developer", "developer"),
    ("Settings", "settings"),
)


def navigation(request: HttpRequest) -> dict[str, object]:
    links = [(title, reverse(name)) for title, name in PAGES]
    # Devices are managed in the admin, which is reached from the Developer page.
    path = reverse("developer") if request.path_info.startswith("/admin/") else request.path
    current = max((url for _, url in links if path.startswith(url)), key=len, default=None)
    if not request.resolver_match:
        current = None
    return {"navigation": [(title, url, url == current) for title, url in links]}
