"""Has the chat model write notes from a transcript of any length, a part at a time."""

import asyncio
import hashlib
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from asgiref.sync import sync_to_async

from common.outbound.services import Access, ServiceError
from meetings import times
from meetings.chat import prompts
from meetings.chat.answers import Notes
from meetings.errors import MeetingError
from meetings.settings import NOTES

logger = logging.getLogger(__name__)

ANSWER_SECONDS = 600
# How often one request heeds a `Retry-After`, and the longest that it heeds.
MAX_WAITS, MAX_WAIT_SECONDS = 5, 3600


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
        waits = 0
        while True:
            await self.report(progress)
            access: Access = await sync_to_async(NOTES.stored)()
            try:
                return await request.send(access, ANSWER_SECONDS)
            except ServiceError as error:
                if not error.retry_after:
                    raise
                waits += 1
                await self._wait(error, waits)

    async def _wait(self, error: ServiceError, waits: int) -> None:
        if waits > MAX_WAITS or error.retry_after > MAX_WAIT_SECONDS:
            raise MeetingError(f"{error} Try again later.")
        until = times.local(times.now_ms() + round(error.retry_after * 1000))
        progress = f"{error} The notes carry on at {until}."
        logger.warning(progress)
        await self.report(progress)
        await asyncio.sleep(error.retry_after)
