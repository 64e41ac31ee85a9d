from django.urls import path

from dictation.api import views
from dictation.api.session import DictationSession
from streams.api import owned

urlpatterns = [
    path("dictations", views.create),
    path("dictations/<number>/levels", views.levels),
    path("dictations/<number>/audio", views.audio),
    path("dictations/<number>/finish", views.finish),
    path("dictations/<number>/heartbeat", owned.heartbeat, {"kind": DictationSession}),
    path("dictations/<number>/cancel", owned.cancel, {"kind": DictationSession}),
]
