from django.urls import path

from streams.api import dictations, server, streams, transcriptions

urlpatterns = [
    path("health", server.health),
    path("capabilities", server.capabilities),
    path("models", server.models),
    path("models/<name>/prepare", server.prepare),
    path("transcriptions", transcriptions.transcribe),
    path("dictations", dictations.create),
    path("dictations/<dictation_id>/levels", dictations.levels),
    path("dictations/<dictation_id>/audio", dictations.audio),
    path("dictations/<dictation_id>/finish", dictations.finish),
    path("dictations/<dictation_id>/heartbeat", dictations.heartbeat),
    path("dictations/<dictation_id>/cancel", dictations.cancel),
    path("streams", streams.create),
    path("streams/<stream_id>/audio", streams.audio),
    path("streams/<stream_id>/events", streams.events),
    path("streams/<stream_id>/finish", streams.finish),
    path("streams/<stream_id>/heartbeat", streams.heartbeat),
    path("streams/<stream_id>/cancel", streams.cancel),
]
