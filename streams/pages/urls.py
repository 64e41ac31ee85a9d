from django.urls import path

from streams.pages import level, models, status, vocabulary

urlpatterns = [
    path("updates/", status.updates, name="updates"),
    path("status/", status.cards, name="status"),
    path("models/", models.page, name="models"),
    path("models/<name>/<action>/", models.act, name="model-action"),
    path("vocabulary/", vocabulary.page, name="vocabulary"),
    path("vocabulary/<int:term_id>/remove/", vocabulary.remove, name="remove-term"),
]
sockets = [path("dashboard/level/", level.LevelMeter.as_asgi())]
