"""One product's offers in several shops, matched by GTIN or by brand and MPN, and never by name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import Any

import orjson
import sqlalchemy as sa

from extractor.errors import InputError
from extractor.history.database import stream
from extractor.history.identity import number_of, text_of
from extractor.history.matching import temporary_database
from extractor.history.tables import Layout
from extractor.history.timelines import find_items

_NO_MPN = frozenset({"na", "none", "null", "unknown", "doesnotapply", "notapplicable", "nichtzutreffend"})
# Between two digits a separator counts: 1.5 is not 15.
_SEPARATORS = re.compile(r"(?<!\d)[\s./_-]+|[\s./_-]+(?!\d)")
# GS1 leaves these ranges to each shop's own use.
_IN_STORE = re.compile(r"0(?:2|02|04)|0{6}[02]")

_GROUPING = """
CREATE INDEX by_mpn ON offers (mpn) WHERE mpn IS NOT NULL;
-- An MPN that has several GTINs, or several titles in one shop, names a family of products.
CREATE TABLE families AS SELECT mpn FROM offers WHERE mpn IS NOT NULL GROUP BY mpn HAVING count(DISTINCT gtin) > 1
    UNION SELECT mpn FROM offers WHERE mpn IS NOT NULL GROUP BY mpn, site HAVING count(DISTINCT title) > 1;
UPDATE offers SET mpn = NULL WHERE mpn IN families;
UPDATE offers SET product = coalesce(gtin, (SELECT max(gtin) FROM offers other WHERE other.mpn = offers.mpn), mpn);
"""
_SHARED = """
SELECT product, gtin IS NOT NULL, item_id, site, last_seen, seed, item FROM offers WHERE product IN
    (SELECT product FROM offers GROUP BY product HAVING count(DISTINCT site) > 1 AND max(wanted))
ORDER BY min(title) OVER (PARTITION BY product), product, site, item_id
"""


@dataclass(frozen=True, slots=True)
class Offer:
    item_id: int
    site: str
    name: Any
    price: Any
    currency: Any
    availability: Any
    url: Any
    matched_by: str
    last_seen: datetime
    seed: str | None


@dataclass(frozen=True, slots=True)
class Comparison:
    """`code` is the product's GTIN, or its brand and MPN."""

    name: Any
    code: str
    offers: list[Offer]

    @property
    def cheapest(self) -> list[Offer]:
        """Of the offers that are not sold out. None unless all state one currency: nothing is converted."""
        on_sale = [one for one in self.offers if one.availability != "OutOfStock" and number_of(one.price) is not None]
        if len({offer.currency for offer in on_sale}) != 1 or not on_sale[0].currency:
            return []
        lowest = min(float(offer.price) for offer in on_sale)
        return [offer for offer in on_sale if float(offer.price) == lowest]


def comparisons(connection: sa.Connection, layout: Layout, query: str = "") -> Iterator[Comparison]:
    """The products that two sites or more sell today, by name. `query` is as for `find_items`."""
    roles, c = layout.roles, layout.items.c
    if not (roles.gtin or {"brand", "mpn"} <= layout.fields.keys()):
        raise InputError("these items have no field gtin, nor brand and mpn, by which to match them")
    only = set(find_items(connection, layout, query)) if query else None
    present = sa.select(c.item_id, c.site, c.last_seen, c.seed, c.item_json).where(c.removed_at.is_(None))

    def coded() -> Iterator[tuple[Any, ...]]:
        for item_id, site, last_seen, seed, text in stream(connection, present):
            item = orjson.loads(text)
            gtin, mpn = _gtin_key(text_of(item, roles.gtin), item), _mpn_key(item)
            if gtin or mpn:
                title = f"{item.get(roles.title or '')} {item.get('options') or ''}".casefold()
                wanted = only is None or item_id in only
                yield gtin, mpn, title, wanted, item_id, site, last_seen.isoformat(), seed, text

    with temporary_database() as scratch:
        scratch.execute("CREATE TABLE offers (gtin, mpn, title, wanted, item_id, site, last_seen, seed, item, product)")
        scratch.executemany("INSERT INTO offers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)", coded())
        scratch.executescript(_GROUPING)
        for _, rows in groupby(scratch.execute(_SHARED), lambda row: row[0]):
            yield _comparison(layout, list(rows))


def _comparison(layout: Layout, rows: list[Any]) -> Comparison:
    roles, offers, codes = layout.roles, [], []
    for _, has_gtin, item_id, site, last_seen, seed, text in rows:
        item = orjson.loads(text)
        shown = (item.get(name or "") for name in (roles.title, roles.price, "currency", "availability", roles.link))
        name, price, currency, availability, url = shown
        how, seen = "gtin" if has_gtin else "brand and mpn", datetime.fromisoformat(last_seen)
        offers.append(Offer(item_id, site, name, price, currency, availability, url, how, seen, seed))
        codes.append((not has_gtin, str(item[roles.gtin]) if has_gtin else f"{item['brand']} {item['mpn']}"))
    return Comparison(offers[0].name, min(codes)[1], offers)


def _gtin_key(text: str | None, item: dict[str, Any]) -> str | None:
    """A UPC, its EAN and its GTIN-14 are one number. One that need not be unique counts only within a brand."""
    digits = re.sub(r"[\s-]", "", text or "")
    if not (digits.isascii() and digits.isdigit() and 8 <= len(digits) <= 14 and len(set(digits)) > 1):
        return None
    digits = digits.zfill(14)
    is_valid = sum(int(digit) * (1 if place % 2 else 3) for place, digit in enumerate(digits)) % 10 == 0
    if is_valid and not _IN_STORE.match(digits):
        return digits
    return f"{digits} {brand}" if (brand := _brand(item)) else None


def _mpn_key(item: dict[str, Any]) -> str | None:
    brand, mpn = _brand(item), _SEPARATORS.sub("", (text_of(item, "mpn") or "").casefold())
    return f"{brand} {mpn}" if brand and mpn.strip("0") and mpn not in _NO_MPN else None


def _brand(item: dict[str, Any]) -> str:
    return re.sub(r"[\W_]+", "", (text_of(item, "brand") or "").casefold())
