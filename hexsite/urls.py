"""Routes for programs, which carry a token. The gate's table says who may call each."""

from django.urls import include, path

urlpatterns = [
    path("", include("streams.api.urls")),
    path("control/", include("streams.api.control")),
]
