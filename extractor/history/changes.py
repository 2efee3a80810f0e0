"""One difference between two runs, and its name in a user's words."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Literal

from extractor.dom.urls import canonical
from extractor.history.identity import meta_of, number_of, roles_of, site_of_item
from extractor.schemas import Product
from extractor.state.runs import Record

Kind = Literal["changed", "new", "removed", "not seen"]
KINDS: tuple[Kind, ...] = ("changed", "new", "removed", "not seen")
LABELS = ("price up", "price down", "back in stock", "sold out")
_PRODUCT_FIELDS = frozenset(Product.model_fields)


def slug(name: str) -> str:
    """A kind or a label as options and the database spell it: "price_up"."""
    return name.replace(" ", "_")


@dataclass(frozen=True, slots=True)
class FieldChange:
    """`label` is one of LABELS, or "changed"."""

    field: str
    old: Any
    new: Any
    label: str

    @property
    def percent(self) -> float | None:
        old, new = number_of(self.old), number_of(self.new)
        return round((new / old - 1) * 100, 1) if self.label.startswith("price") and old and new is not None else None


@dataclass(frozen=True, slots=True)
class Change:
    """`item` is the new item, or the old one where there is no new. `note` says why a finding is uncertain."""

    kind: Kind
    item: Record
    fields: list[FieldChange] = field(default_factory=list)
    note: str = ""

    @property
    def site(self) -> str:
        return site_of_item(self.item)

    @property
    def title(self) -> Any:
        return self.item.get(roles_of(tuple(self.item)).title or "")

    @property
    def url(self) -> Any:
        return self.item.get(roles_of(tuple(self.item)).link or "")

    @property
    def price(self) -> Any:
        return self.item.get(roles_of(tuple(self.item)).price or "")


def updated(old: Record, new: Record) -> Record:
    """The item as it now stands.

    A list's card that stands in for a failed page knows less than that page did, so it brings only a price and stock.
    And a product that is in several lists has the category of the one that is read first, so it keeps the one it had.
    """
    meta = meta_of(new)
    if old.get("category") and new.keys() >= _PRODUCT_FIELDS and meta.get("source_url") != new["url"]:
        new = new | {"category": old["category"]}
    if meta.get("read_by") != "card":
        return new
    roles = roles_of(tuple(new))
    price = new.get(roles.price or "")
    fresh = [name for name in roles.stock if new[name] is not None]
    if price is not None and price != old.get(roles.price or ""):
        fresh += [name for name in roles.prices if new[name] is not None or not name.lower().endswith("currency")]
    return new | old | {name: new[name] for name in (*fresh, "_meta")}


def field_changes(old: Record, new: Record, ignored: Collection[str]) -> list[FieldChange]:
    """The fields that both items have and that differ; price and stock come first."""
    roles = roles_of(tuple(new))
    changes = []
    for name, after in new.items():
        before = old.get(name, after)
        if before == after or name == "_meta" or name in ignored or _same_url(before, after):
            continue
        label = _stock_label(name, before, after)
        if name == roles.price and (was := number_of(before)) is not None and (now := number_of(after)) is not None:
            if was == now:  # "12.50" and "12.5"
                continue
            if _same_currency(old, new):
                label = "price up" if now > was else "price down"
        changes.append(FieldChange(name, before, after, label))
    return sorted(changes, key=lambda change: change.label == "changed")


def _stock_label(name: str, before: Any, after: Any) -> str:
    if name.lower().replace("_", "") in ("instock", "available"):
        before, after = ({"True": "InStock", "False": "OutOfStock"}.get(str(value)) for value in (before, after))
    if before == "OutOfStock" and after == "InStock":
        return "back in stock"
    return "sold out" if after == "OutOfStock" else "changed"  # many shops state the stock only once it has run out


def _same_currency(old: Record, new: Record) -> bool:
    pairs = ((old.get(name), value) for name, value in new.items() if name.lower().endswith("currency"))
    return all(before == after or None in (before, after) for before, after in pairs)


def _same_url(before: Any, after: Any) -> bool:
    """Two spellings of one URL, say with another session id."""
    both = all(isinstance(value, str) and value.startswith(("http://", "https://")) for value in (before, after))
    return both and canonical(before) == canonical(after)
