"""What a full crawl would cost, as far as a sample shows it. What the site does not tell stays unknown."""

from __future__ import annotations

from dataclasses import dataclass

from extractor.api.numbering import learn_numbering, patterns
from extractor.extraction.result import PageResult
from extractor.reports.display import counted, duration
from extractor.reports.samples.inspection import Inspection


@dataclass(frozen=True, slots=True)
class Size:
    """With `known` false, `pages` is only the least that there can be."""

    pages: int
    known: bool
    why: str
    whole: bool = False
    """The sample was the full crawl."""


def last_page_shown(result: PageResult) -> int:
    """The highest page of this list that the page links to, counted from this one."""
    numbering = learn_numbering(result.document.url, result.next_url or "")
    if numbering is None:
        return 0
    links = filter(None, (result.document.resolve(link.get("href")) for link in result.document.root.iter("a")))
    numbers = (dict(patterns(link)).get(numbering.pattern, 0) for link in links)
    return (max(numbers, default=0) - numbering.number) // numbering.step + 1


def size_of(found: Inspection) -> Size:
    sample, first = found.sample, found.first
    per_page = (len(first.reading.records) or len(first.reading.entries)) if first else 0
    # A batch that a click or a scroll brings costs a request, like a page.
    seen = max(len(sample.pages) + found.steps, len(sample.items) // per_page if per_page else 0)
    if sample.is_complete:
        return Size(seen, True, "the sample reached the end", whole=True)
    if first is None:
        kinds = [result.reading.kind for _, result in found.results]
        if kinds and kinds == ["detail"] * (len(sample.tried) - 1):
            return Size(seen, True, f"it names {seen - 1:,}, and those in the sample had one item each")
        return Size(seen, False, "the pages that it names may lead to more")
    own_pages = found.details or bool(first.reading.entries)
    if first.total and per_page:
        pages = -(-first.total // per_page) + first.total * own_pages
        why = f"the page states {first.total:,} results, {per_page} to a page" + ", and each has its own" * own_pages
        return Size(pages, True, why) if pages >= seen else Size(seen, False, "the total that it states is too low")
    last = last_page_shown(first)
    if (pages := last + max(last - 1, 0) * per_page * own_pages) > seen:
        return Size(pages, False, f"the pager shows {last:,} pages")
    return Size(seen, False, "the site states no total")


def pages_text(size: Size) -> str:
    if size.known:
        return f"{'' if size.whole else 'about '}{size.pages:,}: {size.why}"
    return f"unknown, at least {size.pages:,}: {size.why}"


def time_text(found: Inspection, size: Size) -> str:
    if size.whole:
        return f"{duration(found.sample.seconds)}, as the sample took"
    interval = max(found.sample.intervals.values(), default=0)
    if not interval:
        return "unknown: no rate limit is set, so it depends on the site"
    rate = f"{1 / interval:.3g} requests a second" if interval < 1 else f"one request every {interval:g} s"
    if size.known:
        return f"{duration(size.pages * interval)} or more, at {rate}"
    return f"unknown: {duration(100 * interval)} or more for every 100 pages, at {rate}"


def renders_text(found: Inspection, size: Size) -> str:
    tried = found.sample.tried
    renders = found.sample.stat("fetched/browser") - found.renders_aside
    if not renders or size.whole:
        return str(renders or "none")
    if len(tried) == 1:
        return f"{renders}; the rest of the list " + (
            "over plain HTTP" if tried[0]["fetched_by"] == "api" else "in the same tab"
        )
    if tried[-1]["fetched_by"] == "browser":
        return f"every page (about {size.pages:,})" if size.known else "every page"
    return f"{renders} at the start; the rest over plain HTTP"


def model_text(found: Inspection, size: Size) -> str:
    sample = found.sample
    if not (calls := sample.stat("llm/calls")):
        return "none" if sample.has_model else "none (no model is named)"
    dollars = sample.stat("llm/dollars")
    spent = counted(calls, "call") + f" (${dollars:.4f})" * bool(dollars)
    if size.whole:
        return spent
    readers = [result.reading.reader for _, result in found.results if result.reading.records]
    if readers and readers[-1] != "model":
        return f"{spent} at the start; later pages were read without it"
    if len(readers) > 1 and size.known:
        return f"up to {round(calls / len(readers) * size.pages):,}: {spent} for {len(readers)} pages, and no rules yet"
    return f"unknown: {spent} for {counted(len(readers), 'page')} so far"
