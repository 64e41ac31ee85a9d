"""A real X server, window manager, accessibility bus and sound server, all of our own."""

import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from tests.support.hex import eventually
from tests.support.programs import need
from tests.support.speech import encode


class Programs:
    def __init__(self, folder):
        self.folder, self.environment, self._processes = Path(folder), {}, []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()

    def stop(self):
        while self._processes:
            with self._processes.pop() as process, suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)

    def spawn(self, program, *arguments, **options):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        environment = {**os.environ, "LC_ALL": "C.UTF-8", **self.environment}
        command = [need(program), *map(str, arguments)]
        options = {**quiet, "env": environment, "start_new_session": True, **options}
        self._processes.append(subprocess.Popen(command, **options))
        return self._processes[-1]

    def run(self, program, *arguments):
        """What it printed, or None if it failed."""
        process = self.spawn(program, *arguments, stdout=subprocess.PIPE)
        printed = self._processes.pop().communicate(timeout=120)[0]
        return None if process.returncode else printed.decode().strip()


class Sound(Programs):
    """PulseAudio with a microphone, which is spoken into through `voice`, and `speakers`."""

    def start(self):
        self.environment = {
            "PULSE_SERVER": f"unix:{self.folder}/sound",
            "HOME": str(self.folder),
            "XDG_RUNTIME_DIR": str(self.folder),
        }
        modules = [
            f"module-native-protocol-unix auth-anonymous=1 socket={self.folder}/sound",
            "module-null-sink sink_name=speakers norewinds=1",
            "module-null-sink sink_name=voice norewinds=1",
        ]
        self.spawn("pulseaudio", "-n", "--exit-idle-time=-1", *(f"--load={m}" for m in modules))
        eventually(lambda: self.run("pactl", "set-default-sink", "speakers") is not None)
        self.plug_in()
        return self

    def plug_in(self):
        self._microphone = self.run(
            "pactl", "load-module", "module-remap-source", "master=voice.monitor", "source_name=mic"
        )
        self.run("pactl", "set-default-source", "mic")

    def unplug(self):
        self.run("pactl", "unload-module", self._microphone)

    def play(self, samples, sink="voice"):
        (self.folder / f"{sink}.wav").write_bytes(encode(samples))
        assert (
            self.run("paplay", "--latency-msec=50", f"--device={sink}", self.folder / f"{sink}.wav")
            == ""
        )

    def recordings(self):
        """How many programs have a source open."""
        listed = self.run("pactl", "list", "short", "source-outputs") or ""
        return listed.count("protocol-native")


class Screen(Programs):
    def start(self):
        server = self.spawn("Xvfb", "-displayfd", 1, "-noreset", stdout=subprocess.PIPE)
        self.environment = {
            "DISPLAY": f":{int(server.stdout.readline())}",
            "XDG_RUNTIME_DIR": str(self.folder),
            "GTK_MODULES": "",
            "NO_AT_BRIDGE": "",
        }
        bus = self.spawn("dbus-daemon", "--session", "--print-address", stdout=subprocess.PIPE)
        self.environment["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().decode().strip()
        self.spawn("openbox")
        eventually(lambda: self.run("xdotool", "get_num_desktops"))
        self._windows = 0
        return self

    def key(self, *commands):
        assert self.run("xdotool", *commands) is not None

    def find(self, name):
        return self.run("xdotool", "search", "--onlyvisible", "--name", f"^{name}$")

    def focus(self, name):
        window = eventually(lambda: self.find(name))
        eventually(
            lambda: (
                self.run("xdotool", "windowactivate", window) is not None
                and self.run("xdotool", "getwindowfocus") == window
            )
        )

    def terminal(self):
        """An xterm that writes every byte typed into it to a file."""
        self._windows += 1
        return Terminal(self, f"terminal-{self._windows}")


class Terminal:
    def __init__(self, screen, name):
        self.screen, self.name, self.file = screen, name, screen.folder / name
        script = f"stty raw -echo; exec cat > {self.file}"
        self.process = screen.spawn("xterm", "-u8", "-T", name, "-e", "sh", "-c", script)
        eventually(self.file.exists)
        screen.focus(name)

    @property
    def text(self):
        return self.file.read_bytes().decode(errors="replace")

    def all_text(self):
        """Types a mark, so that whatever was sent before it has surely arrived."""
        self.screen.focus(self.name)
        self.screen.key("key", "Return")
        eventually(lambda: self.text.endswith("\r"))
        return self.text.removesuffix("\r")


def pause(seconds):
    """For gestures, whose timing is their meaning."""
    time.sleep(seconds)
