"""One seed's findings, by what they mean: its items, the links that it holds back or left out, and its doubts."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

import orjson

from extractor.discovery.steps import Link, Step
from extractor.dom.urls import canonical
from extractor.extraction.keys import at_any_size
from extractor.navigation.urls import folders_of, is_in_product_folder, item_name, pattern_of
from extractor.records.links import VARIANT, page_key
from extractor.state.findings import FindingStore
from extractor.state.log import printable
from extractor.state.tasks import digest, seed_id

Name = tuple[str, ...]

# Groups of held links. A probe's group is the pattern of its URL, and a featured item's the page that shows it.
CATALOGUE, CATEGORIES, PAGES, SITEMAPS = ("catalogue",), ("categories",), ("pages",), ("sitemaps",)
BROAD = ("broad categories",)
PROBES, FEATURED = "probes", "featured"
SUBCATEGORIES = "./* with a name of its own"
LETTERS = "the letters of an index"
_NUMBER = re.compile(r"\d+")
_ID = re.compile(r"(?!(?:19|20)\d\d$)\d{3,}")


class Counts(dict[Name, int]):
    def __missing__(self, name: Name) -> int:
        return 0

    def under(self, *start: str) -> dict[Name, int]:
        """The counters whose names start so, by the rest of their names."""
        return {name[len(start) :]: count for name, count in self.items() if name[: len(start)] == start}


class Findings:
    def __init__(self, store: FindingStore, seed: str) -> None:
        self._store, self._seed = store, seed_id(seed)

    def counts(self) -> Counts:
        return Counts({tuple(name.split("\t")): count for name, count in self._store.counts(self._seed).items()})

    def number(self, *name: str) -> int:
        """One counter. It is quicker to get than all."""
        return self._store.count(self._seed, _text(name))

    def count(self, name: Name, things: Iterable[object] = ("",)) -> None:
        """Count each of these things once under this name, however often it is given."""
        text = _text(name)
        self._store.note(self._seed, self._keys(text, things), 1, text)

    def first(self, space: str, things: Sequence[object], owner: int) -> list[bool]:
        """For each thing, whether this owner is the first to name it."""
        return [one == owner for one in self._store.note(self._seed, self._keys(space, things), owner)]

    def remember(self, space: str, thing: object, number: int) -> None:
        self._store.note(self._seed, self._keys(space, [thing]), number)

    def recall(self, space: str, things: Sequence[object]) -> list[int | None]:
        return self._store.owners(self._keys(space, things))

    def _knows(self, space: str, things: Sequence[object]) -> list[bool]:
        return [owner is not None for owner in self.recall(space, things)]

    def _keys(self, space: str, things: Iterable[object]) -> list[int]:
        return [digest(f"{self._seed} {space} {thing}") for thing in things]

    # Items

    def claim(self, items: Sequence[Mapping[str, Any]], owner: int, source: str = "") -> list[bool]:
        """For each item, whether no other list has shown it, under this URL or under one in another category."""
        names = [_names(item) for item in items]
        is_new = [all(firsts) for firsts in self._firsts("item", names, owner)]
        if source == "categories":
            is_new = [new or other for new, other in zip(is_new, self._are_other_cards(items, owner), strict=True)]
        self.first("slug", [slug_of(item["url"]) for item in items if item.get("url")], owner)
        if source:
            self.count(("source", source), (own[0] for own, new in zip(names, is_new, strict=True) if new))
        return is_new

    def _are_other_cards(self, items: Sequence[Mapping[str, Any]], owner: int) -> list[bool]:
        """For each, whether the other lists' cards with its link all have another name, and another price or image."""
        cards = [_card_signs(item) for item in items]
        return [firsts == [False, True, True] for firsts in self._firsts("card", cards, owner)]

    def _firsts(self, space: str, groups: Sequence[list[str]], owner: int) -> list[list[bool]]:
        """As `first`, for several names of each thing."""
        flat = [name for names in groups for name in names]
        is_first = dict(zip(flat, self.first(space, flat, owner), strict=True))
        return [[is_first[name] for name in names] for names in groups]

    def note_emitted(self, item: Mapping[str, Any]) -> None:
        """An earlier run gave this item. A rerun still counts it as a find, since it must see which lists have any."""
        self.first("emitted", _names(item), 0)

    def were_emitted(self, items: Sequence[Mapping[str, Any]]) -> list[bool]:
        return [0 in self.recall("emitted", _names(item)) for item in items]

    def has_items_at(self, urls: Sequence[str]) -> list[bool]:
        """For each URL, whether an item with it was seen, perhaps in another category's folder."""
        return self._knows("slug", [*map(slug_of, urls)])

    def has_items_exactly_at(self, urls: Sequence[str]) -> list[bool]:
        return self._knows("item", [_names({"url": url})[0] for url in urls])

    def note_listed(self, items: Sequence[Mapping[str, Any]]) -> None:
        self.first("offer", [*filter(None, map(_offer, items))], 0)
        self.first("pattern", list({pattern_of(item["url"]) for item in items if item.get("url")}), 0)

    def are_listed_like(self, urls: Sequence[str]) -> list[bool]:
        """For each URL, whether a list has shown an item under one of its pattern."""
        return self._knows("pattern", [*map(pattern_of, urls)])

    def was_listed(self, item: Mapping[str, Any]) -> bool:
        """Whether a list has shown an item with this name and price."""
        return self._knows("offer", [_offer(item)])[0]

    # Links

    def hold(self, group: Name, links: Iterable[Link]) -> None:
        """They come back in the order of their ids, so that the first few are a fair sample."""
        members = [f"{link.step.owner:019} {orjson.dumps([link.url, link.step.dump()]).decode()}" for link in links]
        self._store.hold(self._seed, _text(("held", *group)), members)

    def held(self, group: Name, limit: int) -> dict[str, Link]:
        members = self._store.held(self._seed, _text(("held", *group)), limit)
        pairs = {member: orjson.loads(member.partition(" ")[2]) for member in members}
        return {member: Link(url, Step(**step)) for member, (url, step) in pairs.items()}

    def drop(self, group: Name, members: Iterable[str]) -> None:
        self._store.drop(self._seed, _text(("held", *group)), list(members))

    def leave_out(self, links: Iterable[tuple[str, str, str]]) -> None:
        """Each link is its URL, the reason, and its pattern."""
        groups: dict[Name, list[str]] = defaultdict(list)
        for url, *name in links:
            groups["left out", *name].append(url)
        for group, urls in groups.items():
            self.count(group, urls)

    # What the seed's record says

    def doubt(self, text: str) -> None:
        self.count(("doubt", text))

    def doubt_if_fruitful(self, pattern: str, text: str) -> None:
        """A page that gave nothing is in doubt if others of its pattern give items. One of a pattern is enough."""
        if self.first("barren", [pattern], digest(text))[0]:
            self.count(("barren", pattern, text))

    def note(self, text: str) -> None:
        self.count(("note", text))


def slug_of(url: str) -> str:
    """An item's URL without its folders, where the rest says enough."""
    name, is_unique = item_name(url)
    return name if is_unique or "-" in name.partition("/")[2] else canonical(url)


def _names(item: Mapping[str, Any]) -> list[str]:
    """Two departments may each have a "basic-tee", so a plain slug needs the same name and price, and one more sign."""
    if not (url := item.get("url")):
        return [repr(sorted(item.items(), key=lambda pair: pair[0]))]
    name, is_unique = item_name(url)
    # The query may name the category that it was shown in, by any parameter.
    page, _, query = name.partition("?")
    slug = page.rpartition("/")[2]
    ids = set(_NUMBER.findall(slug)) - set(_NUMBER.findall(str(item.get("name"))))  # "501" and "350ml" are none
    names, offer, image = [canonical(url)], _offer(item), item.get("image")
    if is_unique and (is_in_product_folder(url) or any(map(_ID.fullmatch, ids))):
        # Each category may count from 1, and the parameter that seems to name a category may be the item's id.
        is_counted = slug.isdecimal() and len(folders_of(url)) > 2
        is_weak = item.get("name") and (is_counted or (slug.isalpha() and "?" in canonical(url) and not query))
        names[:0] = [name] * (not is_weak) + [f"{name} {item.get('name')}"]
    elif offer:
        number = next((part for part in query.split("&") if _NUMBER.search(part)), bool(ids))
        is_telling = not image and (slug.count("-") > 1 or bool(_NUMBER.search(slug)))
        names += [f"{page} {offer} {sign}" for sign in (number, is_telling) if sign]
    if not offer or VARIANT.search(url.partition("#")[0]):
        return names
    if image:
        names.append(f"{slug} {offer} {at_any_size(image)}")
    elif "-" in slug or not query:
        names.append(f"{page_key(url)} {slug} {offer}")
    return names


def _card_signs(item: Mapping[str, Any]) -> list[str]:
    """Its link; that with its name; and that with its price and image. Empty without a link, price or whole name."""
    if not (item.get("url") and _offer(item)) or str(item["name"]).endswith(("…", "...")):
        return []
    url = canonical(item["url"])
    return [url, f"{url} {item['name']}", f"{url} {float(item['price'])} {at_any_size(item.get('image') or '')}"]


def _offer(item: Mapping[str, Any]) -> str:
    price = item.get("price")
    return f"{item['name']} {float(price)}" if item.get("name") and isinstance(price, Decimal | int | float) else ""


def _text(name: Name) -> str:
    return "\t".join(printable(part)[:400].replace("\t", " ") for part in name)
