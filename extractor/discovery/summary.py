"""What a crawl of a whole site found, left out and doubts, for the seed's record."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from extractor.discovery.findings import BROAD, CATEGORIES, PAGES, PROBES, Counts
from extractor.navigation.catalogues import is_catalogue_url
from extractor.state.tallies import Tally

MAX_LEFT_OUT = 50


def conclude(tally: Tally, counts: Counts, lists: Sequence[Tally]) -> dict[str, Any]:
    """Give the seed's tally its evidence or its doubt, and the record its `discovery`. `lists` are the seed's."""
    sources = {source: count for (source,), count in counts.under("source").items()}
    categories = [one for one in lists if not is_catalogue_url(one.url)]
    doubt = next(_doubts(counts, sources, len(categories)), None)
    if doubt and not tally.trouble and not tally.open:
        tally.trouble, tally.reason = "partial", doubt
    tally.evidence = "; ".join(_evidence(counts, len(categories))) or tally.evidence
    left_out = sorted(_left_out(counts), key=lambda one: -one["links"])
    return {
        "sources": sources,
        "categories": [{"url": one.url, "items": one.listed, "verdict": one.verdict()[0]} for one in categories],
        "left_out": left_out[:MAX_LEFT_OUT],
        "in_doubt": bool(doubt),
        "notes": [text for (text,) in counts.under("note")],
    }


def _doubts(counts: Counts, sources: dict[str, int], categories: int) -> Iterator[str]:
    yield from (text for (text,) in counts.under("doubt"))
    for pattern, text in counts.under("barren"):
        if counts["fruitful", pattern] or counts["items at", pattern]:
            yield text
    if not counts["root",]:  # A rerun of some of its pages.
        return
    if not counts["finished",]:
        yield "the crawl stopped before it had looked everywhere"
    for (pattern,), held in counts.under("held", PROBES).items():
        new, tried = counts["new", pattern], counts["tried", pattern]
        if new and new * held >= tried:
            yield f"{held} links like {pattern} were left, although {new} of the {tried} that were tried had new items"
    if not (counts["catalogue ended",] or counts["in both",] or "sitemap" in sources):
        yield from (text for (text,) in counts.under("menu unseen"))
        if counts["has more",] and sources and not categories:
            yield "the page seems to show only some of the site's items, and no category or sitemap was found"
    if not sources:
        elsewhere = [url for (url,) in counts.under("left out", "another site") if "://" in url]
        yield "no items were found" + (f"; they may be at {elsewhere[0]}, which is another site" if elsewhere else "")
    # Two sources that each lack what the other has have likely both missed something: as many as this estimates.
    both, only_sitemap = counts["in both",], sources.get("sitemap", 0)
    only_lists = sum(sources.values()) - only_sitemap - both
    if only_lists > 0 and only_sitemap * only_lists >= max(both, 1):
        yield f"the sources disagree: {only_sitemap} items are only in the sitemaps, and {only_lists} only in the lists"


def _evidence(counts: Counts, categories: int) -> Iterator[str]:
    if counts["catalogue ended",]:
        yield f"the catalogue was read to its end, and {counts['prices compared',]} of its prices were checked"
    if categories:
        yield "its one category is complete" if categories == 1 else f"each of its {categories} categories is complete"
    if counts["in both",] or counts["source", "sitemap"]:
        yield "every item in the sitemaps was found or is gone"


def _left_out(counts: Counts) -> Iterator[dict[str, Any]]:
    groups = counts.under("left out")
    groups |= {("nothing new", pattern): count for (pattern,), count in counts.under("held", PROBES).items()}
    if count := sum(counts["held", *group] for group in (CATEGORIES, BROAD, PAGES)):
        groups["the catalogue has them" if counts["finished",] else "not reached", "the home page's links"] = count
    return ({"reason": reason, "pattern": pattern, "links": count} for (reason, pattern), count in groups.items())
