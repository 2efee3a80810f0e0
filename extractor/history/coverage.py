"""Whether a run looked everywhere that an item could have been. Only then is a missing item removed."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable

from extractor.dom.urls import canonical, site_of
from extractor.history.changes import Kind
from extractor.history.identity import identify, meta_of, roles_of, site_of_item
from extractor.history.matching import NEW, OLD, Matcher
from extractor.state.runs import Record, Run

_TABLES = """
CREATE TABLE verdicts (side, seed TEXT, site TEXT, verdict TEXT, PRIMARY KEY (side, seed)) WITHOUT ROWID;
CREATE TABLE sharing (site TEXT, seed TEXT, PRIMARY KEY (site, seed)) WITHOUT ROWID;
CREATE TABLE rejected (key INTEGER PRIMARY KEY);
"""


def doubt_about(run: Run, items_held: int) -> str:
    """Why the run's verdicts say nothing about an item that is missing from those held; empty if they do."""
    if run.rerun_of:
        return "the run is a rerun of some pages"
    if not run.finished:
        return "the run did not finish"
    if items_held < (sum(seed.get("items") or 0 for seed in run.seeds()) if run.item_count is None else run.item_count):
        return "these are only some of the crawl's items, as in one batch or from one worker"
    return ""


class Coverage:
    """The seeds' verdicts, beside the items that `matcher` has matched."""

    def __init__(self, database: sqlite3.Connection, matcher: Matcher) -> None:
        self._database, self._matcher = database, matcher
        self._doubts: dict[str, str] = {}
        database.executescript(_TABLES)

    def add_run(self, side: int, run: Run) -> None:
        """A run about which there is no doubt."""
        seeds = ((canonical(str(seed.get("url"))), str(seed.get("verdict"))) for seed in run.seeds())
        rows = ((side, url, site_of(url), verdict) for url, verdict in seeds)
        self._database.executemany("INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?, ?)", rows)
        self.add_sharing(str(seed.get("url")) for seed in run.seeds() if self.shares_items(side, seed))
        if side == NEW:
            self._database.executemany("INSERT OR IGNORE INTO rejected VALUES (?)", map(_reject_key, run.rejects()))

    def shares_items(self, side: int, seed: Record) -> bool:
        """Whether it led to items that name another seed, which found them first."""
        if seed.get("shared"):
            return True
        return (seed.get("items") or 0) > self._matcher.count_from_seed(side, seed.get("url"))

    def add_sharing(self, seeds: Iterable[str]) -> None:
        rows = ((site_of(url), canonical(url)) for url in seeds)
        self._database.executemany("INSERT OR IGNORE INTO sharing VALUES (?, ?)", rows)

    def verdict(self, side: int, item: Record) -> str | None:
        query = "SELECT verdict FROM verdicts WHERE side = ? AND seed = ?"
        row = self._database.execute(query, (side, _seed_of(item))).fetchone()
        return str(row[0]) if row else None

    def absence(self, item: Record) -> tuple[Kind, str]:
        """What it means that this old item is not among the new ones, and why."""
        verdict = self.verdict(NEW, item)
        if verdict == "gone" and self._is_its_own_seed(item):
            return "removed", "its seed is gone"
        if verdict != "complete":
            return "not seen", f"its seed's verdict is {verdict}" if verdict else ""
        if self._database.execute("SELECT 1 FROM rejected WHERE key = ?", _loose_key(item)).fetchone():
            return "not seen", "it was found, but rejected by the schema"
        if doubt := self._doubt_on_site(site_of(_seed_of(item))):
            return "not seen", doubt
        return "removed", ""

    def _is_its_own_seed(self, item: Record) -> bool:
        """A list that is gone has often only moved, and says nothing of its items."""
        link = identify(item, roles_of(tuple(item))).link or ""
        is_alone = self._matcher.count_from_seed(OLD, meta_of(item).get("seed")) == 1
        return is_alone or _seed_of(item) in (link, link.partition("?")[0])

    def _doubt_on_site(self, site: str) -> str:
        if site not in self._doubts:
            query = f"""SELECT verdict, seed FROM sharing CROSS JOIN verdicts USING (site, seed)
                        WHERE site = ? AND side = {NEW} AND verdict NOT IN ('complete', 'gone')"""
            row = self._database.execute(query, (site,)).fetchone()
            self._doubts[site] = f"it may be in the {row[0]} seed {row[1]}, which shares items" if row else ""
        return self._doubts[site]


def _seed_of(item: Record) -> str:
    return canonical(str(meta_of(item).get("seed")))


def _loose_key(item: Record) -> tuple[int]:
    link, code, title = identify(item, roles_of(tuple(item)))
    return (hash((site_of_item(item), link or code or title)),)


def _reject_key(reject: Record) -> tuple[int]:
    item = reject.get("item")
    return _loose_key((item if isinstance(item, dict) else {}) | {"_meta": {"source_url": reject.get("url")}})
