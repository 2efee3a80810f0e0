"""What to do next, each time that a seed has no page left to read. Cheap and certain sources come first."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from extractor.discovery.findings import (
    BROAD,
    CATALOGUE,
    CATEGORIES,
    FEATURED,
    LETTERS,
    PAGES,
    PROBES,
    SITEMAPS,
    SUBCATEGORIES,
    Counts,
    Findings,
    Name,
)
from extractor.discovery.steps import Link

MIN_YIELD = 0.1
"""The share of a pattern's links that must bring new items for more of them to be followed."""
_ALPHABET = 40
_AT_ONCE = 1_000
_MAX_ROUND = 5_000


class Planner:
    def __init__(self, findings: Findings, follow: Callable[[Link], None]) -> None:
        self._findings, self._follow = findings, follow

    def plan(self) -> None:
        """Queue the next round, unless a page of the seed is still to be read."""
        findings = self._findings
        while findings.number("ended") >= findings.number("queued"):
            if not (releases := next(filter(None, self._rounds(findings.counts())), None)):
                findings.count(("finished",))
                return
            for group, limit in releases.items():
                self._release(group, limit)

    def _rounds(self, counts: Counts) -> Iterator[dict[Name, int]]:
        """How many links to take from each group, for each round that there could be, in the order of their turns."""
        held = counts.under("held")

        def all_of(*groups: Name) -> dict[Name, int]:
            return {group: min(held[group], _MAX_ROUND) for group in groups if group in held}

        featured = [group for group in held if group[0] == FEATURED]
        yield all_of(CATALOGUE)
        is_whole = counts["catalogue ended",] and not counts["catalogue lacks",]
        if is_whole and (missing := next((url for group in featured for url in self._unseen(group)), None)):
            self._findings.count(("catalogue lacks",))
            self._findings.note(f"the catalogue lacks {missing}, so the categories were read too")
            is_whole = False
        if not is_whole:
            yield all_of(CATEGORIES)
            yield all_of(BROAD)
            yield all_of(PAGES)
        probes = (group for group in held if group[0] == PROBES)
        yield {group: size for group in probes if (size := next_batch(counts, group[1]))}
        # Only a category can tell whether an item that is put forward, or is in a sitemap, is one that was excluded.
        if not counts["category excluded",]:
            yield all_of(*featured)
            yield all_of(SITEMAPS)

    def _unseen(self, group: Name) -> list[str]:
        urls = [link.url for link in self._findings.held(group, _AT_ONCE).values()]
        return [url for url, known in zip(urls, self._findings.has_items_at(urls), strict=True) if not known]

    def _release(self, group: Name, limit: int) -> None:
        findings = self._findings
        for start in range(0, limit, _AT_ONCE):
            held = findings.held(group, min(_AT_ONCE, limit - start))
            links = list(held.values())
            is_known = findings.has_items_at([link.url for link in links])
            links = [link for link, known in zip(links, is_known, strict=True) if not known]
            if group[0] == FEATURED:
                links = [replace(link, url=group[1]) for link in links[:1]]
            for link in links:
                if link.step.kind != "robots" or not link.step.top or findings.number("items below the top"):
                    self._follow(link)
            findings.drop(group, held)


def next_batch(counts: Counts, pattern: str) -> int:
    """A sample first, which grows a little with the number of links; then more, for as long as they bring new items."""
    held, tried, new = counts["held", PROBES, pattern], counts["tried", pattern], counts["new", pattern]
    digits = (held + tried).bit_length()
    sample = _ALPHABET if pattern == LETTERS else 3 * digits if pattern.startswith(SUBCATEGORIES) else 1 + digits // 2
    if new and (new >= MIN_YIELD * tried or held <= tried):
        return min(held, max(3 * tried, sample), _MAX_ROUND)
    return min(held, max(sample - tried, 0))
