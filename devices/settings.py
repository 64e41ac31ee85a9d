from functools import partial

from django import forms

from common import control
from common.addresses import USUAL_NETWORK_PORT
from common.errors import OwnerError
from common.settings_registry import Parsed, Setting, Switch, section
from devices import origins, setting_fields
from devices.network import ranges
from streams.settings import PROGRAMS


def _listener_warning() -> str:
    """The control route answers once the listener has been tried, for the page as for `hex`."""
    server = control.find_server() if NETWORK.get() else None
    problem = server.call("network")["problem"] if server else _certificate_problem()
    return f"Paired devices can't connect. {problem}" if problem else ""


def _certificate_problem() -> str:
    """What the listener will find, once it is on."""
    if not any(files := (NETWORK_CERTIFICATE.get(), NETWORK_KEY.get())):
        return ""
    from devices.network import certificate

    try:
        certificate.load_own(*files)
    except OwnerError as error:
        return str(error)
    return ""


NETWORKING = section("Network", 70)
_listener_setting = partial(Setting, section=NETWORKING, warning=_listener_warning)

MAX_SESSIONS: Setting[int] = Setting(
    "devices.max_sessions",
    1,
    forms.IntegerField(
        min_value=1,
        max_value=32,
        label="Audio sessions at once",
        help_text=(
            "How many devices may use /v1/audio or /v1/sessions at the same time. Bridges and "
            "realtime sockets don't count. All share the one model."
        ),
    ),
    section=PROGRAMS,
)
ALLOW_TYPING: Setting[bool] = Setting(
    "devices.allow_typing",
    False,
    Switch(
        label="Allow devices to type into the front app",
        help_text="A device also needs the Type permission. It can never press Enter or Tab.",
    ),
    section=PROGRAMS,
)
ALLOWED_HOSTS: Setting[str] = Setting(
    "server.allowed_hosts",
    "",
    setting_fields.names_field(
        origins.parse_host,
        label="Other host names",
        help_text=(
            "Exact names under which a container or a reverse proxy may call the API, such as "
            "host.docker.internal. They need a device's token, and never reach the microphone, "
            "the keyboard or this dashboard."
        ),
    ),
    section=PROGRAMS,
)
ALLOWED_ORIGINS: Setting[str] = Setting(
    "server.allowed_origins",
    "",
    setting_fields.names_field(
        origins.parse_origin,
        label="Web pages that may call",
        help_text=(
            "Sites whose pages may call the API, such as http://localhost:5173. They have the "
            "same limits as the other host names."
        ),
    ),
    section=PROGRAMS,
)
NETWORK: Setting[bool] = _listener_setting(
    "network.enabled",
    False,
    Switch(
        label="Let paired devices connect over the network",
        help_text=(
            "Opens an encrypted port that the addresses below can reach. Devices that you pair can "
            "send audio there and get its text, and type it if you allow that. The dashboard and "
            "your microphone stay out of reach. This is experimental, and has had no outside "
            "security review."
        ),
    ),
)
NETWORK_ADDRESS: Setting[str] = _listener_setting(
    "network.address",
    "0.0.0.0",
    Parsed(
        setting_fields.own_address,
        label="Listen on",
        help_text=(
            "One of this computer's IP addresses. 0.0.0.0 means all its IPv4 addresses, "
            "and :: means its IPv6 ones too."
        ),
    ),
)
NETWORK_PORT: Setting[int] = _listener_setting(
    "network.port",
    USUAL_NETWORK_PORT,
    forms.IntegerField(
        min_value=0,
        max_value=65535,
        label="Network port",
        help_text="Paired devices remember it. 0 picks a free one each time.",
    ),
)
NETWORK_ALLOW: Setting[str] = _listener_setting(
    "network.allow",
    ranges.PRIVATE,
    Parsed(
        setting_fields.address_ranges,
        widget=forms.Textarea(attrs={"rows": 4, "spellcheck": "false"}),
        label="Addresses that may connect",
        help_text="IP ranges, separated by commas. The default is all private and local ones.",
    ),
)
NETWORK_OPENAI: Setting[bool] = Setting(
    "network.openai",
    False,
    Switch(
        label="Serve OpenAI's routes to paired devices",
        help_text=(
            "Every paired device that may send audio can then upload files, open realtime sockets, "
            "and list and use your installed models. That lets another Hexsite use this one as its "
            "engine. Their files are opened in a separate process, with limited memory and time."
        ),
    ),
    section=NETWORKING,
    warning=lambda: (
        "This takes effect once network.enabled is on."
        if NETWORK_OPENAI.get() and not NETWORK.get()
        else ""
    ),
)
NETWORK_PUBLIC_ADDRESS: Setting[str] = Setting(
    "network.public_address",
    "",
    Parsed(
        setting_fields.public_address,
        required=False,
        label="Address to show when pairing",
        help_text="For a container or a host name. Empty shows this computer's own addresses.",
    ),
    section=NETWORKING,
)
NETWORK_CERTIFICATE: Setting[str] = _listener_setting(
    "network.certificate",
    "",
    Parsed(
        setting_fields.readable_file,
        required=False,
        label="Your own certificate",
        help_text=(
            "A PEM file, with its chain. If empty, Hexsite makes its own. Whenever the certificate "
            "changes, devices that pinned the old one need the new fingerprint."
        ),
    ),
)
NETWORK_KEY: Setting[str] = _listener_setting(
    "network.key",
    "",
    Parsed(
        setting_fields.readable_file,
        required=False,
        label="Its private key",
        help_text="A PEM file with no passphrase. Empty if the key is in the certificate's file.",
    ),
)
