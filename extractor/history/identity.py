"""What tells one item from another in any schema: its site, its own URL, its code and its title."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from extractor.dom.urls import canonical, site_of
from extractor.errors import InputError
from extractor.state.runs import Record

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")
_LINKS = ("url", "link", "href", "permalink")
_IMAGES = ("image", "img", "photo", "picture", "thumbnail")
# Words that make "company_url" or "seller_id" another thing's URL or code, and not the item's.
_OTHERS = {"company", "seller", "brand", "author", "category", "group", "shop", "venue", "source", "logo", *_IMAGES}
_GTINS = ("gtin", "ean", "upc", "isbn")
_CODES = ("sku", "id", *_GTINS, "mpn", "reference", "ref")
_TITLES = ("name", "title", "headline")
_PRICES = {"price", "cost", "fee", "rent", "salary"}
_NOT_AMOUNTS = {"currency", "period", "unit"}
_STOCK = {"availability", "stock", "available", "status"}
_EDITED = {"description", "summary", "body", "category", "currency", "unit"}


@dataclass(frozen=True, slots=True)
class Roles:
    """The part that each field plays, judged by its name."""

    link: str | None
    code: str | None
    gtin: str | None
    title: str | None
    image: str | None
    price: str | None
    prices: tuple[str, ...]
    """The price and all that belongs to it, such as the regular price and the currency."""
    stock: tuple[str, ...]
    descriptive: tuple[str, ...]
    """All but the URL, the category, the images, the prices and the stock."""
    stable: tuple[str, ...]
    """Those of the descriptive fields that a site does not rewrite for the same item."""


class Identity(NamedTuple):
    """Within the item's site."""

    link: str | None
    code: str | None
    title: str | None


@lru_cache(maxsize=64)
def roles_of(fields: tuple[str, ...]) -> Roles:
    words = {name: _WORD_BREAK.sub(" ", name).lower().split() for name in fields if name != "_meta"}

    def ending_in(endings: tuple[str, ...]) -> str | None:
        fitting = [name for end in endings for name, parts in words.items() if parts[-1:] == [end]]
        return min(
            (name for name in fitting if not _OTHERS & {*words[name]}), key=lambda n: len(words[n]), default=None
        )

    def with_any(wanted: set[str]) -> tuple[str, ...]:
        return tuple(name for name, parts in words.items() if wanted & {*parts})

    link, amounts = ending_in(_LINKS), [name for name in with_any(_PRICES) if name not in with_any(_NOT_AMOUNTS)]
    others = [name for name in words if name not in with_any(_PRICES | _STOCK | {"logo", *_IMAGES})]
    return Roles(
        link=link,
        code=ending_in(_CODES),
        gtin=ending_in(_GTINS),
        title=ending_in(_TITLES) or next(iter(others), None),
        image=next(iter(with_any({*_IMAGES})), None),
        price="price" if "price" in words else next(iter(amounts), None),
        prices=with_any(_PRICES | {"currency"}),
        stock=with_any(_STOCK),
        descriptive=tuple(name for name in others if name not in (link, "category")),
        stable=tuple(name for name in others if name != link and name not in with_any(_EDITED)),
    )


def check_field_names(names: Iterable[str], fields: Collection[str]) -> None:
    """Each of the user's `names` is a field, or a dotted path into one or into `_meta`."""
    for name in names:
        if fields and name not in fields and name.partition(".")[0] not in (*fields, "_meta"):
            raise InputError(f"the items have no field {name!r}; they have {', '.join(map(repr, fields))}")


def meta_of(item: Record) -> Record:
    meta = item.get("_meta")
    return meta if isinstance(meta, dict) else {}


def values_of(item: Record) -> Record:
    """The item without `_meta`."""
    values = item.copy()
    values.pop("_meta", None)
    return values


def site_of_item(item: Record) -> str:
    source = meta_of(item).get("source_url") or text_of(item, roles_of(tuple(item)).link)
    return site_of(source) if isinstance(source, str) else ""


def identify(item: Record, roles: Roles) -> Identity:
    link, title = text_of(item, roles.link), text_of(item, roles.title)
    return Identity(
        link and canonical(link),
        text_of(item, roles.code),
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


def text_of(item: Record, field: str | None) -> str | None:
    value = item.get(field) if field else None
    return None if value is None or value == "" else str(value)
