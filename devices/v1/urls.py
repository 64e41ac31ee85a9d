from django.urls import path

from devices.v1 import audio, capabilities

urlpatterns = [path("capabilities", capabilities.capabilities)]
sockets = [path("v1/audio", audio.AudioConsumer.as_asgi())]
