"""How large a site is by its sitemaps, from a look at one or two of them."""

from __future__ import annotations

from dataclasses import dataclass
from urllib.parse import urljoin

from scrapy import Request
from scrapy.exceptions import IgnoreRequest

from extractor.discovery.sitemaps import worth_reading
from extractor.discovery.steps import Step
from extractor.extraction.fetching import Fetcher
from extractor.navigation.links import topic_of
from extractor.navigation.sitemaps import LinkList, read_link_list, robots_sitemaps, usual_sitemaps
from extractor.state.request_state import PageOver, RequestState, TryAgain


@dataclass(frozen=True, slots=True)
class SitemapSize:
    files: int = 0
    urls: int = 0
    """The files that were not read are taken to be as long as the first."""


async def measure_sitemaps(fetcher: Fetcher, state: RequestState, home: str) -> SitemapSize:
    failures: tuple[type[Exception], ...] = (*fetcher.retries.fetch_errors, IgnoreRequest, PageOver, TryAgain)

    async def body_of(url: str) -> bytes:
        try:
            response = await fetcher.download(state, Request(url))
        except failures:
            return b""
        return response.body if response.status == 200 else b""

    async def first_of(urls: list[str]) -> LinkList | None:
        for url in urls[:2]:
            if links := read_link_list(await body_of(url), url):
                return links
        return None

    assert state.schema
    robots = urljoin(home, "/robots.txt")
    parts = robots_sitemaps(await body_of(robots), robots)
    links = await first_of(parts or usual_sitemaps(home))
    if links and links.kind == "index":
        parts = worth_reading(Step(), links.urls, topic_of(state.schema))
        links = await first_of(parts)
    if links is None or links.kind == "index":
        return SitemapSize()
    files = max(len(parts), 1)
    last = await first_of(parts[-1:]) if files > 1 else links
    return SitemapSize(files, len(links.urls) * (files - 1) + len(last.urls if last else ()))
