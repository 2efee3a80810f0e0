"""One context and its tab: what it may load, and its cookies."""

from __future__ import annotations

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from playwright.async_api import BrowserContext, CDPSession, Page, Request, Response
from playwright.async_api import Error as PlaywrightError

from extractor.browser.driver import Driver
from extractor.browser.options import BrowserOptions
from extractor.browser.script import page_script
from extractor.dom.urls import site_of
from extractor.net.cookies import BrowserCookie
from extractor.net.network import Network
from extractor.seeds.credentials import Credentials

logger = logging.getLogger(__name__)


@dataclass(slots=True)
class Navigation:
    """The way of the tab's main frame for one page: where it may go, and the last answer that it got."""

    seed: str
    refusal: Callable[[str], Awaitable[str | None]]
    own_headers: tuple[str, dict[str, str]] = ("", {})
    """A site, and the headers that the spider gave its request to it."""
    credentials: Callable[[str], Credentials | None] | None = None
    """Those for a URL, where the seed has any."""
    refused: str | None = None
    response: Response | None = None
    broke_off: bool = False
    status: int = 0
    headers: dict[str, str] = field(default_factory=dict)

    @property
    def is_html(self) -> bool:
        return "html" in self.headers.get("content-type", "html") and self.status != 204


class Context:
    """Requests are intercepted through DevTools and by type. Playwright's routing would switch the cache off."""

    page: Page
    _session: CDPSession

    def __init__(
        self, driver: Driver, context: BrowserContext, network: Network, *, public: bool, proxy: str | None, name: str
    ) -> None:
        """One with a `name` is for scrapy-playwright's own requests, and has no tab of ours."""
        self.driver, self._network, self.public, self.proxy, self.name = driver, network, public, proxy, name
        self.pages = 0
        self.navigation: Navigation | None = None
        self._context = context
        self.broken = False
        context.on("close", self._on_crash)
        self._blocked: list[str] = []
        self._main_frame = ""
        self._patterns: list[dict[str, str]] = []
        self._cookies: dict[tuple[str, str, str], str] = {}

    @property
    def usable(self) -> bool:
        return self.driver.alive and not self.broken and bool(self.name or not self.page.is_closed())

    async def prepare(self, options: BrowserOptions) -> None:
        network = self._network
        self._blocked = [name.capitalize() for name in options.blocked if name != "image"]
        await self._context.add_init_script(page_script(network.common_headers["accept-language"]))
        self.page = await self._context.new_page()
        self.page.on("crash", self._on_crash)
        self.page.on("popup", _close_popup)
        self.page.on("response", self._on_response)
        self.page.on("requestfailed", self._on_request_failed)
        self._session = await self._context.new_cdp_session(self.page)
        self._session.on("Fetch.requestPaused", self._on_paused)
        self._main_frame = (await self._session.send("Target.getTargetInfo"))["targetInfo"]["targetId"]
        for domain in {cookie["domain"].lstrip(".") for cookie in network.login.cookies}:
            await self.push_cookies(f"http://{domain}")

    async def intercept(self, navigation: Navigation) -> None:
        """As few requests as the page allows. Under basic auth, its scripts need the header too."""
        watched = [*self._blocked, "Document", *(["XHR", "Fetch"] if self._network.has_own_headers else [])]
        patterns = [{"urlPattern": "*"}] if navigation.credentials else [{"resourceType": name} for name in watched]
        patterns.append({"resourceType": "Document", "requestStage": "Response"})
        if patterns != self._patterns:
            self._patterns = patterns
            await self._session.send("Fetch.enable", {"patterns": patterns})

    def _on_crash(self, _: object) -> None:
        self.broken = True

    def _on_response(self, response: Response) -> None:
        request = response.request
        if self.navigation and request.is_navigation_request() and request.frame == self.page.main_frame:
            self.navigation.response = response

    def _on_request_failed(self, request: Request) -> None:
        """Chromium shows as much of a page as it got. A page that goes on to another aborts its own load."""
        navigation = self.navigation
        if navigation and navigation.response and navigation.response.request is request:
            navigation.broke_off |= "ERR_ABORTED" not in (request.failure or "")

    async def _on_paused(self, event: dict[str, Any]) -> None:
        verdict = await self._judge(event)
        command, more = ("Fetch.failRequest", {"errorReason": "Aborted"}) if verdict is None else (_GO_ON, verdict)
        try:
            await self._session.send(command, {"requestId": event["requestId"], **more})
        except PlaywrightError as error:  # the page is gone, which is reported
            logger.debug("An intercepted request was not answered: %r", error)

    async def _judge(self, event: dict[str, Any]) -> dict[str, Any] | None:
        """What to change in the request, or None to stop it."""
        navigation, request = self.navigation, event["request"]
        if navigation is None or event["resourceType"] in self._blocked:
            return None
        is_page = event["resourceType"] == "Document" and event["frameId"] == self._main_frame
        if "responseStatusCode" in event or "responseErrorReason" in event:
            if is_page and not 300 <= event.get("responseStatusCode", 300) < 400:
                navigation.status = event["responseStatusCode"]
                navigation.headers = {header["name"].lower(): header["value"] for header in event["responseHeaders"]}
                return {} if navigation.is_html else None
            return {}
        if is_page and (refused := await navigation.refusal(request["url"])):
            navigation.refused = refused
            return None
        if own := self._added_headers(navigation, request["url"], request["headers"]):
            return {"headers": [{"name": name, "value": value} for name, value in (request["headers"] | own).items()]}
        return {}

    def _added_headers(self, navigation: Navigation, url: str, sent: dict[str, str]) -> dict[str, str]:
        site, spiders = navigation.own_headers
        added = self._network.own_headers(url, navigation.seed) | (spiders if site_of(url) == site else {})
        credentials = navigation.credentials and navigation.credentials(url)
        if credentials and "authorization" not in map(str.lower, sent):
            added.setdefault("authorization", credentials.header)
        return added

    async def push_cookies(self, url: str) -> None:
        """Give the browser what plain requests and other contexts have collected for this site."""
        for cookie in self._network.cookies.near(url):
            if self._cookies.get(_key(cookie)) != cookie["value"]:
                # Chromium refuses some cookies that a server may send; it would not have kept them itself.
                with suppress(PlaywrightError):
                    await self._context.add_cookies([cookie])  # type: ignore[list-item]
                    self._cookies[_key(cookie)] = cookie["value"]

    async def pull_cookies(self) -> None:
        """Hand what the page has set or removed to everyone else."""
        found = {_key(dict(cookie)): cookie for cookie in await self._context.cookies()}
        for key in self._cookies.keys() - found.keys():
            self._network.cookies.delete(*key)
        for key, cookie in found.items():
            if self._cookies.get(key) != cookie["value"]:
                self._network.cookies.set(dict(cookie))
        self._cookies = {key: cookie["value"] for key, cookie in found.items()}

    async def new_page(self) -> Page:
        return await self._context.new_page()

    async def storage_state(self) -> Any:
        return await self._context.storage_state()

    async def close(self) -> None:
        await self._context.close()


_GO_ON = "Fetch.continueRequest"


def _key(cookie: BrowserCookie) -> tuple[str, str, str]:
    return cookie["domain"], cookie["path"], cookie["name"]


async def _close_popup(page: Page) -> None:
    with suppress(PlaywrightError):
        await page.close()
