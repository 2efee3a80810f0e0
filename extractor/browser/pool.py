"""A bounded set of browser contexts, each with one tab that is used again and again."""

from __future__ import annotations

import asyncio
import itertools
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from playwright.async_api import Error as PlaywrightError
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadFailedError, DownloadTimeoutError

from extractor.browser.context import Context
from extractor.browser.driver import CLOSE_SECONDS, Driver
from extractor.browser.options import BrowserOptions
from extractor.net.gateway import Gateway
from extractor.net.network import Network
from extractor.proxies import for_browser

logger = logging.getLogger(__name__)

# An idle tab would go on running its last page's scripts and requests.
IDLE_SECONDS = 3.0
START_SECONDS = 90


class Pool:
    """A context counts against the limit from before it is made until it is closed."""

    def __init__(self, crawler: Crawler, options: BrowserOptions, network: Network) -> None:
        self.options = options
        self._crawler, self._network = crawler, network
        self._gateway = Gateway(network.addresses, lambda: crawler.stats.inc_value("extractor/browser/refused"))
        self._places = asyncio.Semaphore(options.contexts)
        self._starting = asyncio.Lock()
        self._driver: Driver | None = None
        self._idle: dict[Context, asyncio.TimerHandle] = {}
        self._retiring: set[asyncio.Task[None]] = set()
        self._names = itertools.count(1)
        self.open = self.busy = self.waiting = 0

    async def lease(
        self, *, public: bool, proxy: str | None, name: str = "", options: dict[str, Any] | None = None
    ) -> Context:
        """`proxy` is one that the environment or the request names; the list of proxies is used in turn.

        `name` and `options` are those of a context of scrapy-playwright.
        """
        self.waiting += 1
        try:
            await self._places.acquire()
        finally:
            self.waiting -= 1
        try:
            context = self._reuse(public, proxy, name) or await self._create(public, proxy, name, options or {})
        except BaseException:
            self._places.release()
            raise
        self.busy += 1
        return context

    def give_back(self, context: Context, *, broken: bool) -> None:
        self.busy -= 1
        if broken or context.pages >= self.options.pages_per_context:
            self._retire(context)
        else:
            self._idle[context] = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._retire, context)
        self._places.release()

    def _reuse(self, public: bool, proxy: str | None, name: str) -> Context | None:
        for context in list(self._idle):
            if not context.usable or self._network.proxies.is_resting(context.proxy):
                self._retire(context)
            elif context.name == name and (self._network.proxies or (context.public, context.proxy) == (public, proxy)):
                self._idle.pop(context).cancel()
                return context
        return None

    async def _create(self, public: bool, proxy: str | None, name: str, own: dict[str, Any]) -> Context:
        while self.open >= self.options.contexts:
            if not self._retiring:
                self._retire(next(iter(self._idle)))
            await asyncio.wait(self._retiring, return_when=asyncio.FIRST_COMPLETED)
            if reused := self._reuse(public, proxy, name):
                return reused
        self.open += 1
        self._crawler.stats.max_value("extractor/browser/peak_contexts", self.open)
        try:
            proxy = self._network.proxies.next() if self._network.proxies else proxy
            return await self._new_context(public, proxy, name, own)
        except BaseException:
            self.open -= 1
            raise

    async def _new_context(self, public: bool, proxy: str | None, name: str, own: dict[str, Any]) -> Context:
        options: dict[str, Any] = self.options.for_context(self._network)
        if name:
            options = {key: options[key] for key in ("user_agent", "ignore_https_errors")}
        if proxy or public:
            options["proxy"] = for_browser(proxy or await self._gateway.url())
        driver = await self._live_driver()
        async with guarded(START_SECONDS, "opening a browser context"):
            made = await driver.new_context(f"context-{next(self._names)}", options | own)
            context = Context(driver, made, self._network, public=public, proxy=proxy, name=name)
            try:
                if not name:
                    await context.prepare(self.options)
            except BaseException:
                await self._close(context)
                raise
        self._crawler.stats.inc_value("extractor/browser/contexts")
        return context

    async def _live_driver(self) -> Driver:
        async with self._starting:
            if self._driver and not self._driver.alive:
                logger.warning("The browser is gone; starting another")
                self._crawler.stats.inc_value("extractor/browser/restarts")
                await self._driver.stop()
                self._driver = None
            if self._driver is None:
                self._crawler.stats.inc_value("extractor/browser/launches")
                driver = Driver(self._crawler, self.options.executable, images="image" not in self.options.blocked)
                try:
                    async with guarded(START_SECONDS, "starting the browser"):
                        await driver.start()
                except BaseException:
                    await driver.stop()
                    raise
                self._driver = driver
            return self._driver

    def _retire(self, context: Context) -> None:
        if timer := self._idle.pop(context, None):
            timer.cancel()
        task = asyncio.create_task(self._close(context))
        self._retiring.add(task)
        task.add_done_callback(self._retired)

    def _retired(self, task: asyncio.Task[None]) -> None:
        self._retiring.discard(task)
        self.open -= 1

    async def _close(self, context: Context) -> None:
        if not context.driver.alive:
            return
        try:
            async with guarded(3 * CLOSE_SECONDS, "closing a browser context"):
                await context.close()
        except DownloadTimeoutError:
            logger.warning("A context would not close, so the browser is ended")
            context.driver.kill()
        except DownloadFailedError as error:
            logger.debug("A context failed as it was closed: %s", error)

    def kill(self) -> None:
        if self._driver:
            self._driver.kill()

    async def close(self) -> None:
        for timer in self._idle.values():
            timer.cancel()
        for task in self._retiring:
            task.cancel()
        if self._driver:
            await self._driver.stop()
        self._gateway.close()


@asynccontextmanager
async def guarded(seconds: float, doing: str) -> AsyncIterator[None]:
    """Put one deadline on browser work, and turn its failures into the errors that Scrapy retries."""
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError as error:
        raise DownloadTimeoutError(f"{doing} took more than {seconds:g} s") from error
    except PlaywrightError as error:
        first_line = error.message.partition("\n")[0]
        raise DownloadFailedError(f"{doing} failed: {first_line[:200]}") from error
