"""What is compared with what, and the target for each ratio."""

from __future__ import annotations

import statistics
from collections.abc import Callable
from dataclasses import dataclass

from benchmarks.crawlers import (
    CRAWL4AI,
    CRAWLEE,
    CRAWLEE_IN_MEMORY,
    PLAYWRIGHT,
    PLAYWRIGHT_PRODUCTS,
    SCRAPY,
    SCRAPY_PRODUCTS,
    Project,
)
from benchmarks.measuring import Measure
from benchmarks.product_pages import ProductPages
from benchmarks.sites import Shop
from benchmarks.tours import SCHEMA, Tours
from benchmarks.trials import Crawl, Read, Trial
from benchmarks.whole_shop import WholeShop

Figure = Callable[[Measure], float]


@dataclass(frozen=True)
class Ratio:
    """The median figure of `over`, divided by that of `under` if there is one."""

    text: str
    over: Trial
    under: Trial | None
    figure: Figure = lambda measure: measure.seconds
    least: float | None = None
    most: float | None = None


@dataclass(frozen=True)
class Work:
    ratios: list[Ratio]
    runs: Callable[[int], int] = lambda asked: asked
    on_request: bool = False

    @property
    def trials(self) -> list[Trial]:
        return list(dict.fromkeys(trial for ratio in self.ratios for trial in (ratio.under, ratio.over) if trial))


def _speed(ours: Crawl, theirs: Crawl, least: float | None = None) -> Ratio:
    return Ratio(f"speed of {ours.name} to {theirs.name}", theirs, ours, least=least)


def _figure(name: str) -> Figure:
    return lambda measure: max(measure.figures[name], 0.001)


def _launches(what: str, crawl: Crawl) -> Ratio:
    return Ratio(
        f"browser launches on {what}", crawl, None, lambda measure: measure.figures["browser launches"], most=0
    )


def _growth(measure: Measure) -> float:
    """Means, since recycled contexts make the curve a saw."""
    quarter = max(len(measure.memory) // 4, 1)
    return statistics.mean(measure.memory[-quarter:]) / statistics.mean(measure.memory[quarter : 2 * quarter])


def _flat(crawl: Crawl, *more: Ratio) -> Work:
    ratio = Ratio("memory in the last quarter to the second", crawl, None, _growth, most=1.1)
    return Work([ratio, *more], lambda _: 1, on_request=True)


def _whole_shop(crawl: Crawl) -> Work:
    def share(measure: Measure) -> float:
        return measure.figures["requests"] / crawl.pages

    return _flat(crawl, Ratio("requests to those that are needed", crawl, None, share, most=1.2))


def works(scale: float = 1) -> dict[str, Work]:
    """`scale` shortens every category; their number, and so the concurrency, stays."""

    def scaled(pages: int) -> int:
        return max(round(pages * scale), 1)

    def shop(pages: int, served: int = 0, drawn: int = 0, *, per_page: int = 24, heavy: bool = False) -> Shop:
        chain = scaled(pages)
        return Shop(served=served * chain, drawn=drawn * chain, chain=chain, per_page=per_page, heavy=heavy)

    project = Project()
    always = Project("extractor, render=always", ("-a", "render=always", "-s", "EXTRACTOR_MAX_CONTEXTS=4"))
    auto = Project("extractor, render=auto", ("-s", "EXTRACTOR_MAX_CONTEXTS=4"))
    chained = Project("extractor, auto", ("-a", f"schema={SCHEMA}"), "items")
    every_page = Project("extractor, llm", (*chained.options, "-s", "EXTRACTOR_STRATEGY=llm"), "items")

    static, spa, mixed = shop(50, served=20), shop(30, drawn=10), shop(10, served=12, drawn=3)
    peers = (SCRAPY, CRAWLEE, CRAWLEE_IN_MEMORY, CRAWL4AI)
    products, drawn = ProductPages(items=scaled(600)), ProductPages(items=scaled(300), is_drawn=True)
    alone = Project("extractor, one process", ("-s", "EXTRACTOR_READ_PROCESSES=0"))
    one = Shop(served=1)
    heavy = shop(10, served=10, heavy=True)
    tours = Tours(per_list=scaled(75), details=scaled(140), others=scaled(10))
    ours, tenth = Crawl(project, static), Crawl(project, shop(5, served=20))
    resumable = Crawl(Project("extractor, JOBDIR", ("-s", "JOBDIR=job")), static)
    calls = (Crawl(every_page, tours), Crawl(chained, tours), _figure("model calls"))

    return {
        "big-static": Work([_speed(ours, Crawl(peer, static), 1.3 if peer is SCRAPY else 1) for peer in peers]),
        "product-pages": Work(
            [
                _speed(Crawl(who, products), Crawl(SCRAPY_PRODUCTS, products), least)
                for who, least in ((project, 1), (alone, None))
            ]
        ),
        "drawn-products": Work([_speed(Crawl(auto, drawn), Crawl(PLAYWRIGHT_PRODUCTS, drawn), 8)]),
        "second-night": Work(
            [
                _launches(what, Crawl(auto, site, is_second_night=True))
                for what, site in (("lists", spa), ("product pages", drawn))
            ],
            lambda _: 1,
        ),
        "spa-auto": Work([_speed(Crawl(auto, spa), Crawl(PLAYWRIGHT, spa), 12)]),
        "spa-always": Work([_speed(Crawl(always, spa), Crawl(PLAYWRIGHT, spa), 2)]),
        "mixed": Work([_speed(Crawl(auto, mixed), Crawl(PLAYWRIGHT, mixed))]),
        "heavy": Work([_speed(Crawl(project, heavy), Crawl(SCRAPY, heavy))]),
        "model-calls": Work([Ratio("calls with strategy llm to auto", *calls, least=30)], lambda _: 1),
        "one-page": Work(
            [Ratio("time to a bare Scrapy spider", Crawl(project, one), Crawl(SCRAPY, one), most=1.3)],
            lambda asked: 2 * asked + 1,
        ),
        "jobdir": Work([Ratio("time with JOBDIR to without", resumable, ours, most=1.15)]),
        "ten-times": Work(
            [
                Ratio("time for ten times the pages", ours, tenth, most=11),
                Ratio("peak memory for ten times the pages", ours, tenth, lambda measure: measure.peak, most=1.1),
            ]
        ),
        "flat-plain": _flat(Crawl(project, shop(2500, served=40, per_page=6))),
        "flat-rendered": _flat(Crawl(always, shop(200, drawn=10))),
        "whole-shop": _whole_shop(Crawl(project, WholeShop(per_category=scaled(1000)))),
        "reading": Work(
            [
                Ratio("time for ten times the page", Read(10), Read(1), _figure("ms"), most=12),
                Ratio("memory for ten times the page", Read(10), Read(1), _figure("MB held"), most=12),
            ],
            on_request=True,
        ),
    }
