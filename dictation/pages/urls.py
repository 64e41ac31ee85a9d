from django.urls import path

from dictation.pages import correction, history, home, hotkeys, status, styles

urlpatterns = [
    path("listening/", status.listening, name="listening"),
    path("readiness/", status.readiness, name="readiness"),
    path("dictation/", styles.page, name="dictation"),
    path("dictation/try/", styles.try_sentence, name="try-style"),
    path("dictation/hotkeys/", hotkeys.section, name="hotkeys"),
    path("dictation/hotkeys/pause/", hotkeys.pause, name="pause-hotkeys"),
    path("history/", history.history, name="history"),
    path("history/recent/", home.recent, name="recent-dictations"),
    path("history/recent/clear/", home.clear, name="clear-spoken"),
    path("history/forget/", history.forget, name="forget"),
    path("history/<int:entry_id>/", correction.page, name="correct-dictation"),
    path("history/<int:entry_id>/forget/", history.forget, name="forget"),
]
sockets = [path("dashboard/microphone/", home.KeepingMicrophone.as_asgi())]
