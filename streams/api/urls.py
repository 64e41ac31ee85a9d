from django.urls import path

from streams.api import owned, server, streams, transcriptions
from streams.api.stream_session import Stream

urlpatterns = [
    path("health", server.health),
    path("capabilities", server.capabilities),
    path("models", server.models),
    path("models/<name>/prepare", server.prepare),
    path("transcriptions", transcriptions.transcribe),
    path("streams", streams.create),
    path("streams/<number>/audio", streams.audio),
    path("streams/<number>/events", streams.events),
    path("streams/<number>/finish", streams.finish),
    path("streams/<number>/heartbeat", owned.heartbeat, {"kind": Stream}),
    path("streams/<number>/cancel", owned.cancel, {"kind": Stream}),
]
