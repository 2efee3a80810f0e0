"""Further cores for reading pages by known rules, taken on only once reading keeps the crawl's own process busy."""

from __future__ import annotations

import asyncio
import logging
import os
import pickle
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from extractor.browser.sizing import usable_cores
from extractor.dom.document import Document
from extractor.llm.client import Count
from extractor.rules import Drift

logger = logging.getLogger(__name__)

R = TypeVar("R")
T = TypeVar("T")

MOST_PROCESSES = 3
"""The crawl's own process cannot fetch pages for more."""
BACKLOG = 12
"""Pages that one process may have before it. The next is read by the crawl's own."""
_BUSY_SECONDS, _BUSY_SHARE = 0.15, 0.1
"""Another process starts when reading has taken so much CPU time here, and that share of the time that passed."""
_KEPT_RULES = 64
_PACKAGE_PARENT = str(Path(__file__).parents[2])


class _Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process
        self._rules: list[object] = []
        """Those that it holds, each at its place."""
        self.waiting: deque[asyncio.Future[Any]] = deque()
        self.is_ready = self.has_ended = False
        """It is ready once it has read a page, with all the imports that this takes."""
        self._listener = asyncio.create_task(self._listen())

    def send(self, read: Callable[[R, Document], T], rules: R, page: Document) -> asyncio.Future[T | Drift | None]:
        """The future gives None if the process ends first."""
        assert self._process.stdin
        place = next((place for place, held in enumerate(self._rules) if held is rules), None)
        if is_new := place is None:
            self._rules = [*self._rules, rules] if len(self._rules) < _KEPT_RULES else [rules]
            place = len(self._rules) - 1
        self.waiting.append(reply := asyncio.get_running_loop().create_future())
        request = read, place, rules if is_new else None, (page.html, page.url, page.currency, page.encoding)
        self._process.stdin.write(pickle.dumps(request))
        return reply

    async def _listen(self) -> None:
        replies = self._process.stdout
        assert replies
        with suppress(asyncio.IncompleteReadError):
            while True:
                data = await replies.readexactly(int.from_bytes(await replies.readexactly(4)))
                self.is_ready = True
                if not (reply := self.waiting.popleft()).done():
                    reply.set_result(pickle.loads(data))
        self.has_ended = True
        for reply in self.waiting:
            if not reply.done():
                reply.set_result(None)

    async def close(self) -> None:
        with suppress(ProcessLookupError):
            self._process.kill()
        await self._listener
        await self._process.wait()


class Workers:
    def __init__(self, most: int | None, count: Count) -> None:
        """`most` processes beside the crawl's own; None for as many as there are cores to spare."""
        self._most, self._count = most, count
        self._workers: list[_Worker] = []
        self._is_starting = False
        self._spent, self._began = 0.0, time.monotonic()

    @property
    def may_help(self) -> bool:
        """Whether a page could be sent now, or would start a process."""
        return bool(self._workers) or self._spent >= _BUSY_SECONDS

    async def read(self, read: Callable[[R, Document], T], rules: R, page: Document) -> T | None:
        """`read(rules, page)` in another process; None if there is none to spare. Raises its Drift.

        The function, the rules and the result must be plain enough to pickle, with no class of the user's.
        """
        ready = (one for one in self._workers if one.is_ready and not one.has_ended and len(one.waiting) < BACKLOG)
        if (worker := min(ready, key=lambda one: len(one.waiting), default=None)) is None:
            if self._wants_another() and (worker := await self._start()):
                worker.send(read, rules, page)
            return None
        if isinstance(reply := await worker.send(read, rules, page), Drift):
            raise reply
        self._count("rules/pages_in_other_processes", reply is not None)
        return reply

    @contextmanager
    def reading_here(self) -> Iterator[None]:
        """Around work that another process could have done."""
        began = time.process_time()
        self._began = self._began if self._spent else time.monotonic()
        try:
            yield
        finally:
            self._spent += time.process_time() - began

    def _wants_another(self) -> bool:
        if self._spent < _BUSY_SECONDS:
            return False
        is_busy, self._spent = self._spent > _BUSY_SHARE * (time.monotonic() - self._began), 0.0
        if self._most is None:
            self._most = min(int(usable_cores()) - 1, MOST_PROCESSES)
        is_settled = not self._is_starting and all(one.is_ready for one in self._workers)
        return is_busy and is_settled and len(self._workers) < self._most

    async def _start(self) -> _Worker | None:
        """Not by `multiprocessing`, which would run the user's main module again, or fork a process with threads."""
        self._is_starting = True
        path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), _PACKAGE_PARENT]))
        try:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "extractor.reading_process"),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": path},
                start_new_session=True,  # Ctrl-C is for the crawl, which still needs the pages in flight
            )
        except OSError as error:
            logger.warning("No further process could be started, so this one reads all pages: %s", error)
            return None
        self._workers.append(worker := _Worker(process))
        self._is_starting = False
        return worker

    async def close(self) -> None:
        for worker in self._workers:
            await worker.close()
