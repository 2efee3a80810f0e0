"""The requests of a visit: plain, rendered, or a call to the page's own API."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response

from extractor.api.calls import Call
from extractor.browser.views import Order
from extractor.crawl.signs import is_whole
from extractor.crawl.visit import TryAgain, Visit
from extractor.dom.document import Document
from extractor.extractors.result import Reading
from extractor.threads import off_the_loop

if TYPE_CHECKING:
    from extractor.crawl.session import Crawl


def render_mode(crawl: Crawl, url: str) -> str:
    """The site's override, else the argument. Naming something to wait for asks for the browser."""
    pinned, arguments = crawl.overrides.for_url(url), crawl.arguments
    mode = pinned.render or arguments.render
    return "always" if mode == "auto" and (pinned.wait_for or arguments.wait_for) else mode


def first_request(crawl: Crawl, visit: Visit) -> Request:
    """The cheapest way that is known to be enough."""
    task = visit.task
    mode = render_mode(crawl, task.url)
    if task.call:
        return api_request(visit, Call(**task.call["call"]), scheduled=crawl)
    if mode == "never":
        return plain_request(visit, scheduled=crawl)
    if mode == "always" or task.render:
        return rendered_request(crawl, visit, task.render or "the browser was asked for", scheduled=crawl)
    visit.source = crawl.routes.source(task.url)
    if visit.source and visit.source.call:
        return api_request(visit, visit.source.call_for(task.url), scheduled=crawl)
    if not visit.source and (reason := crawl.routes.of(task.url).needs_browser):
        return rendered_request(crawl, visit, reason, scheduled=crawl)
    return plain_request(visit, scheduled=crawl)


def plain_request(visit: Visit, scheduled: Crawl | None = None) -> Request:
    return _request(visit, visit.task.url, "http", scheduled)


def script_request(visit: Visit, url: str) -> Request:
    return _request(visit, url, "http", None, headers={"accept": "*/*"})


def api_request(visit: Visit, call: Call, scheduled: Crawl | None = None) -> Request:
    page = urlsplit(visit.task.url)
    origin = f"{page.scheme}://{page.netloc.rpartition('@')[2]}"
    at_home = call.url.startswith(origin + "/")
    headers = {
        "accept": "*/*",
        "referer": origin + (page.path + "?" * bool(page.query) + page.query if at_home else "/"),
    }
    if call.method != "GET" or not at_home:
        headers["origin"] = origin
    options = {"method": call.method, "body": call.body or "", "headers": headers | call.headers}
    request = _request(visit, call.url, "api", scheduled, **options)
    # The page's headers may hold a token, which must not follow a redirect.
    request.meta["dont_redirect"] = True
    return request


def rendered_request(crawl: Crawl, visit: Visit, reason: str, scheduled: Crawl | None = None) -> Request:
    task = visit.task
    visit.rendered_because = reason

    async def peek(document: Document) -> Reading:
        return await off_the_loop(len(document.html), lambda: crawl.chain.peek(document))

    async def refusal(url: str) -> str | None:
        return await crawl.network.addresses.refusal(url, task.seed) or await crawl.robots_refusal(url)

    request = _request(visit, task.url, "browser", scheduled)
    request.meta["order"] = Order(
        parse=lambda html, url: crawl.parse(html, url, task.extra),
        peek=peek,
        is_whole=lambda document, reading: is_whole(document, reading, crawl.schema),
        refusal=refusal,
        habits=crawl.routes.of(task.url).habits,
        wait_for=crawl.overrides.for_url(task.url).wait_for or crawl.arguments.wait_for,
    )
    # Requests that wait for a context must not hold up the plain ones, one of which a tab may be waiting for.
    request.meta.update(download_slot=f"{visit.site} rendered", autothrottle_dont_adjust_delay=True)
    return request


def _request(visit: Visit, url: str, way: str, scheduled: Crawl | None, **options: Any) -> Request:
    """With `scheduled` it is the visit's own request; without, a side request that the visit waits for."""
    meta = {"visit": visit, "way": way, "download_slot": visit.site}
    if scheduled is None:
        return Request(url, meta=meta | {"dont_retry": True}, dont_filter=True, **options)
    spider: Any = scheduled.crawler.spider
    visit.fetched_by = way
    meta["retry_times"] = visit.task.attempts
    return Request(url, spider.parse, meta=meta, errback=spider.on_failure, dont_filter=True, **options)


async def fetch(crawl: Crawl, request: Request) -> Response:
    """Make a side request, through all of the downloader's middlewares."""
    response = await crawl.crawler.engine.download_async(request)
    if response.status in map(int, crawl.crawler.settings.getlist("RETRY_HTTP_CODES")):
        raise TryAgain(f"HTTP {response.status}")
    return response
