"""scrapy-playwright's handler, started on demand and replaced when it dies.

Everything that leans on undocumented attributes of scrapy-playwright or Playwright is in this file, and is the reason
why their versions are pinned.
"""

from __future__ import annotations

import asyncio
import logging
from contextlib import suppress
from typing import Any

import psutil
from playwright.async_api import BrowserContext
from playwright.async_api import Error as PlaywrightError
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from extractor.browser.errors import NoBrowser
from extractor.browser.install import ADVICE

logger = logging.getLogger(__name__)

CLOSE_SECONDS = 5
# Chromium heeds only the last such list, so this one replaces Playwright's.
_FEATURES_OFF = (
    # What Playwright itself relies on being off, and what calls out to other hosts.
    "AvoidUnnecessaryBeforeUnloadCheckSync,AvoidCorsURLLoaderRestartOnRedirect,DestroyProfileOnBrowserClose",
    "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding,ThirdPartyStoragePartitioning",
    "AimEnabled,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch,Translate",
    # A headless window still loads its toolbar and address bar as web pages, for each context.
    "InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,WebUIOmniboxPopup,WebUIReloadButton",
    # A tab keeps its renderer from page to page, and none is started in reserve.
    "BackForwardCache,ProactivelySwapBrowsingInstance,RenderDocument,SpareRendererForSitePerProcess",
)
_NO_IMAGES = "--blink-settings=imagesEnabled=false,primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4"
ARGUMENTS = [
    "--disable-features=" + ",".join(_FEATURES_OFF),
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
    "--disable-gpu",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
]


class Driver(ScrapyPlaywrightDownloadHandler):  # type: ignore[misc]
    """One Node driver and its one browser. The PLAYWRIGHT_ settings for launching and connecting apply."""

    def __init__(self, crawler: Crawler, executable: str | None, *, images: bool) -> None:
        super().__init__(crawler)
        crawler.signals.disconnect(self._maybe_launch_in_thread, signals.engine_started)
        self.config.startup_context_kwargs = {}  # the pool opens them when they are needed
        given = self.config.launch_options
        arguments = ARGUMENTS + ([] if images else [_NO_IMAGES]) + given.get("args", [])
        # Ctrl-C reaches the whole process group, and the pages in flight should finish.
        self.config.launch_options = {"executable_path": executable, "handle_sigint": False, **given, "args": arguments}
        self._processes: set[psutil.Process] = set()
        self._transport: Any = None

    async def start(self) -> None:
        await self._launch()
        self._transport = self.browser_provider.playwright_context_manager._client._transport
        self._processes.add(psutil.Process(self._transport._proc.pid))
        try:
            await self._maybe_launch_browser()
        except PlaywrightError as error:
            if "Executable doesn't exist" in error.message:
                raise NoBrowser(ADVICE) from error
            raise
        self._note_processes()

    @property
    def _connected(self) -> bool:
        """The Node driver is there."""
        return self._transport is not None and not self._transport.on_error_future.done()

    @property
    def alive(self) -> bool:
        return self._connected and hasattr(self, "browser") and bool(self.browser.is_connected())

    async def new_context(self, name: str, options: dict[str, Any]) -> BrowserContext:
        """`name` must never have been used before."""
        context: BrowserContext = (await self._create_browser_context(name, options)).context
        return context

    async def download(self, request: Request) -> Response:
        """As scrapy-playwright does it, in the page that `meta["playwright_page"]` holds."""
        response: Response = await self._download_request_with_retry(request, self._crawler.spider)
        return response

    async def _browser_disconnected_callback(self) -> None:
        """The pool replaces the whole driver, so there is nothing to tidy."""

    async def stop(self) -> None:
        """Close politely if that works, and leave no process either way."""
        self._note_processes()
        try:
            if self._connected:
                async with asyncio.timeout(CLOSE_SECONDS):
                    if self.alive:
                        await self.browser.close()
                    await self.browser_provider.playwright.stop()
        except (TimeoutError, PlaywrightError) as error:
            logger.debug("The browser did not close by itself: %r", error)
        finally:
            self.kill()

    def kill(self) -> None:
        for process in self._processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def _note_processes(self) -> None:
        """While their parent lives; afterwards they could not be found."""
        for process in list(self._processes):
            with suppress(psutil.NoSuchProcess):
                self._processes.update(process.children(recursive=True))
