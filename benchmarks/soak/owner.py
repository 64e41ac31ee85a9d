"""What the owner does meanwhile. Each method is one turn."""

import time
from contextlib import closing

from tests.support.hex import eventually
from tests.support.meetings import show
from tests.support.sockets import Socket

REAL_MODEL = "parakeet_v3"
REAL_SECONDS = 8
PAGES = "", "status/", "history/", "meetings/", "vocabulary/", "models/", "developer/", "listening/"


class Owner:
    def __init__(self, server, sound, speech, tally):
        self.server, self.sound, self.speech, self.tally = server, sound, speech, tally
        self.real_model_is_held = False
        reply = server.get(server("open", "--print").partition(str(server.port))[2], token=None)
        cookies = (
            cookie.partition(";")[0].strip() for cookie in reply.headers.get_all("Set-Cookie")
        )
        self._browser = {"token": None, "headers": {"Cookie": "; ".join(cookies)}}

    def dictate(self, chance):
        assert self.server.control("dictate", action="start").status == 200
        self.sound.play(self.speech[:16000])
        # With no screen the text can't be typed, which is reported as 409.
        action = chance.choice(["stop", "stop", "cancel"])
        assert self.server.control("dictate", action=action).status in (200, 409)
        self.tally["dictation"] += 1

    def browse(self, chance):
        with closing(self.server.events("/dashboard/updates/", **self._browser)) as tab:
            assert tab.response.status == 200
            assert (
                self.server.get(f"/dashboard/{chance.choice(PAGES)}", **self._browser).status == 200
            )
            time.sleep(chance.random())
        self.tally["dashboard tab"] += 1

    def revoke(self, chance):
        with Socket(self.server, self.server.add_device(name="Brief")) as socket:
            socket.op("start").speak(self.speech)
            self.server("devices", "revoke", "Brief")
            while socket.event():
                pass
        self.tally["revocation"] += 1

    def meet(self, chance):
        meeting = self.server("meetings", "start")
        self.sound.play(self.speech, "speakers")
        time.sleep(chance.uniform(10, 60))
        self.server("meetings", "stop")
        eventually(lambda: show(self.server, meeting)["meeting"]["status"] == "complete", 120, 2)
        assert show(self.server, meeting)["entries"]
        self.tally["meeting"] += 1

    def switch_model(self, chance):
        self.real_model_is_held = True
        for model in (REAL_MODEL, chance.choice(["whisper_tiny", "whisper_base"])):
            self.server.set(model=model)
            self.server.wait_until_ready()
            time.sleep(REAL_SECONDS if model == REAL_MODEL else 1)
            self.tally["model switch"] += 1
        self.real_model_is_held = False
