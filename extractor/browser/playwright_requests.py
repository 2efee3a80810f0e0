"""Requests with scrapy-playwright's own `meta` keys. Its handler downloads them, in a context of our pool."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from contextlib import AsyncExitStack, suppress
from typing import Any

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page
from scrapy import Request
from scrapy.http import Response
from scrapy.settings import BaseSettings

from extractor.browser.context import Context
from extractor.browser.pool import Pool, guarded

DEFAULT = "default"


class PlaywrightRequests:
    """The pool closes a context when it needs the place, so what a name stands for is kept here.

    The default context shares the crawl's cookies. Any other has its own, and one page at a time.
    """

    def __init__(self, pool: Pool, settings: BaseSettings) -> None:
        self._pool = pool
        self._options: dict[str, dict[str, Any]] = settings.getdict("PLAYWRIGHT_CONTEXTS")
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._open: dict[Page, Context] = {}
        self._closing: set[asyncio.Task[None]] = set()

    async def download(self, request: Request, *, public: bool, proxy: str | None) -> Response:
        meta = request.meta
        name = meta.setdefault("playwright_context", DEFAULT)
        self._options.setdefault(name, meta.get("playwright_context_kwargs") or {})
        page = meta.get("playwright_page")
        if page not in self._open:
            page = meta["playwright_page"] = await self._new_page(name, request.url, public, proxy)
        context = self._open[page]
        meta["used_proxy"] = context.proxy
        try:
            async with guarded(max(self._pool.options.page_seconds, meta.get("download_timeout", 0)), "rendering"):
                response = await context.driver.download(request)
                await self._save(name, context)
        except BaseException:
            context.broken = True
            if not meta.get("playwright_include_page"):
                with suppress(PlaywrightError, TimeoutError):
                    await asyncio.wait_for(page.close(), 1)
            raise
        finally:
            if not meta.get("playwright_include_page"):
                del meta["playwright_page"]
                self._give_back(page)
        return response

    async def _new_page(self, name: str, url: str, public: bool, proxy: str | None) -> Page:
        """The page holds its place in the pool until it is closed."""
        async with AsyncExitStack() as undo:
            if self._is_exclusive(name):
                await undo.enter_async_context(self._turns[name])
            context = await self._pool.lease(public=public, proxy=proxy, name=name, options=self._options[name])
            undo.callback(self._pool.give_back, context, broken=True)
            async with guarded(self._pool.options.page_seconds, "opening a page"):
                if name == DEFAULT:
                    await context.push_cookies(url)
                page = await context.new_page()
            undo.pop_all()
        self._open[page] = context
        page.on("close", self._give_back)
        return page

    def _is_exclusive(self, name: str) -> bool:
        return name != DEFAULT or "user_data_dir" in self._options[name]

    async def _save(self, name: str, context: Context) -> None:
        if name == DEFAULT:
            await context.pull_cookies()
        elif "user_data_dir" not in self._options[name]:
            self._options[name] = self._options[name] | {"storage_state": await context.storage_state()}

    def _give_back(self, page: Page) -> None:
        if context := self._open.pop(page, None):
            task = asyncio.create_task(self._release(context))
            self._closing.add(task)
            task.add_done_callback(self._closing.discard)

    async def _release(self, context: Context) -> None:
        """A callback may have done more in the page, such as logging in."""
        try:
            with suppress(PlaywrightError, TimeoutError):  # it may have closed the context too
                await asyncio.wait_for(self._save(context.name, context), self._pool.options.page_seconds)
        finally:
            context.pages += 1
            self._pool.give_back(context, broken=context.broken)
            if self._is_exclusive(context.name):
                self._turns[context.name].release()
