import asyncio
import json
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from subprocess import PIPE

from playwright.sync_api import expect

from devices.models import Device
from devices.network.pairing import REPLACED, Pairing
from streams.audio import pcm
from tests.support.hex import Hex, eventually
from tests.support.hosts import COMPUTER, offer, store_and_apply
from tests.support.sockets import Socket
from tests.support.speech import SENTENCE, say, words

REFUSED = 401, "unauthorized"
BROWSE = """
import sys, time, zeroconf
with zeroconf.Zeroconf() as bonjour:
    found = []
    note = lambda name, **_: found.append(name)
    zeroconf.ServiceBrowser(bonjour, "_hex._tcp.local.", [note])
    deadline = zeroconf.current_time_millis() + float(sys.argv[1]) * 1000
    while not found and zeroconf.current_time_millis() < deadline:
        time.sleep(0.05)
    for service in (bonjour.get_service_info("_hex._tcp.local.", n, 20_000) for n in found[:1]):
        print(*service.parsed_addresses(), service.port)
"""


def run(coroutine):
    with ThreadPoolExecutor() as pool:  # Playwright may hold this thread's event loop.
        return pool.submit(asyncio.run, coroutine).result()


def test_a_bridge_on_another_host_pairs_and_gets_its_text(hosts, hex, prepared, board, tmp_path):
    hosts[0].adopt(hex).start("--model", prepared("parakeet_v3"))
    assert "network.enabled" in hex.run("pair", "Kitchen").stderr
    store_and_apply(hex, "network.enabled", True)
    shown = json.loads(hex("pair", "Kitchen", "--allow", "audio", "--json"))
    code, fingerprint = shown.pop("code"), board.fingerprint()
    assert shown == {"fingerprint": fingerprint, "port": 17421}
    other = hosts[1].adopt(Hex(tmp_path / "other"))
    command = "bridge", "pair", f"{COMPUTER}:17421", "--code", code, "--fingerprint"
    assert other.run(*command, "0" * 64).stderr.endswith("nothing was sent.\n")
    assert "not paired" in other.run("bridge", "trust", fingerprint).stderr
    assert "Kitchen" in other(*command, bytes.fromhex(fingerprint).hex(":").upper())
    assert "used" in other.run(*command, fingerprint).stderr
    assert words(other("bridge", "stdin", stdin=pcm.to_s16le(say()))) == words(SENTENCE)
    stored = other.data / "hexsite-pairing.json"
    for file in (stored, hex.data / "hexsite-tls.pem"):
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
    token = json.loads(stored.read_bytes())["token"]
    with Socket(board, token) as socket:
        assert words(socket.transcribe(say())["text"]) == words(SENTENCE)
    assert hex("network", "new-certificate") == board.fingerprint() != fingerprint
    assert "hex bridge trust FINGERPRINT" in other.run("bridge", "stdin").stderr
    before = stored.read_bytes()
    assert "another fingerprint" in other.run("bridge", "trust", "0" * 64).stderr
    assert stored.read_bytes() == before
    other("bridge", "trust", board.fingerprint())
    assert words(other("bridge", "stdin", stdin=pcm.to_s16le(say()))) == words(SENTENCE)
    written = b"".join(f.read_bytes() for f in (hex.log, *hex.data.glob("hexsite.sqlite3*")))
    assert code.encode() not in written
    assert token.encode() not in written


def test_a_code_works_once_in_a_race_and_not_after_five_wrong_ones(site):
    server, board, _ = site
    assert board.pair("00000000").refusal == REFUSED
    code = offer(server)["code"]
    assert board.pair(5).refusal == (400, "bad_request")
    assert [board.pair(wrong).refusal for wrong in ("", "x", "\ud800", f"{code}0")] == [REFUSED] * 4
    connections = [board.connect() for _ in range(8)]
    board.connect = connections.pop
    with ThreadPoolExecutor(8) as pool:
        replies = sorted(pool.map(board.pair, [code] * 8), key=lambda reply: reply.status)
    del board.connect
    assert [reply.status for reply in replies] == [201] + [401] * 7
    assert {**replies[0].json, "token": ""} == {
        "token": "",
        "name": "Board",
        "permissions": ["audio"],
    }
    assert "already exists" in offer(server)["message"]
    code = offer(server, "Second")["code"]
    assert [board.pair(guess).refusal for guess in [*"12345", code]] == [REFUSED] * 6
    assert server.post("/v1/pair", {"code": code}).refusal == (404, "not_found")


def test_a_code_runs_out(monkeypatch):
    monkeypatch.setattr(Device, "draft", lambda name, permissions: None)
    monkeypatch.setattr("devices.network.pairing.SECONDS", 0.01)
    pairing = Pairing(lambda: None)

    async def redeem_late():
        code = await pairing.open("Board", ["audio"])
        await asyncio.sleep(0.02)
        return await pairing.redeem(code)

    assert run(redeem_late()) is None
    assert pairing.outcome == "The code has run out."


def test_bonjour_advertises_only_while_pairing_is_open(site):
    server, board, hosts = site

    def is_silent():
        return ":5353" not in hosts[0].run("ss", "-uan")

    def browse(seconds):
        return hosts[1].run(sys.executable, "-c", BROWSE, str(seconds)).split()

    eventually(is_silent, 20)
    assert browse(1.5) == []
    code = offer(server)["code"]
    assert browse(30) == [COMPUTER, "17421"]
    assert board.pair(code).status == 201
    eventually(is_silent, 20)
    assert browse(1.5) == []
    assert is_silent()


def test_the_dashboard_pairs_and_names_who_streams(server, open_dashboard, tmp_path):
    server.set(network__address="127.0.0.1", network__port=0)
    page = open_dashboard(server, "Developer")
    page.get_by_role("link", name="Turn it on").click()
    expect(page.locator("#network")).to_contain_text("no outside security review")
    page.get_by_label("Let paired devices connect").check()
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Developer").click()
    page.get_by_role("link", name="Pair a device").click()
    page.get_by_label("Name").fill("<i>Hall</i>")
    page.get_by_role("button", name="Show the code").click()
    expect(page.locator(".qr svg")).to_be_visible()
    expect(page.get_by_role("timer")).to_contain_text("1:5")
    earlier, page = page, page.context.new_page()
    page.goto(earlier.url.partition("?")[0])
    page.get_by_label("Name").fill("<i>Hall</i>")
    page.get_by_role("button", name="Show the code").click()
    expect(earlier.locator("main")).to_contain_text(REPLACED)
    expect(earlier.locator("#code")).to_have_count(0)
    other = Hex(tmp_path / "other")
    other(*page.locator("#command").inner_text().split()[1:])
    expect(page.locator("main")).to_contain_text("<i>Hall</i> is paired")
    server.script(stall=True)
    with other.spawn("bridge", "stdin", stdin=PIPE, stdout=PIPE) as bridge:
        bridge.stdin.write(pcm.to_s16le(say()))
        bridge.stdin.flush()
        expect(page.locator("#listening")).to_contain_text("Audio from <i>Hall</i> at 127.0.0.1")
        bridge.kill()


def test_a_replaced_code_does_not_share_the_new_ones_outcome(monkeypatch):
    monkeypatch.setattr(Device, "draft", lambda name, permissions: None)
    pairing = Pairing(lambda: None)
    assert pairing.outcome_of("from before a restart") == ""

    def open_offer():
        run(pairing.open("Board", ["audio"]))
        return pairing.offer.id

    old, new = open_offer(), open_offer()
    assert (pairing.outcome_of(old), pairing.outcome_of(new)) == (REPLACED, None)
    pairing.close("Board is paired.")
    assert (pairing.outcome_of(old), pairing.outcome_of(new)) == (REPLACED, "Board is paired.")
