"""A run's logs, reduced to what the report shows. Each keeps a bounded number of rows, however long the run."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from extractor.reports.display import one_line
from extractor.state.runs import Record

MAX_SEEDS = 200
MAX_GROUPS = 60
MAX_EXAMPLES = 5

VERDICTS = ("failed", "blocked", "partial", "gone", "complete")  # worst first
_OUTCOMES = ("failed", "blocked", "disallowed", "empty", "skipped")
SLOT_EVENTS = ("slot", "no_slot", "no_encoder")
_RULE_EVENTS = ("learned", "relearned", "drift", "api", *SLOT_EVENTS)
_URL = re.compile(r"https?://\S+")


@dataclass(slots=True)
class Group:
    """Records of one kind and reason."""

    kind: str
    reason: str
    count: int = 0
    examples: list[Any] = field(default_factory=list)


class Groups:
    """Counts by kind and reason. Past MAX_GROUPS reasons of a kind, the rest are counted together."""

    def __init__(self) -> None:
        self._groups: dict[tuple[str, str], Group] = {}
        self._sizes: Counter[str] = Counter()

    def add(self, kind: str, reason: Any, example: Any) -> None:
        text = _URL.sub("…", str(reason or "no reason given"))
        if (kind, text) not in self._groups and self._sizes[kind] >= MAX_GROUPS:
            text = "other reasons"
        group = self._groups.get((kind, text))
        if group is None:
            group = self._groups[kind, text] = Group(kind, one_line(text, 400))
            self._sizes[kind] += 1
        group.count += 1
        if len(group.examples) < MAX_EXAMPLES:
            group.examples.append(example)

    def ranked(self, kinds: tuple[str, ...] = ()) -> list[Group]:
        """In the order of `kinds`, and then the largest first."""
        order = {kind: index for index, kind in enumerate(kinds)}
        return sorted(self._groups.values(), key=lambda group: (order.get(group.kind, len(order)), -group.count))


class Seeds:
    """How many seeds have each verdict, and the rows to show, worst first."""

    def __init__(self, seeds: Iterable[Record]) -> None:
        self.verdicts: Counter[str] = Counter()
        kept: dict[str, list[Record]] = {verdict: [] for verdict in VERDICTS}
        for seed in seeds:
            verdict = str(seed.get("verdict"))
            self.verdicts[verdict] += 1
            if self.verdicts[verdict] <= MAX_SEEDS:
                kept.setdefault(verdict, []).append(seed)
        self.total = self.verdicts.total()
        self.rows = [seed for rows in kept.values() for seed in rows]
        self.shares = [(verdict, self.verdicts[verdict]) for verdict in reversed(kept) if self.verdicts[verdict]]


class Pages:
    """Outcomes, how pages were fetched and why by browser, and the pages without items by reason."""

    def __init__(self, pages: Iterable[Record]) -> None:
        self.outcomes: Counter[str] = Counter()
        self.fetched_by: Counter[str] = Counter()
        failures, renders = Groups(), Groups()
        for page in pages:
            outcome = str(page.get("outcome"))
            self.outcomes[outcome] += 1
            if page.get("fetched_by"):
                self.fetched_by[str(page["fetched_by"])] += 1
            if page.get("rendered_because"):
                renders.add("browser", page["rendered_because"], page.get("url"))
            if outcome != "extracted":
                failures.add(outcome, page.get("reason"), page.get("url"))
        self.total = self.outcomes.total()
        self.failures = failures.ranked(_OUTCOMES)
        self.renders = renders.ranked()


class Rejects:
    """Rejected items by field and error."""

    def __init__(self, rejects: Iterable[Record]) -> None:
        self.total = 0
        groups = Groups()
        for reject in rejects:
            self.total += 1
            example = {"url": reject.get("url"), "item": reject.get("item")}
            for error in reject.get("errors") or [{}]:
                groups.add(str(error.get("field") or "item").partition(".")[0], error.get("message"), example)
        self.groups = groups.ranked()


class Events:
    """What was learned about sites, and whatever else the crawl thought worth noting."""

    def __init__(self, events: Iterable[Record]) -> None:
        self.kinds: Counter[str] = Counter()
        self.rules: list[Record] = []
        self.others: list[Record] = []
        drifted: set[str] = set()
        for event in events:
            kind, site = str(event.get("kind")), str(event.get("site") or "")
            if kind == "drift" and len(drifted) < 100_000:
                drifted.add(site)
            elif kind == "learned" and site in drifted:
                kind = "relearned"
            self.kinds[kind] += 1
            if self.kinds[kind] <= MAX_GROUPS:
                (self.rules if kind in _RULE_EVENTS else self.others).append(event | {"kind": kind})
        self.left_out = self.kinds.total() - len(self.rules) - len(self.others)


def model_costs(stats: Record) -> list[tuple[str, Record]]:
    """Each site's calls, tokens and dollars, most expensive first."""
    sites: dict[str, Record] = {}
    for name, value in stats.items():
        if name.startswith("extractor/llm/site/"):
            site, _, figure = name.removeprefix("extractor/llm/site/").rpartition("/")
            sites.setdefault(site, {})[figure] = value
    return sorted(sites.items(), key=lambda pair: (-pair[1].get("dollars", 0), -pair[1].get("calls", 0)))[:MAX_GROUPS]
