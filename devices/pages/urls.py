from django.urls import path

from devices.pages import developer, network

urlpatterns = [
    path("developer/", developer.page, name="developer"),
    path("developer/connected/", developer.connected, name="connected"),
    path("developer/connected/<int:visit_id>/disconnect/", developer.disconnect, name="disconnect"),
    path("developer/devices/", developer.part, {"name": "device_list"}, name="devices"),
    path("developer/activity/", developer.part, {"name": "activity"}, name="activity"),
    path("developer/token/", developer.owner_token, name="owner-token"),
    path("developer/typing/", developer.typing, name="typing"),
    path("developer/network/", network.status, name="network"),
    path("developer/network/certificate/", network.new_certificate, name="new-certificate"),
    path("developer/pair/", network.pair, name="pair"),
    path("developer/pair/<offer_id>/outcome/", network.outcome, name="pair-outcome"),
    path("developer/test/", developer.test_interface, name="test-interface"),
]
