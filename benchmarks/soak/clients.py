"""Programs and devices. Each method is one turn, and raises if the server breaks a rule."""

import threading
from contextlib import ExitStack, closing, suppress

from tests.support.hex import Refused
from tests.support.sockets import BINARY, TEXT, Socket
from tests.support.streams import CREATE, StreamClient, pieces

MANNERS = {"polite": 80, "cancels": 6, "vanishes": 4, "never reads": 4, "garbage": 5, "stalls": 1}
SWITCHING = ("model-changed", "model-not-loaded", "stream-ended", "stream-not-found")
SESSION_ENDINGS = ("no_result", "unavailable", "bad_frame", "idle_timeout")
PATHS = "/streams", "/v1/sessions/x/stop", "/v1/audio/transcriptions", "/dashboard/sign-in/", "/%00"


def manner_of(chance):
    return chance.choices([*MANNERS], [*MANNERS.values()])[0]


class Clients:
    def __init__(self, server, speech, tally):
        self.server, self.speech, self.tally = server, speech, tally
        self.token = server.add_device()

    def stream(self, chance):
        manner = manner_of(chance)
        try:
            stream = StreamClient(self.server)
        except Refused as refused:
            _, code = refused.reply.refusal
            assert code in (*SWITCHING, "stream-busy"), code
            self.tally[f"refused: {code}"] += 1
            return
        self.tally[f"stream: {manner}"] += 1
        with closing(stream.events()) as events:
            for piece in pieces(self.speech, 1):
                garbled = piece[: chance.randrange(1, len(piece))] if manner == "garbage" else piece
                assert stream.post("audio", garbled).status in (204, 400, 404, 409)
            if manner == "stalls":
                return
            if manner == "vanishes":
                token = "X-Hex-Stream-Token: " + stream.created["ownerToken"]
                events.close()
                self.server.raw(f"POST {stream.path}/finish HTTP/1.1", token).close()
                return
            reply = stream.post("cancel" if manner == "cancels" else "finish")
            assert reply.status in (200, 204) or reply.json["code"] in SWITCHING, reply.body
            if manner != "never reads" and events.response.status == 200:
                kinds = [event["type"] for event in events]
                assert [k for k in kinds if k in ("final", "error", "cancelled")] == kinds[-1:]

    def session(self, chance):
        manner, socket = manner_of(chance), Socket(self.server, self.token)
        if (ready := socket.op("start").result())["type"] != "ready":
            assert ready["error"]["code"] in ("busy", "unavailable"), ready
            self.tally[f"refused: {ready['error']['code']}"] += 1
            socket.close()
            return
        self.tally[f"session: {manner}"] += 1
        socket.speak(self.speech, 0.5)
        if manner == "stalls":
            threading.Timer(15, socket.close).start()
            return
        with socket:
            if manner == "garbage":
                socket.send(chance.randbytes(51).hex().encode()[1:], chance.choice([TEXT, BINARY]))
            if manner != "vanishes":
                socket.op("cancel" if manner == "cancels" else "end")
            if manner not in ("vanishes", "never reads"):
                while "session" not in (event := socket.result()):
                    pass
                assert event["type"] != "error" or event["error"]["code"] in SESSION_ENDINGS, event

    def garbage(self, chance):
        self.tally["garbage request"] += 1
        noise = chance.randbytes(chance.randrange(1, 900))
        kind = chance.choice(
            ["application/json", "multipart/form-data; boundary=", "a/b; charset=x"]
        )
        token = chance.choice([None, self.token, self.server.token])
        reply = self.server.post(
            chance.choice(PATHS), noise, token=token, headers={"Content-Type": kind}
        )
        assert reply.status < 500 or reply.status == 503, reply.body
        with self.server.connect() as connection, suppress(ConnectionError):
            connection.sendall(noise)

    def all_places_are_free(self, places):
        with ExitStack() as sockets:
            opened = [sockets.enter_context(Socket(self.server, self.token)) for _ in range(places)]
            ready = all(socket.op("start").result()["type"] == "ready" for socket in opened)
        made = [self.server.post("/streams", CREATE) for _ in range(places)]
        for reply in (reply for reply in made if reply.status == 201):
            headers = {"X-Hex-Stream-Token": reply.json["ownerToken"]}
            self.server.post(f"/streams/{reply.json['id']}/cancel", headers=headers)
        return ready and all(reply.status == 201 for reply in made)
