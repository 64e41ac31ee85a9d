from django.urls import path

from streams.pages import home, level, models, vocabulary

urlpatterns = [
    path("status/", home.status, name="status"),
    path("models/", models.page, name="models"),
    path("models/<name>/<action>/", models.act, name="model-action"),
    path("vocabulary/", vocabulary.page, name="vocabulary"),
    path("vocabulary/<int:term_id>/remove/", vocabulary.remove, name="remove-term"),
]
sockets = [path("dashboard/level/", level.LevelMeter.as_asgi())]
