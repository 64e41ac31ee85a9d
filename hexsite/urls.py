"""The dashboard's routes."""

from django.urls import include, path
from django.views.generic import RedirectView

from devices.admin import site
from hexsite.dashboard import home, signin

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="home")),
    path("admin/logout/", signin.sign_out),
    path("admin/", site.urls),
    path("dashboard/", home.page, name="home"),
    path("dashboard/sign-in/", signin.sign_in, name="sign-in"),
    path("dashboard/sign-in/<secret>", signin.follow_link),
    path("dashboard/sign-out/", signin.sign_out, name="sign-out"),
    path("dashboard/session/", signin.session),
    path("dashboard/proof/", signin.proof),
    path("dashboard/meetings/", include("meetings.pages.urls")),
    path("dashboard/", include("streams.pages.urls")),
    path("dashboard/", include("common.pages.urls")),
    path("dashboard/", include("dictation.pages.urls")),
    path("dashboard/", include("devices.pages.urls")),
]
handler400 = "hexsite.dashboard.middleware.bad_request"
handler500 = "hexsite.dashboard.middleware.unhandled"
