"""Has the chat model write notes from a transcript of any length, a part at a time."""

import hashlib
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from asgiref.sync import sync_to_async

from common.outbound.endpoint import TransientError
from common.outbound.retries import MAX_WAITS, retrying
from meetings import times
from meetings.chat import prompts
from meetings.chat.answers import Notes
from meetings.errors import MeetingError
from meetings.settings import NOTES

logger = logging.getLogger(__name__)

ANSWER_SECONDS = 600


@dataclass
class Composer:
    summaries: dict[str, str]
    """The answers for parts, by the hash of their request, so that none is paid for twice."""

    report: Callable[[str], Awaitable[None]]
    """Is told what goes on, before each request and each wait."""

    async def compose(self, brief: prompts.Brief) -> Notes:
        material = prompts.parts(brief.lines, brief.room)
        if len(material) == 1:
            request = brief.for_meeting(material[0])
            return request.read(await self._ask(request))
        # The lists go straight into the notes, since each further summary would lose some items.
        lists, request_for = Notes(), brief.for_part
        while len(material) > 1:
            summaries = []
            for number, part in enumerate(material, 1):
                progress = f"Summarizing part {number} of {len(material)}."
                found = await self._summarize(request_for(part), progress)
                lists.add_lists(found)
                # However wordy the model is, two fit in a part, so each round is shorter.
                summaries.append(
                    prompts.shortened(found.summary or found.markdown, brief.room // 2)
                )
            material, request_for = prompts.parts(summaries, brief.room), brief.for_summaries
        request = brief.for_summaries(material[0])
        final = request.read(await self._ask(request))
        lists.add_lists(final)
        return replace(final, lists=lists.lists)

    async def _summarize(self, request: prompts.Request, progress: str) -> Notes:
        model = await sync_to_async(NOTES.model.get)()
        key = hashlib.sha256(f"{model}\n{request}".encode()).hexdigest()
        answer = self.summaries.get(key) or await self._ask(request, progress)
        found = request.read(answer)
        self.summaries[key] = answer
        return found

    async def _ask(self, request: prompts.Request, progress: str = "") -> str:
        try:
            return await retrying(MAX_WAITS, self._report_wait)(self._send, request, progress)
        except TransientError as error:
            if error.retry_after:
                raise MeetingError(f"{error} Try again later.") from None
            raise

    async def _send(self, request: prompts.Request, progress: str) -> str:
        await self.report(progress)
        return await request.send(await sync_to_async(NOTES.stored)(), ANSWER_SECONDS)

    async def _report_wait(self, error: TransientError) -> None:
        until = times.local(times.now_ms() + round(error.retry_after * 1000))
        progress = f"{error} The notes carry on at {until}."
        logger.warning(progress)
        await self.report(progress)
