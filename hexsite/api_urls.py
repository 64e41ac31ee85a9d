"""Routes for programs and for the `hex` command. Their guards say who may call each."""

from django.urls import include, path

from hexsite.dashboard import signin

urlpatterns = [
    path("", include("streams.api.urls")),
    path("", include("dictation.api.urls")),
    path("", include("meetings.api.urls")),
    path("", include("meetings.api.reading")),
    path("v1/", include("devices.v1.urls")),
    path("control/", include("streams.api.control")),
    path("control/", include("dictation.control")),
    path("control/", include("devices.network.views")),
    path("control/", include("hexsite.server.overview")),
    path("control/sign-in-link", signin.new_link),
]
