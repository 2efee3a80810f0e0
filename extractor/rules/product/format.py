"""The rules of a site's product pages, as plain data."""

from __future__ import annotations

import re
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from extractor.errors import InputError

VERSION = 1
_STRETCH = re.compile(r"[0-9]{1,9} \S+ \S+ <")


@dataclass(frozen=True)
class ProductRules:
    """They hold no selector for a value. The built-in reader finds each one, in what they leave of the page.

    A place is a path such as "body/div.page/h1.title". A block is a place, " | ", and what must open the block.
    """

    url_patterns: frozenset[str] = frozenset()
    titles: frozenset[str] = frozenset()
    """The places of the product's title."""
    boilerplate: frozenset[str] = frozenset()
    """Blocks to leave out: menus, footers, dialogs, reviews."""
    strips: frozenset[str] = frozenset()
    """Blocks to leave out that show other products."""
    constant: frozenset[str] = frozenset()
    """Blocks and scripts to leave out while their text has this digest, which it had for two products."""
    stretches: frozenset[str] = frozenset()
    """The HTML of such blocks, where it was the same for two products. It is left out before the page is parsed."""
    kept: frozenset[str] = frozenset()
    """Blocks that have been a product's own on some page, and are never left out."""
    cards: frozenset[str] = frozenset()
    """The places of other products' prices in what is left."""
    features: frozenset[str] = frozenset()
    """Those of the pages on which the rules gave what the full reader did. A page with any other is not vouched for."""
    seeks_cards: bool = False
    """The search for other products' cards has made a difference."""
    keeps_constant: bool = False
    """Leaving out the constant blocks has."""

    @cached_property
    def blocks(self) -> dict[str, set[str]]:
        """For each place of a block, the openings and digests by which it is left out."""
        found: dict[str, set[str]] = {}
        for block in (self.boilerplate | self.strips | (set() if self.keeps_constant else self.constant)) - self.kept:
            place, _, opening = block.partition(" | ")
            found.setdefault(place, set()).add(opening)
        return found

    @cached_property
    def paths(self) -> set[str]:
        """The places above the blocks and the titles: all that must be entered to find them."""
        places = [*self.blocks, *self.titles]
        return {place[:at] for place in places for at, char in enumerate(place) if char == "/"}

    def to_json(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {"version": VERSION} | {k: v if isinstance(v, bool) else sorted(v) for k, v in values.items()}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> ProductRules:
        """Raises InputError."""
        if data.get("version") != VERSION:
            raise InputError(f"it is not of version {VERSION}")
        values: dict[str, Any] = {}
        for field in fields(cls):
            value = data.get(field.name)
            if isinstance(field.default, bool):
                values[field.name] = value is True
            elif isinstance(value, list) and all(isinstance(one, str) for one in value):
                values[field.name] = frozenset(value)
            else:
                raise InputError(f'"{field.name}" is no list of texts')
        if not all(map(_STRETCH.match, values["stretches"])):
            raise InputError('"stretches" are not as they were written')
        return cls(**values)
