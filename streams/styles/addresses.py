"""Writes email and web addresses that were said in English: "sales at example dot com"."""

import re
from collections.abc import Sequence

from streams.styles.rewrite import Rewrite, split_marks
from streams.styles.tables.table import words

_ENDINGS = words("com org edu gov io uk de fr es eu ca au nl ch nz ie jp tv xyz biz")
# These are words too, so "dot net" needs more evidence than "dot com".
_DOUBTFUL_ENDINGS = words("ai app blog cloud co dev in info it me net online shop tech us")
_SYMBOLS = {"dot": ".", "dash": "-", "hyphen": "-", "underscore": "_", "slash": "/", "plus": "+"}
_NO_NAMES = words(
    "a about all an and another any are as at available back be been big but by can each early "
    "every find first for found from had has have her here him his i in is it its last late learn "
    "like live look looked looking looks me my no not now of old on one online or our out over "
    "said say she so some that the their them there these they this those to up us use used uses "
    "using was we were what which with work worked working works you your"
)
# "The address is listed at example.org" and "write to apply at example.org" name no mailbox.
_VERBS = words(
    "apply book browse buy check described documented download explained given hosted join kept "
    "listed located login order pay posted published read ready register shop shown start stored "
    "subscribe vote watch"
)
_AFTER_NO_ADDRESS = words(
    "boom bubble bust companies company core crash days developer developers era framework"
)
_BEFORE_SITE = words("at from is on open see to try visit")
_BEFORE_MAILBOX = words("address and at bcc cc contact e-mail email from is it's mail or to use")
_ABOUT_MAIL = words(
    "address bcc cc contact e-mail email emailed emails forward forwarded invite mail message "
    "reach reply send sent write wrote"
)
_ROLES = words("admin billing contact hello help info jobs office press sales security support")
_PROVIDERS = words("aol fastmail gmail gmx hotmail icloud outlook proton protonmail yahoo")
_NAME = re.compile(r"[a-z0-9][a-z0-9._+@/:-]*")
_SCHEME = re.compile(r"(https?)(?:(?::|colon)(?:/|slash){2}|slashslash)")
_MAX_NAMES = 12


def find_addresses(said: Sequence[str], language: str) -> list[Rewrite]:
    """The rewrites for the words that were `said`, in order and without overlaps."""
    if language != "en":
        return []
    line = _Line(said)
    rewrites = []
    start = 0
    while start < len(said):
        found = _email(line, start) or _site(line, start)
        if found is None:
            start += 1
            continue
        end, address = found
        if end - start > 1:
            rewrites.append(Rewrite(start, end, line.marked(start, end, address)))
        start = end
    return rewrites


class _Line:
    def __init__(self, said: Sequence[str]) -> None:
        self._words = [split_marks(word) for word in said]
        self._keys = [bare.lower() for _, bare, _ in self._words]
        self._mend_run_ons()

    def _mend_run_ons(self) -> None:
        """Parakeet may write "example.orgslash help". The next word then takes the slash."""
        for index, key in enumerate(self._keys):
            host = key.removesuffix("slash")
            if host != key and _has_ending(host) and self.joined(index + 1):
                self._keys[index] = host
                self._keys[index + 1] = f"/{self._keys[index + 1]}"

    def key(self, index: int) -> str:
        return self._keys[index] if 0 <= index < len(self._keys) else ""

    def text(self, index: int) -> str:
        return self._words[index][1]

    def joined(self, index: int) -> str:
        """The word at `index`, if it carries on from the one before."""
        if not 0 < index < len(self._keys) or self._words[index][0]:
            return ""
        mark = self._words[index - 1][2]
        stray = mark == "," and self._keys[index] in ("dot", "slash", "at")
        return self._keys[index] if not mark or stray else ""

    def before(self, index: int) -> str:
        return self.key(index - 1) if self.joined(index) else ""

    def marked(self, start: int, end: int, text: str) -> str:
        return self._words[start][0] + text + self._words[end - 1][2]


def _email(line: _Line, start: int) -> tuple[int, str] | None:
    if line.key(start) in _NO_NAMES and line.joined(start + 1) not in _SYMBOLS:
        return None
    names = _read_names(line, start, ("dot", "dash", "hyphen", "underscore", "plus"))
    if not names:
        return None
    end, mailbox = names[-1]
    if line.joined(end).isdecimal():
        end, mailbox = end + 1, mailbox + line.key(end)
    if line.joined(end) != "at" or not line.joined(end + 1) or set(mailbox) & set("@/:"):
        return None
    found = _read_host(line, end + 1)
    if found is None or _has_ending(mailbox):
        return None
    end, host = found
    if set(host) & set("@/:") or host.startswith("www.") or line.joined(end) == "slash":
        return None
    before = line.before(start)
    if len(names) == 1 and "." not in mailbox:
        # "The manual is at example.org" and "talk to John at example.org" name a site.
        about_mail = any(line.key(index) in _ABOUT_MAIL for index in range(start - 8, start))
        likely = about_mail or mailbox in _ROLES or host.partition(".")[0] in _PROVIDERS
        if not likely or mailbox in _VERBS or (before and before not in _BEFORE_MAILBOX):
            return None
    return end, f"{mailbox}@{host}"


def _site(line: _Line, start: int) -> tuple[int, str] | None:
    index, scheme = _read_scheme(line, start)
    found = _read_host(line, index)
    if found is None or line.before(start) in _SYMBOLS:
        return None
    end, host = found
    address = scheme + host
    if line.joined(end).startswith("/") and not line.text(end).startswith("/"):
        end, address = end + 1, address + line.key(end)
    while (step := _read_slash(line, end)) and (
        names := _read_names(line, step, ("dot", "dash", "hyphen", "underscore"))
    ):
        end, name = names[-1]
        address += f"/{name}"
    is_plain = address == host and host.count(".") == 1 and "@" not in host
    if is_plain and line.joined(end) in _AFTER_NO_ADDRESS:
        return None
    is_doubtful = is_plain and host.rpartition(".")[2] in _DOUBTFUL_ENDINGS
    if is_doubtful and line.before(start) not in _BEFORE_SITE:
        return None
    return end, address


def _read_slash(line: _Line, index: int) -> int | None:
    """Where the name after a spoken slash begins."""
    if line.joined(index) == "forward":
        index += 1
    return index + 1 if line.joined(index) == "slash" and line.joined(index + 1) else None


def _read_scheme(line: _Line, start: int) -> tuple[int, str]:
    if line.key(start) in ("h", "http", "https"):
        for end in range(start + 2, start + 9):
            said = "".join(line.key(index) for index in range(start, end))
            if scheme := _SCHEME.fullmatch(said):
                return end, f"{scheme[1]}://"
    return start, ""


def _read_host(line: _Line, start: int) -> tuple[int, str] | None:
    """The longest run of names that has a known ending."""
    if line.key(start) in _NO_NAMES:
        return None
    for end, host in reversed(_read_names(line, start, ("dot", "dash", "hyphen"))):
        # "The red dot in the corner"
        is_word = line.key(end - 1) in _NO_NAMES and line.joined(end) not in ("", "slash")
        if _has_ending(host) and not is_word:
            return end, host
    return None


def _has_ending(address: str) -> bool:
    name, _, ending = address.rpartition("://")[2].partition("/")[0].rpartition(".")
    return bool(name) and (ending in _ENDINGS or ending in _DOUBTFUL_ENDINGS)


def _read_names(line: _Line, index: int, symbols: tuple[str, ...]) -> list[tuple[int, str]]:
    """Each way to read names joined by spoken symbols, shortest first, with where it ends."""
    readings: list[tuple[int, str]] = []
    text = ""
    while len(readings) < _MAX_NAMES:
        name = line.key(index)
        if not _NAME.fullmatch(name) or name in _SYMBOLS:
            break
        if "/" in name:  # a path may depend on its capitals
            head, slash, path = line.text(index).partition("/")
            name = head.lower() + slash + path
        index += 1
        if len(name) == 1 and (text or name not in ("a", "i")):
            # Spelled out: "w w w", "dot i o"
            while len(line.joined(index)) == 1 and line.key(index).isalnum() and len(name) < 20:
                name, index = name + line.key(index), index + 1
        text += name
        readings.append((index, text))
        if line.joined(index) not in symbols or not line.joined(index + 1):
            break
        text += _SYMBOLS[line.key(index)]
        index += 1
    return readings
