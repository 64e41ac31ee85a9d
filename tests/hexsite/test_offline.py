import json

from tests.support.hosts import two_hosts
from tests.support.meetings import imported, once
from tests.support.sockets import Socket
from tests.support.speech import SENTENCE, encode, say, words


def test_with_a_prepared_model_not_one_packet_leaves(hex, prepared):
    models = prepared("parakeet_v3"), prepared("whisper_base")
    hex.environment = {k: v for k, v in hex.environment.items() if not k.lower().endswith("proxy")}
    with two_hosts() as (computer, _):
        computer.adopt(hex).start("--no-browser", "--model", models[0], command="start")
        with Socket(hex, hex.add_device()) as socket:
            assert words(socket.transcribe(say())["text"]) == words(SENTENCE)
        assert hex.post(f"/transcriptions?model={models[1]}", encode(say())).status == 200
        assert hex.get("/dashboard/sign-in/", token=None).status == 200
        once(hex, imported(hex, say()))
        hex.stop()
        [cable] = json.loads(computer.run("ip", "-json", "-stats", "link", "show", "cable"))
        assert cable["stats64"]["tx"]["packets"] == 0
        # A resolver or a proxy on loopback would not show on the cable.
        rows = [row.split() for row in computer.run("cat", "/proc/net/snmp").splitlines()]
        counts = {
            names[0] + name: value
            for names, values in zip(rows[::2], rows[1::2], strict=True)
            for name, value in zip(names, values, strict=True)
        }
        assert (counts["Udp:OutDatagrams"], counts["Tcp:AttemptFails"]) == ("0", "0")
