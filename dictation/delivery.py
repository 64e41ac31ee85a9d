"""From the owner's recognized words to the cursor, and to History."""

import asyncio
from collections.abc import Callable

from asgiref.sync import sync_to_async

from common.tasks import spawn
from dictation import joining
from dictation.cursor import Cursor, Text
from dictation.desktop.typist import PASSWORD, FocusSnapshot, NotTyped, Typist
from dictation.models import HistoryEntry, withheld
from dictation.settings import HISTORY_DAYS
from dictation.writing import ChosenStyle
from streams.engine.events import Final
from streams.engine.languages import AUTO
from streams.styles.apply import is_take_back
from streams.styles.style import Change, Style

WITHHELD = "The text is only in memory: see the History page, or run `hex dictate again`."


class Delivery:
    """Each method returns what went wrong, or nothing."""

    def __init__(self, typist: Typist, vocabulary: Callable[[], tuple[str, ...]]) -> None:
        self._typist, self._cursor = typist, Cursor(typist, vocabulary)
        self._latest: Text | None = None
        self._latest_key = ""
        """The latest text's place among the withheld, if it is one of them."""

        # A text that waits for the chat service is not overtaken by the next.
        self._in_order = asyncio.Lock()

    async def deliver(
        self, final: Final, focus: FocusSnapshot, style: ChosenStyle, language: str, heard: str
    ) -> str:
        """`heard` is the text before the vocabulary's replacements."""
        async with self._in_order:
            spoken = (final.language if language == AUTO else None) or language
            obeys = style.base is not Style.VERBATIM and Change.CORRECTIONS in style.changes
            if obeys and is_take_back(final.text, spoken):
                return await self._take_back(focus)
            now = await self._typist.snapshot()
            if any(each.secure and not each.doubt for each in (focus, now)):
                return _not_typed(PASSWORD, copied=False)
            refusal = next((each.refusal for each in (focus, now) if each.secure), "")
            written, warning = await style.write(final, language, private=bool(refusal))
            text = Text(written, style.base, spoken, joining.stop_of(final.text, written))
            app = focus.target.app[:100] if focus.target else ""
            entry = HistoryEntry(text=written or final.text, verbatim=heard or final.text, app=app)
            if refusal:
                entry.problem = refusal
                self._latest, self._latest_key = text, withheld.add(entry)
                return f"Not typed. {refusal} {WITHHELD}"
            if written:
                self._latest, self._latest_key = text, ""
            problem = await self._type_and_keep(text, entry, focus)
            return f"{warning} {problem}".strip()

    async def again(self) -> str:
        async with self._in_order:
            await self._typist.ask_permission()
            if not self._latest:
                return "Nothing has been dictated since Hexsite started."
            if self._latest_key and not withheld.get(self._latest_key):
                return "The last dictation is no longer in memory."
            focus = await self._typist.snapshot()
            try:
                return await self._cursor.write(self._latest, focus)
            except NotTyped as reason:
                copied = not self._latest_key and await self._typist.copy(self._latest.written)
                return _not_typed(str(reason), copied)

    async def _take_back(self, focus: FocusSnapshot) -> str:
        try:
            await self._cursor.take_back(focus)
        except NotTyped as reason:
            return f"Not taken back. {reason}"
        return ""

    async def _type_and_keep(self, text: Text, entry: HistoryEntry, focus: FocusSnapshot) -> str:
        # Kept while it is typed, so that a crash or Escape midway doesn't lose it.
        keeping = spawn(_save(entry)) if HISTORY_DAYS.live > 0 else None
        try:
            if not text.written:
                raise NotTyped("The style left nothing to type.")
            warning = await self._cursor.write(text, focus)
        except NotTyped as reason:
            entry.problem, warning = str(reason), ""
        else:
            entry.delivered = True
        kept = keeping and await keeping and await _save(entry)
        if not entry.problem:
            return warning
        copied = bool(text.written) and await self._typist.copy(text.written)
        return _not_typed(entry.problem, copied, bool(kept))


def _not_typed(reason: str, copied: bool, kept: bool = False) -> str:
    places = [*["on the clipboard"] * copied, *["in History"] * kept]
    where = f" The text is {' and '.join(places)}." if places else ""
    return f"Not typed. {reason}{where}"


async def _save(entry: HistoryEntry) -> bool:
    return await sync_to_async(entry.keep)()
