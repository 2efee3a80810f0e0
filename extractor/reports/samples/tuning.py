"""Crawling the same pages at several widths of the browser pool."""

from __future__ import annotations

import json
import multiprocessing
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import islice

from scrapy.settings import Settings

from extractor.dom.urls import site_of
from extractor.errors import ExtractorError
from extractor.reports.display import counted, one_line
from extractor.reports.samples.sample import Sample, take_sample
from extractor.seeds import Seed, read_seeds

# A width is enough when it reaches this share of the best speed.
FLAT = 0.9
# The rate limits a crawl when it alone explains this share of the time.
_RATE_SHARE = 0.6
# Below this share of rendered pages, the pool has next to nothing to do.
_RENDER_SHARE = 0.25


@dataclass(frozen=True, slots=True)
class Trial:
    width: int
    sample: Sample

    @property
    def speed(self) -> float:
        """Pages a minute."""
        return 60 * len(self.sample.tried) / max(self.sample.seconds, 0.001)

    @property
    def items(self) -> Counter[str]:
        plain = ({name: value for name, value in item.items() if name != "_meta"} for item in self.sample.items)
        return Counter(json.dumps(item, sort_keys=True, ensure_ascii=False) for item in plain)


def crawl_at(width: int, settings: Settings, arguments: Mapping[str, str]) -> Trial:
    """In a process of its own, since Scrapy's reactor cannot start twice."""
    own = settings.copy()
    own.set("EXTRACTOR_MAX_CONTEXTS", width, "cmdline")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return Trial(width, pool.submit(take_sample, own, arguments).result())


def first_seeds(spec: str, most: int, settings: Settings) -> str:
    """As inline JSON."""
    seeds = islice((row for row in read_seeds(spec, settings) if isinstance(row, Seed)), most)
    return json.dumps([{**seed.extra, "url": seed.url} for seed in seeds])


def choose_pages(settings: Settings, arguments: Mapping[str, str], pages: int, width: int) -> dict[str, str]:
    """Arguments that give the same pages at any width, which max_pages alone would not.

    It takes one crawl, which also learns the site's rules, so that no width pays for that.
    """
    depth = pages // len(json.loads(arguments["seeds"])) - 1
    chosen = {"max_depth": str(depth), **arguments, "max_pages": str(pages)}
    sample = crawl_at(width, settings, chosen).sample
    if not sample.items:
        why = "".join(f": {page['url']}: {page['reason']}" for page in sample.tried[:1])
        raise ExtractorError(one_line(f"the sample gave no items{why}", 400))
    if len(sample.tried) == len(sample.pages):
        return chosen
    # Sitemaps and detail pages fan out past the limit, and which of them are read first is chance.
    read = json.dumps([page["url"] for page in sample.tried if page["items"]])
    return chosen | {"seeds": read, "max_depth": "0", "details": "false"}


def knee(trials: Sequence[Trial]) -> Trial:
    """The narrowest that is nearly as fast as the fastest."""
    best = max(trial.speed for trial in trials)
    return min((trial for trial in trials if trial.speed >= FLAT * best), key=lambda trial: trial.width)


def chart(trials: Sequence[Trial], width: int) -> Iterator[str]:
    best, longest = max(trial.speed for trial in trials), max(min(width - 42, 50), 10)
    yield "contexts  pages a minute"
    for trial in trials:
        bar = "█" * max(round(trial.speed / best * longest), 1)
        yield f"{trial.width:>8}  {bar:<{longest}} {trial.speed:>7,.0f}  {counted(len(trial.sample.items), 'item')}"


def advice(trials: Sequence[Trial], settings: Settings) -> Iterator[str]:
    fastest, chosen = max(trials, key=lambda trial: trial.speed), knee(trials)
    sample, widest = fastest.sample, trials[-1]
    renders, pages = sample.stat("fetched/browser"), len(sample.tried)
    site, least = _time_at_the_rate(sample, settings.getint("EXTRACTOR_BURST"))
    is_rate_bound = least >= _RATE_SHARE * sample.seconds
    if is_rate_bound:
        rate = f"{1 / sample.intervals[site]:.3g} requests a second to {site}"
        yield f"The rate limit, not the pool, sets the pace: {rate} (EXTRACTOR_RATE, or the site's Crawl-delay)."
    if renders < _RENDER_SHARE * pages:
        yield f"The browser rendered {renders} of {pages} pages, so the pool's width hardly matters: keep the default."
        return
    used = widest.sample.stat("browser/peak_contexts")
    if chosen is widest and used == widest.width:
        yield f"The curve had not flattened at {widest.width}: try wider, with --widths."
    else:
        yield f"The curve flattens after {chosen.width}: use EXTRACTOR_MAX_CONTEXTS={chosen.width}."
    if used < widest.width and not is_rate_bound:
        per_site = f"a site gets {settings.getint('CONCURRENT_REQUESTS_PER_DOMAIN')} at once at most"
        yield f"No more than {counted(used, 'context')} had work: a list is read page after page, and {per_site}."


def _time_at_the_rate(sample: Sample, burst: int) -> tuple[str, float]:
    """The site whose pages take longest at its rate, and how many seconds that is."""
    pages = Counter(site_of(page["seed"]) for page in sample.tried)
    # One more request is that for robots.txt.
    times = {site: max(count + 1 - burst, 0) * sample.intervals[site] for site, count in pages.items()}
    return max(times.items(), key=lambda pair: pair[1])


def differences(trials: Sequence[Trial]) -> Iterator[str]:
    first = trials[0]
    for trial in trials[1:]:
        missing, extra = first.items - trial.items, trial.items - first.items
        if missing or extra:
            counts = f"{missing.total():,} missing and {extra.total():,} others"
            example = one_line(next(iter(missing or extra)), 160)
            yield f"Width {trial.width} did not give the items of width {first.width}: {counts}, such as {example}"
