"""What the crawl of a whole site would read, and about how many requests that takes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from extractor.discovery.steps import Step
from extractor.extraction.result import PageResult
from extractor.navigation.catalogues import is_catalogue_url
from extractor.reports.display import counted
from extractor.reports.samples.estimate import Size, last_page_shown
from extractor.reports.samples.inspection import Inspection

_SHOWN = 4


def site_record(found: Inspection) -> dict[str, Any] | None:
    """What the seed's record says of its site, if the seed means everything under it."""
    return next((seed.get("discovery") for seed in found.sample.seeds), None)


def describe(found: Inspection, site: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The sources in the order in which they are read, and what is left alone."""
    yield "Scope", "everything under this page; -a scope=list reads only its own list"
    if from_catalogue := site["sources"].get("catalogue"):
        yield "Source", f"the shop's public catalogue, whose prices agree with its pages ({from_catalogue:,} so far)"
    elif any(task.is_file and Step.of(task).kind == "catalogue" for task in found.sample.todo):
        yield "Source", "the shop's public catalogue, if it answers and its prices agree with the pages"
    yield from (("Note", note) for note in site["notes"])
    if not from_catalogue:
        urls = [*(one["url"] for one in site["categories"]), *_unread_categories(found)]
        so_far = "" if found.sample.is_complete else " so far"
        examples = ", ".join("/" + url.split("/", 3)[-1] for url in urls[:_SHOWN]) + ", …" * (len(urls) > _SHOWN)
        count = "1 category" if len(urls) == 1 else f"{len(urls):,} categories"
        yield "Source", f"{count}{so_far}: {examples}" if urls else f"no categories{so_far}"
    if (maps := found.sitemaps) and maps.files:
        yield "Check", f"{counted(maps.files, 'sitemap')} with {'about ' * (maps.files > 1)}{counted(maps.urls, 'URL')}"
    else:
        yield "Check", "no sitemap was found to check that against"
    reasons: Counter[str] = Counter()
    for one in site["left_out"]:
        reasons[one["reason"]] += one["links"]
    if reasons:
        yield "Left out", ", ".join(f"{reason} ({counted(count, 'link')})" for reason, count in reasons.most_common())


def size_of(found: Inspection, site: dict[str, Any]) -> Size:
    seen = len(found.sample.tried) + found.steps
    if found.sample.is_complete:
        return Size(seen, True, "the sample reached the end", whole=True)
    mapped, files = (found.sitemaps.urls, found.sitemaps.files) if found.sitemaps else (0, 0)
    if "catalogue" in site["sources"]:
        batch = max((one["items"] for one in found.sample.tried if is_catalogue_url(one["url"])), default=0)
        batch = batch or site["sources"]["catalogue"]
        pages = seen + files + mapped // batch + mapped * found.details
        return Size(pages, bool(mapped), f"the catalogue gives {batch} at a time, and " + _by_sitemaps(mapped))
    first = {task.id: (task.url, result) for task, result in found.results if task.role in ("seed", "link")}
    # A page whose items are only put forward, or are tiles, is no category.
    read_on = {one["url"] for one in site["categories"]}
    lists = [result for url, result in first.values() if result.is_list and url in read_on]
    unread = len(_unread_categories(found))
    if not lists:
        return Size(seen + unread, False, "the sample reached no list")
    per_page = max(result.reading.count for result in lists)
    categories = len(lists) + unread
    lengths = [_length(result) for result in lists]
    list_pages = max(round(fmean(pages for pages, _ in lengths) * categories), mapped // per_page)
    items = mapped or round(fmean(items for _, items in lengths) * categories)
    own_pages = found.details or any(result.reading.entries for result in lists)
    pages = max(len(first) - len(lists) + list_pages + items * own_pages + files + 1, seen)
    why = f"{categories:,} lists like the {len(lists)} in the sample, {per_page} items to a page"
    why += ", and each has its own" * own_pages + f"; {_by_sitemaps(mapped)}"
    # With pages that only lead on among those of the sample, more lists are hidden behind the unread ones.
    has_hubs = len(first) - len(lists) > 1 and bool(unread)
    is_counted = all(result.total or not (result.next_url or result.control is not None) for result in lists)
    return Size(pages, bool(mapped) or (is_counted and not has_hubs), why)


def _unread_categories(found: Inspection) -> list[str]:
    return [task.url for task in found.sample.todo if task.role == "link" and Step.of(task).kind == "category"]


def _by_sitemaps(urls: int) -> str:
    return f"the sitemaps name {counted(urls, 'URL')}" if urls else "no sitemap tells the site's size"


def _length(result: PageResult) -> tuple[int, int]:
    """A list's pages and items, by its stated total, or else the least that its pager shows."""
    count = result.reading.count
    if result.total:
        return -(-result.total // count), result.total
    pages = max(last_page_shown(result), 1 + bool(result.next_url or result.control is not None))
    return pages, pages * count
