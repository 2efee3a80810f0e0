"""Routes between runs: one document for each site, beside its rules."""

from __future__ import annotations

import logging
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import asdict
from typing import Any

from scrapy.utils.datatypes import LocalCache

from extractor.api.calls import Call
from extractor.api.decoder import Decoder
from extractor.api.item_calls import CallPattern
from extractor.api.numbering import Numbering
from extractor.api.steps import Stepper
from extractor.chain.site_rules import MAX_SITES
from extractor.errors import InputError
from extractor.extraction.hints import CLEARED, DRAWN, THIN
from extractor.extraction.routes import ItemSource, KnownList, NumberedSource, Route
from extractor.rules.json.items import ItemRules
from extractor.state.sites import SiteStore

logger = logging.getLogger(__name__)

VERSION = 1
# That a list did not go on, or that a page was empty, says nothing about tomorrow.
_LASTING_HINTS = (DRAWN.name, THIN.name)
_CREDENTIAL = re.compile(r"authorization|[cx]srf|session|cookie", re.IGNORECASE)


class RouteStore:
    def __init__(self, store: SiteStore, name: str, days: float, context: Callable[[str], str]) -> None:
        """`context(site)` stands for the user's own choices that a route was learned under."""
        self._store, self._name, self._seconds, self._context = store, name, days * 86_400, context
        self._sites: LocalCache[str, dict[str, Any]] = LocalCache(MAX_SITES)

    def fingerprint(self, site: str, template: str) -> str | None:
        """That of the scripts which the template's stored route was checked with. None if it has none."""
        entry = self._entries(site).get(template)
        return str(entry.get("fingerprint")) if entry else None

    def restore(self, site: str, template: str, route: Route) -> None:
        entry = self._entries(site)[template]
        try:
            item = entry["item"] and _item_from(entry["item"])
            lists = {url: _list_from(one) for url, one in entry["lists"].items()}
            cleared = {name: CLEARED for name in entry["cleared"] if name in _LASTING_HINTS}
        except (InputError, LookupError, TypeError, ValueError, AttributeError) as error:
            logger.warning("The stored route for %s cannot be read, so it is learned again: %r", template, error)
            return
        route.item, route.lists, route.checked_at = item, lists | route.lists, entry["checked_at"]
        route.cleared.update(cleared)

    async def save(self, routes: Iterable[tuple[tuple[str, str], Route]]) -> None:
        by_site: defaultdict[str, dict[str, Route]] = defaultdict(dict)
        for (site, template), route in routes:
            if route.fingerprint:
                by_site[site][template] = route
        for site, met in by_site.items():
            async with self._store.lock(site, self._name):
                stored = self._store.load(site, self._name)
                if stored is not None and stored.get("version") != VERSION:
                    continue
                before = self._fresh(site, stored)
                entries = before | {template: _entry(route) for template, route in met.items()}
                kept = {k: one for k, one in entries.items() if any(map(one.get, ("item", "lists", "cleared")))}
                if kept or stored:
                    data = {"version": VERSION, "context": self._context(site), "templates": kept}
                    self._store.save(site, self._name, data)

    def _entries(self, site: str) -> dict[str, Any]:
        if site not in self._sites:
            self._sites[site] = self._fresh(site, self._store.load(site, self._name))
        return self._sites[site]

    def _fresh(self, site: str, stored: dict[str, Any] | None) -> dict[str, Any]:
        match stored:
            case {"version": version, "context": context, "templates": dict(entries)} if version == VERSION:
                is_ours = context == self._context(site)
                return {template: one for template, one in entries.items() if is_ours and self._is_recent(one)}
        return {}

    def _is_recent(self, entry: Any) -> bool:
        checked_at = entry.get("checked_at") if isinstance(entry, dict) else None
        return isinstance(checked_at, int | float) and 0 <= time.time() - checked_at < self._seconds


def _entry(route: Route) -> dict[str, Any]:
    item = route.item if route.item and route.item.is_portable else None
    if item and any(_has_credential(pattern.call) for pattern in item.calls):
        item = None
    return {
        "checked_at": route.checked_at or int(time.time()),
        "fingerprint": route.fingerprint,
        "cleared": [name for name in _LASTING_HINTS if route.cleared[name] >= CLEARED and not route.needs_browser],
        "item": item and _item_to(item),
        "lists": {url: _list_to(one) for url, one in route.lists.items() if not _has_credential(one.source.call)},
    }


def _has_credential(call: Call | None) -> bool:
    return call is not None and any(map(_CREDENTIAL.search, call.headers))


def _item_to(source: ItemSource) -> dict[str, Any]:
    needs = {"uses_page": source.uses_page, "uses_state": source.uses_state}
    return {"calls": [one.to_json() for one in source.calls], "rules": source.rules.to_json(), **needs}


def _item_from(data: dict[str, Any]) -> ItemSource:
    calls, rules = tuple(map(CallPattern.from_json, data["calls"])), ItemRules.from_json(data["rules"])
    return ItemSource(calls=calls, rules=rules, uses_page=data["uses_page"], uses_state=data["uses_state"])


def _list_to(known: KnownList) -> dict[str, Any]:
    source = known.source
    return {
        "decoder": source.decoder.to_json(),
        "size": source.size,
        "flags": source.flags,
        "numbering": source.numbering and asdict(source.numbering),
        "call": source.call and asdict(source.call),
        "counter": source.counter,
        "state": source.state,
        "stepper": known.stepper and asdict(known.stepper),
        "served": known.served,
        "envelope": known.envelope,
        "draws_links": known.draws_links,
    }


def _list_from(data: dict[str, Any]) -> KnownList:
    numbering, counter = data["numbering"], data["counter"]
    source = NumberedSource(
        decoder=Decoder.from_json(data["decoder"]),
        size=int(data["size"]),
        flags=[tuple(path) for path in data["flags"]],
        numbering=numbering and Numbering(**numbering | {"pattern": tuple(numbering["pattern"])}),
        call=data["call"] and Call(**data["call"]),
        counter=counter and (tuple(counter[0]), int(counter[1])),
        state=data["state"],
    )
    stepper = data["stepper"] and Stepper(**data["stepper"])
    return KnownList(source, stepper, int(data["served"]), data["envelope"], bool(data["draws_links"]))
