"""One page in a leased context: loading it, waiting for its items, clicking and scrolling."""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from importlib.resources import files
from typing import Any

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import FloatRect, Frame
from scrapy.exceptions import DownloadTimeoutError, ResponseDataLossError

from extractor.api.calls import Exchange
from extractor.browser.context import Context, Navigation
from extractor.browser.errors import Disallowed
from extractor.browser.pool import Pool, guarded
from extractor.browser.views import Mark, RenderOptions, View
from extractor.browser.waiting import GRACE, SETTLE_SECONDS, WaitPolicy
from extractor.dom.document import Node
from extractor.dom.urls import template_of
from extractor.errors import PageRefused
from extractor.extractors.blocks import block_reason, is_consent_page, is_unfinished
from extractor.extractors.result import Reading
from extractor.net.bodies import BROKEN_OFF, has_end_tag

_FRAME_SECONDS = 3.0
_UNSEEN_SECONDS = 3.0
"""For the answer to a request that cannot be watched."""
_MAX_FRAMES = 8
_PICTURE = FloatRect(x=0, y=0, width=1280, height=5000)
_NAVIGATED = ("Execution context was destroyed", "because of a navigation", "interrupted by another navigation")
_SOURCES = "frames => frames.map(frame => frame.src).filter(url => url.startsWith('http'))"
_CALL = "([name, options]) => window.__extractor?.[name](options)"


class Tab:
    """Each of `load`, `click` and `scroll` has one deadline, so a long list is not cut off while it makes progress."""

    view: View

    def __init__(self, pool: Pool, context: Context, options: RenderOptions, seed: str) -> None:
        self._pool, self._context, self._options = pool, context, options
        self._frame = context.page.main_frame
        self._closed = False
        self.navigation = context.navigation = Navigation(seed, options.refusal)
        context.pages += 1

    @property
    def proxy(self) -> str | None:
        return self._context.proxy

    def close(self, *, broken: bool = False) -> None:
        if not self._closed:
            self._closed = True
            self._context.navigation = None
            self._pool.give_back(self._context, broken=broken)

    @asynccontextmanager
    async def _deadline(self, doing: str) -> AsyncIterator[None]:
        try:
            async with guarded(self._pool.options.page_seconds, doing):
                yield
                await self._context.pull_cookies()
        except BaseException:
            self.close(broken=True)
            raise

    async def load(self, url: str) -> bool:
        """False when the answer has no page to show: it is not HTML, or is an error with no body."""
        async with self._deadline("rendering"):
            await self._context.intercept(self.navigation)
            await self._context.push_cookies(url)
            shown = await self._go(url)
            if shown:
                self.view = View(self._options.parse("", url))
                await self._wait_for()
                await self._settle()
                self.view.other_frames = await self._frames_alike()
            self._check_navigation()
            return shown and self.navigation.is_html

    def _check_navigation(self) -> None:
        if self.navigation.refused:
            raise Disallowed(self.navigation.refused)
        if self.navigation.broke_off:
            raise ResponseDataLossError(BROKEN_OFF)

    async def url_if_unclosed(self) -> str | None:
        """Of a page that came compressed and has no end tag. Chromium does not report a stream that is cut."""
        response = self.navigation.response
        if response and response.status == 200 and "content-encoding" in self.navigation.headers:
            with suppress(PlaywrightError, TimeoutError):  # the browser has not kept the source, or still loads it
                if not has_end_tag(await asyncio.wait_for(response.body(), _FRAME_SECONDS)):
                    return response.url
        return None

    async def _go(self, url: str) -> bool:
        page = self._context.page
        if "#" in url:
            # Otherwise the tab might only change its route, and go on showing the last page's items.
            await page.goto("about:blank")
        try:
            await page.goto(url, wait_until="commit", timeout=0)
        except PlaywrightError as error:
            if self.navigation.refused or self.navigation.status >= 400 or not self.navigation.is_html:
                return False
            if not (self.navigation.status and _navigated(error)):
                raise
        return True

    async def _wait_for(self) -> None:
        wait_for, page = self._options.wait_for, self._context.page
        if not wait_for or self.navigation.status >= 400:
            return
        if wait_for == "networkidle":
            await page.wait_for_load_state("networkidle", timeout=0)
        else:
            await page.wait_for_selector(f"css={wait_for}", state="attached", timeout=0)

    async def _settle(self) -> None:
        """Wait until the items stop changing. How long that is worth is learned for each template."""
        options = self._options
        policy = WaitPolicy(options.history, self._pool.options.page_seconds)
        state = await self._look("settle", limit=0 if options.wait_for else 1000, ignore=policy.ignored)
        reading = await options.peek(self.view.document)
        if options.wait_for:
            await self._choose_frame(reading)
            return
        while True:
            reading, whole = await self._find_items(reading)
            policy.begin_round(whole=whole)
            if policy.is_over(idle=state["idle"], changed=self.view.changed) or (not whole and self._is_wall()):
                break
            placeholders = not whole and is_unfinished(self.view.document)
            waiting = policy.wait_again(placeholders=placeholders)
            state = await self._look("settle", consentPage=is_consent_page(self.view.document), **waiting)
            if self.view.changed:
                before, reading = reading, await options.peek(self.view.document)
                self.view.changed = policy.weigh_change(of_items=_values(reading) != _values(before))
        policy.learn(state)
        await self._answer_frames(state)
        if whole and not reading.confident:
            await self._choose_frame(reading)

    async def _answer_frames(self, state: dict[str, Any]) -> None:
        """Dismiss a consent dialog in a frame that floats over the page."""
        for frame in self._other_frames()[-_MAX_FRAMES:] if state.get("framed") else ():
            with suppress(TimeoutError, PlaywrightError):  # the answer may remove the frame
                if not await asyncio.wait_for(frame.evaluate(_CALL, ["answerFrame", {"limit": 1000}]), _FRAME_SECONDS):
                    continue
            changed = self.view.changed
            await self._look("settle", limit=SETTLE_SECONDS * 1000, ignore=state["pending"], grace=GRACE * 300)
            self.view.changed |= changed

    async def _frames_alike(self) -> list[str]:
        """By their `src`, since a lazy one may not have loaded."""
        parent, own = self._frame.parent_frame, self._frame.url
        urls = await parent.eval_on_selector_all("iframe", _SOURCES) if parent else []
        return [url for url in dict.fromkeys(urls) if url != own and template_of(url) == template_of(own)]

    def _other_frames(self) -> list[Frame]:
        return [frame for frame in self._context.page.frames[1:] if frame != self._frame]

    async def _find_items(self, reading: Reading) -> tuple[Reading, bool]:
        """The page's reading, or a frame's where the page's own is not whole, and whether that is whole."""
        if self._options.is_whole(self.view.document, reading):
            return reading, True
        if framed := await self._choose_frame(reading):
            return framed, self._options.is_whole(self.view.document, framed)
        return reading, False

    def _is_wall(self) -> bool:
        """A challenge is reported, not waited out."""
        return block_reason(self.view.document, 200) is not None

    async def _choose_frame(self, reading: Reading) -> Reading | None:
        """Dismiss consent dialogs in frames, and move into a frame that holds more items than the page."""
        best: tuple[Frame, View, Reading] | None = None
        most = len(reading.records)
        for frame in self._other_frames()[:_MAX_FRAMES]:
            with suppress(TimeoutError, PlaywrightError, PageRefused):  # a frame that hangs or goes is not the list
                async with asyncio.timeout(_FRAME_SECONDS):
                    box = await (await frame.frame_element()).bounding_box()
                    answer = box and await frame.evaluate(_CALL, ["settle", {"limit": 1500, "whole": True}])
                if not box or not answer or box["height"] < 100:
                    continue
                view = self._view_of(json.loads(answer))
                found = await self._options.peek(view.document)
                # One product in a frame is an advertisement.
                if len(found.records) > max(most, 1) and found.confident:
                    best, most = (frame, view, found), len(found.records)
        if best is None:
            return None
        self._frame, self.view, found = best
        return found

    async def click(self, node: Node) -> View:
        return await self._step("click", target=_target(node))

    async def scroll(self, last: Node) -> View:
        return await self._step("scroll", target=_target(last))

    async def linger(self, *, patiently: bool = False) -> View:
        return await self._step("linger", limit=SETTLE_SECONDS * 1000, grace=_UNSEEN_SECONDS * 1000 * patiently)

    async def open_cards(self, cards: Sequence[tuple[Node, Node]]) -> View:
        return await self._step("openCards", cards=[{"card": _target(a), "label": _target(b)} for a, b in cards])

    async def picture(self, marks: Sequence[Mark]) -> bytes:
        """The page as a PNG, with these elements of the current view outlined."""
        page, outline = self._context.page, files(__package__).joinpath("outline.js").read_text("utf-8")
        async with self._deadline("a screenshot"):
            await self._frame.evaluate(outline, [{"target": _target(m.node), "names": m.names} for m in marks])
            picture = await page.screenshot(full_page=True, clip=_PICTURE, timeout=0)
            await self._frame.evaluate("document.getElementById('extractor-outlines').remove()")
        return picture

    async def _step(self, action: str, **options: Any) -> View:
        self.view = View(self.view.document)
        async with self._deadline(f"a {action}"):
            state = await self._look(action, **{"limit": self._pool.options.page_seconds * 400} | options)
            self._check_navigation()
            await self._answer_frames(state)
            if state.get("stuck") and not self.view.changed:
                raise DownloadTimeoutError(f"the page did not answer a {action}")
            if state.get("navigated") or (self.view.changed and is_unfinished(self.view.document)):
                await self._await_items()
                self.view.changed = True
            self.view.changed |= state.get("going", False)
            self.view.navigated, self.view.links = state["navigated"], state.get("links", [])
            self.view.passing = state.get("passing", False)
        return self.view

    async def _await_items(self) -> None:
        """A step that brought placeholders, or a new page, is not over yet."""
        await self._look("settle", limit=SETTLE_SECONDS * 1000, withTimers=True, eager=True, grace=GRACE * 300)

    async def _look(self, action: str, **options: Any) -> dict[str, Any]:
        """Run an action of the page's script, and take in the view that it reports."""
        navigated = False
        while True:
            try:
                answer = await self._frame.evaluate(_CALL, [action, options])
            except PlaywrightError as error:
                if "extractor: too large" in error.message:
                    raise PageRefused("the rendered page is too large or too deeply nested") from error
                if not _navigated(error):
                    raise
                action, options, navigated = "settle", {"limit": 1000}, True
                continue
            if answer is None or self._frame.url.startswith("chrome-error:"):
                raise PlaywrightError("the page went on to an address that could not be loaded")
            state: dict[str, Any] = json.loads(answer)
            before, view = self.view, self._view_of(state)
            view.exchanges, view.errors = before.exchanges + view.exchanges, before.errors + state["errors"]
            view.waiting, view.unanswered = bool(state["pending"]), state["unanswered"]
            view.covered, self.view = state.get("covered", False), view
            return state | {"navigated": navigated}

    def _view_of(self, state: dict[str, Any]) -> View:
        exchanges = [Exchange(**exchange) for exchange in state["exchanges"]]
        if state["html"] is None:
            return View(self.view.document, exchanges, changed=False)
        url = state["url"] if state["url"].startswith("http") else state["base"]
        return View(self._options.parse(state["html"], url), exchanges)


def _target(node: Node) -> dict[str, Any]:
    """How the page's script finds an element of the last view."""
    index = next(n for n, other in enumerate(node.getroottree().iter(str(node.tag))) if other is node)
    return {"tag": node.tag, "index": index, "text": "".join(map(str, node.itertext()))[:400]}


def _navigated(error: PlaywrightError) -> bool:
    return any(words in error.message for words in _NAVIGATED)


def _values(reading: Reading) -> list[Any]:
    return [record.values for record in reading.records] or list(reading.entries)
