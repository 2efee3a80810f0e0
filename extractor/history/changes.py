"""One difference between two runs, and its name in a user's words."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Literal

from extractor.dom.urls import canonical
from extractor.history.identity import identify, number_of, roles_of
from extractor.state.runs import Record

Kind = Literal["changed", "new", "removed", "not seen"]
KINDS: tuple[Kind, ...] = ("changed", "new", "removed", "not seen")


@dataclass(frozen=True, slots=True)
class FieldChange:
    """`label` is "price up", "price down", "back in stock", "sold out" or "changed"."""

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
        return identify(self.item, roles_of(tuple(self.item))).site

    @property
    def title(self) -> Any:
        return self.item.get(roles_of(tuple(self.item)).title or "")

    @property
    def url(self) -> Any:
        return self.item.get(roles_of(tuple(self.item)).link or "")

    @property
    def price(self) -> Any:
        return self.item.get(roles_of(tuple(self.item)).price or "")


def field_changes(old: Record, new: Record, ignored: Collection[str]) -> list[FieldChange]:
    """The fields that both items have and that differ; price and stock come first."""
    roles = roles_of(tuple(new))
    changes = []
    for name, after in new.items():
        before = old.get(name, after)
        if before == after or name == "_meta" or name in ignored or _same_address(before, after):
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
    return "sold out" if after == "OutOfStock" and before is not None else "changed"


def _same_currency(old: Record, new: Record) -> bool:
    pairs = ((old.get(name), value) for name, value in new.items() if name.lower().endswith("currency"))
    return all(before == after or None in (before, after) for before, after in pairs)


def _same_address(before: Any, after: Any) -> bool:
    """Two spellings of one URL, say with another session id."""
    both = all(isinstance(value, str) and value.startswith(("http://", "https://")) for value in (before, after))
    return both and canonical(before) == canonical(after)
