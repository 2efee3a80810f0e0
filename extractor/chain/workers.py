"""Further cores for reading product pages, taken on only once reading keeps the crawl's own process busy."""

from __future__ import annotations

import asyncio
import logging
import os
import pickle
import sys
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from extractor.browser.sizing import usable_cores
from extractor.dom.document import Document
from extractor.llm.client import Count
from extractor.rules import Drift
from extractor.rules.product.applying import RuledPage, read_product
from extractor.rules.product.format import ProductRules
from extractor.schemas import Product
from extractor.threads import off_the_loop

logger = logging.getLogger(__name__)

MOST_PROCESSES = 3
"""The crawl's own process cannot fetch pages for more."""
BACKLOG = 16
"""Pages that one process may have before it. The next is read by the crawl's own."""
_BUSY_SHARE = 0.2
_BUSY_SECONDS = 0.1
"""Another process starts when reading has taken this long here, at that share of the time."""
_PACKAGE_PARENT = str(Path(__file__).parents[2])


class _Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process
        self._rules: ProductRules | None = None
        self.waiting: deque[asyncio.Future[RuledPage | str | None]] = deque()
        self.is_ready = self.has_ended = False
        """It is ready once it has read a page, with all the imports that this takes."""
        self._listener = asyncio.create_task(self._listen())

    def send(self, rules: ProductRules, page: Document) -> asyncio.Future[RuledPage | str | None]:
        """The reading, or why the rules refuse the page. None if the process has ended."""
        assert self._process.stdin
        changed, self._rules = None if rules is self._rules else rules, rules
        self.waiting.append(reply := asyncio.get_running_loop().create_future())
        self._process.stdin.write(pickle.dumps((changed, page.html, page.url, page.currency, page.encoding)))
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

    async def read_product(self, rules: ProductRules, page: Document, schema: type[BaseModel]) -> RuledPage:
        """Raises Drift unless the rules vouch for the page."""
        ready = (one for one in self._workers if one.is_ready and not one.has_ended and len(one.waiting) < BACKLOG)
        if worker := min(ready, key=lambda one: len(one.waiting), default=None):
            if isinstance(reply := await worker.send(rules, page), str):
                raise Drift(reply)
            if reply:
                self._count("rules/pages_in_other_processes", 1)
                return reply
        # Another process could not import a class of the user's.
        elif schema is Product and self._wants_another():
            await self._start(rules, page)
        began = time.monotonic()
        try:
            return await off_the_loop(len(page.html), lambda: read_product(rules, page, schema))
        finally:
            self._spent += time.monotonic() - began

    def _wants_another(self) -> bool:
        if self._spent < _BUSY_SECONDS:
            return False
        now = time.monotonic()
        is_busy = self._spent > _BUSY_SHARE * (now - self._began)
        self._spent, self._began = 0.0, now
        if self._most is None:
            self._most = min(int(usable_cores()) - 1, MOST_PROCESSES)
        is_settled = not self._is_starting and all(one.is_ready for one in self._workers)
        return is_busy and is_settled and len(self._workers) < self._most

    async def _start(self, rules: ProductRules, page: Document) -> None:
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
            return
        self._workers.append(worker := _Worker(process))
        worker.send(rules, page)
        self._is_starting = False

    async def close(self) -> None:
        for worker in self._workers:
            await worker.close()
