"""What tells one item from another in any schema: its site, its own address, its code and its title."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from extractor.dom.urls import canonical, site_of
from extractor.state.runs import Record

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")
_LINKS = ("url", "link", "href", "permalink")
_PICTURES = {"image", "img", "photo", "picture", "thumbnail", "logo"}
# Words that make "company_url" or "seller_id" another thing's address or code, and not the item's.
_OTHERS = {"company", "seller", "brand", "author", "category", "shop", "venue", "source"} | _PICTURES
_CODES = ("sku", "id", "gtin", "ean", "isbn", "mpn", "reference", "ref")
_TITLES = ("name", "title", "headline")
_PRICES = {"price", "cost", "fee", "rent", "salary"}
_NOT_AMOUNTS = {"currency", "period", "unit"}
_STOCK = {"availability", "stock", "available", "status"}


@dataclass(frozen=True, slots=True)
class Roles:
    """The part that each field plays, judged by its name. `steady` are those that do not move with price and stock."""

    link: str | None
    code: str | None
    title: str | None
    price: str | None
    steady: tuple[str, ...]


class Identity(NamedTuple):
    site: str
    link: str | None
    code: str | None
    title: str | None


@lru_cache(maxsize=64)
def roles_of(fields: tuple[str, ...]) -> Roles:
    words = {name: _WORD_BREAK.sub(" ", name).lower().split() for name in fields if name != "_meta"}

    def named(endings: tuple[str, ...]) -> str | None:
        fitting = [name for end in endings for name, parts in words.items() if parts[-1:] == [end]]
        return min(
            (name for name in fitting if not _OTHERS & {*words[name]}), key=lambda n: len(words[n]), default=None
        )

    prices = [name for name, parts in words.items() if _PRICES & {*parts} and not _NOT_AMOUNTS & {*parts}]
    steady = tuple(name for name, parts in words.items() if not (_PRICES | _STOCK | _PICTURES) & {*parts})
    title = named(_TITLES) or next(iter(steady), None)
    return Roles(named(_LINKS), named(_CODES), title, "price" if "price" in words else next(iter(prices), None), steady)


def meta_of(item: Record) -> Record:
    meta = item.get("_meta")
    return meta if isinstance(meta, dict) else {}


def identify(item: Record, roles: Roles) -> Identity:
    link = _text(item, roles.link)
    source = meta_of(item).get("source_url") or link
    title = _text(item, roles.title)
    return Identity(
        site_of(source) if isinstance(source, str) else "",
        link and canonical(link),
        _text(item, roles.code),
        title and " ".join(title.casefold().split()),
    )


def number_of(value: Any) -> float | None:
    """A price as a number. pydantic writes a Decimal as a string."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        number = float(value)
    except ValueError:
        return None
    return number if abs(number) < 1e100 else None


def _text(item: Record, field: str | None) -> str | None:
    value = item.get(field) if field else None
    return None if value is None or value == "" else str(value)
