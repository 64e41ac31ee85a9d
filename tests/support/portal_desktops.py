"""GNOME and KDE without a screen, each with a session bus and portals of its own."""

import os
import shutil
import subprocess
from contextlib import suppress

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from dictation.desktop.wayland.wire import WaylandSocket
from tests.support.desktop import FOLDERS, Programs
from tests.support.hex import PATIENCE, eventually
from tests.support.programs import need

ESCAPE, TAB, ENTER, SPACE, ALT, CONTROL = 0xFF1B, 0xFF09, 0xFF0D, 0x20, 0xFFE9, 0xFFE3
SHIFT, SUPER, F9 = 0xFFE1, 0xFFEB, 0xFFC6
# Where these keys are on an American keyboard, as Linux numbers them.
KEYCODES = {ESCAPE: 1, TAB: 15, ENTER: 28, SPACE: 57, ALT: 56, CONTROL: 29, SHIFT: 42, SUPER: 125}
for row, first in ("1234567890", 2), ("qwertyuiop", 16), ("asdfghjkl", 30), ("zxcvbnm", 44):
    KEYCODES |= {ord(letter): first + place for place, letter in enumerate(row)}
KEYCODES |= {0xFFBE + place: 59 + place for place in range(10)}  # F1 to F10.
# It starts no service by itself, so a test runs only the programs that it names.
BUS = """<busconfig>
  <type>session</type><listen>unix:path={folder}/bus</listen><auth>EXTERNAL</auth>
  <policy context="default">
    <allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/>
  </policy>
</busconfig>"""


class PortalDesktop(Programs):
    name = backend = ""

    def start(self):
        self.environment = {
            **dict.fromkeys((*FOLDERS, "XDG_DATA_HOME", "XDG_CACHE_HOME"), str(self.folder)),
            "XDG_CURRENT_DESKTOP": self.name,
            "XDG_SESSION_TYPE": "wayland",
            "DISPLAY": "",
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.folder}/bus",
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={self.folder}/bus",
            "GSETTINGS_BACKEND": "keyfile",
            "GSK_RENDERER": "cairo",
            "GDK_BACKEND": "wayland",
            "GTK_MODULES": "",
            "NO_AT_BRIDGE": "",
            "QT_QPA_PLATFORM": "wayland",
            "QT_QUICK_BACKEND": "software",
            "LP_NUM_THREADS": "1",
        }
        (self.folder / "bus.conf").write_text(BUS.format(folder=self.folder))
        options = f"--config-file={self.folder}/bus.conf", "--print-address"
        self.spawn("dbus-daemon", *options, stdout=subprocess.PIPE).stdout.readline()
        self.bus = open_dbus_connection(self.environment["DBUS_SESSION_BUS_ADDRESS"])
        # One bus serves for accessibility too.
        self.environment["AT_SPI_BUS_ADDRESS"] = self.environment["DBUS_SESSION_BUS_ADDRESS"]
        self.serve("org.a11y.atspi.Registry", "/usr/libexec/at-spi2-registryd")
        self.start_compositor()
        self.wait(lambda: (self.folder / "screen").exists())
        self.environment["WAYLAND_DISPLAY"] = "screen"
        self.serve(
            "org.freedesktop.impl.portal.PermissionStore", "/usr/libexec/xdg-permission-store"
        )
        self.serve(f"org.freedesktop.impl.portal.desktop.{self.name.lower()}", self.backend)
        self.serve("org.freedesktop.portal.Desktop", "/usr/libexec/xdg-desktop-portal")
        return self

    def __exit__(self, *error):
        super().__exit__(*error)
        if hasattr(self, "bus"):
            self.bus.close()

    def spawn(self, program, *arguments, **options):
        """What the programs complain of is in `log`. They inherit nothing of a real desktop."""
        ours = {name: value for name, value in self.environment.items() if value}
        ours |= {"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8"}
        with (self.folder / "log").open("ab") as log:
            return super().spawn(program, *arguments, **{"stderr": log, "env": ours, **options})

    def wait(self, condition):
        return eventually(condition, PATIENCE)

    def serve(self, name, *command):
        process = self.spawn(*command)
        self.wait(lambda: process.poll() is not None or self.has(name))
        assert self.has(name), (self.folder / "log").read_text()

    def has(self, name):
        return self.bus.send_and_get_reply(message_bus.NameHasOwner(name)).body[0]

    def call(self, address, method, signature=None, *arguments):
        message = new_method_call(address, method, signature, arguments)
        return unwrap_msg(self.bus.send_and_get_reply(message, timeout=PATIENCE))

    def press(self, *keysyms):
        """As the owner would: all go down in order, and come up in reverse."""
        for keysym in keysyms:
            self.key(keysym, True)
        for keysym in reversed(keysyms):
            self.key(keysym, False)


class Gnome(PortalDesktop):
    name, backend = "GNOME", "/usr/libexec/xdg-desktop-portal-gnome"
    REMOTE = "org.gnome.Mutter.RemoteDesktop"
    SHELL = DBusAddress("/org/gnome/Shell", "org.gnome.Shell", "org.freedesktop.DBus.Properties")

    def start_compositor(self):
        settings = self.folder / "glib-2.0/settings/keyfile"
        settings.parent.mkdir(parents=True)
        settings.write_text(
            "[org/gnome/desktop/interface]\nenable-animations=false\ncursor-blink=false\n"
            "[org/gnome/desktop/background]\npicture-options='none'\n"
            "[org/gnome/desktop/peripherals/keyboard]\nrepeat=false\n"
            "[org/gnome/shell]\nwelcome-dialog-last-shown-version='999'\n"
        )
        screen = "--virtual-monitor", "800x600", "--wayland-display", "screen"
        self.serve(self.REMOTE, "gnome-shell", "--headless", "--wayland", "--no-x11", *screen)
        self.wait(lambda: "GNOME Shell started" in (self.folder / "log").read_text())
        remote = DBusAddress("/org/gnome/Mutter/RemoteDesktop", self.REMOTE, self.REMOTE)
        (path,) = self.call(remote, "CreateSession")
        self.keyboard = DBusAddress(path, self.REMOTE, f"{self.REMOTE}.Session")
        self.call(self.keyboard, "Start")
        self.press(CONTROL)
        self.call(self.SHELL, "Set", "ssv", "org.gnome.Shell", "OverviewActive", ("b", False))

    def answer(self, allow):
        """Answers the Remote Desktop dialog as a screen reader would, wherever the focus is."""
        if allow:
            self._click("switch", "Allow remote interaction")
        self._click("button", "Share" if allow else "Cancel")

    def _click(self, role, name):
        root = "org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root"
        owner, path = self.wait(lambda: self._find(*root, role, name))
        self.call(DBusAddress(path, owner, "org.a11y.atspi.Action"), "DoAction", "i", 0)

    def _find(self, owner, path, role, name):
        element = DBusAddress(path, owner, "org.a11y.atspi.Accessible")
        properties = element.with_interface("org.freedesktop.DBus.Properties")
        with suppress(DBusErrorResponse):
            ((_, its_name),) = self.call(properties, "Get", "ss", element.interface, "Name")
            if name in its_name and self.call(element, "GetRoleName") == (role,):
                return owner, path
            children = [] if its_name == "gnome-shell" else self.call(element, "GetChildren")[0]
            return next(filter(None, (self._find(*child, role, name) for child in children)), None)
        return None

    def key(self, keysym, down):
        self.call(self.keyboard, "NotifyKeyboardKeysym", "ub", keysym, down)


class Kde(PortalDesktop):
    name = "KDE"
    AUTHENTICATE, KEYBOARD_KEY = 0, 10
    backend = f"/usr/lib/{os.uname().machine}-linux-gnu/libexec/xdg-desktop-portal-kde"

    def start_compositor(self):
        # The packaged file asks for a capability that a container may lack. A copy does not.
        kwin = shutil.copy(need("kwin_wayland"), self.folder)
        self.environment |= {"KWIN_COMPOSE": "Q", "KWIN_WAYLAND_NO_PERMISSION_CHECKS": "1"}
        (self.folder / "kwinrc").write_text("[org.kde.kdecoration2]\nNoPlugin=true\n")
        # A second layout, for the tests that switch to it.
        (self.folder / "kxkbrc").write_text("[Layout]\nUse=true\nLayoutList=us,de\n")
        self.serve("org.kde.KWin", kwin, "--virtual", "--no-lockscreen", "--socket", "screen")
        self.wait((self.folder / "screen").exists)
        self.wayland = WaylandSocket(self.folder / "screen")
        self.keyboard = self.wayland.bind("org_kde_kwin_fake_input", version=4)
        self.wayland.send(self.keyboard, self.AUTHENTICATE, "Tests", "The owner's keyboard")

    def __exit__(self, *error):
        super().__exit__(*error)
        if hasattr(self, "wayland"):
            self.wayland.close()

    def answer(self, allow):
        """Plasma 5 shows no dialog for a program that is outside a sandbox."""
        assert allow

    def key(self, keysym, down):
        self.wayland.send(self.keyboard, self.KEYBOARD_KEY, KEYCODES[keysym], int(down))
        self.wayland.sync()
