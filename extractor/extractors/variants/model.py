"""A product's variants, and the items that they make."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from extractor.extractors.result import Evidence, Record

MAX_VARIANTS = 2500

OWN_FIELDS = (
    *("price", "regular_price", "availability", "stock_count", "unit_price", "unit", "sku", "gtin", "mpn"),
    "variant_count",
)
"""What a variant never takes from its product, or from a sibling."""
_FIELDS = frozenset({*OWN_FIELDS, "name", "currency", "image", "url"})


@dataclass(slots=True)
class Variant:
    """What one source says of one variant."""

    source: str
    values: dict[str, Any] = field(default_factory=dict)
    options: dict[str, str] = field(default_factory=dict)
    label: str = ""
    """Its options in one text, as "M / Red", where the source does not name them."""
    id: str = ""
    """The shop's own number for it, by which other sources may know it."""
    is_shown: bool = False
    """The page shows this one's price and stock as the product's."""

    def add(self, name: str, value: Any) -> None:
        """Keep the first value that a field is given. None and empty text are no values."""
        if value not in (None, ""):
            self.values.setdefault(name, value)


@dataclass(slots=True)
class Variants:
    """All that a product's page says of its variants."""

    group_id: str = ""
    own: list[Variant] = field(default_factory=list)
    """Those that this page describes."""
    linked: dict[str, dict[str, str]] = field(default_factory=dict)
    """The options of those that have pages of their own, by URL."""
    is_parent: bool = False
    """The page is not itself for sale: it only leads to its variants."""
    shortfall: str = ""
    """Why the page is known to offer variants that are not here."""
    note: str = ""
    """Why the variants' prices were not believed."""

    @property
    def count(self) -> int | None:
        """How many there are, if there are several and the page tells."""
        if self.shortfall or (self.linked and len(self.own) > 1):
            return None
        count = len(self.own) + len(self.linked)
        return count if count > 1 else None


def variant_records(product: Record, variants: Variants) -> list[Record]:
    """One record for each variant that the page describes; the product itself if it has none."""
    if not variants.own:
        return [] if variants.is_parent else [product]
    has_images = len(variants.own) > 1 and any("image" in variant.values for variant in variants.own)
    shared = {name: value for name, value in product.values.items() if name not in OWN_FIELDS}
    if has_images:
        shared.pop("image", None)
    return [_record(product, shared, variant, variants) for variant in variants.own]


def _record(product: Record, shared: dict[str, Any], variant: Variant, variants: Variants) -> Record:
    own = {name: value for name, value in variant.values.items() if name in _FIELDS}
    if own.get("regular_price", 0) <= own.get("price", 0) or "price" not in own:
        own.pop("regular_price", None)
    values = shared | own | {"group_id": variants.group_id} | ({"options": variant.options} if variant.options else {})
    if isinstance(attributes := shared.get("attributes"), dict) and len(variants.own) > 1:
        # The specification describes the variant that is shown, or lists the values of all.
        varying = {name.casefold() for name in variant.options}
        codes = {product.values.get(name) for name in ("sku", "gtin", "mpn")}
        kept = {name: text for name, text in attributes.items() if name.casefold() not in varying and text not in codes}
        values["attributes"] = kept or None
    evidence = {name: one for name, one in product.evidence.items() if values.get(name) == product.values.get(name)}
    evidence |= {name: Evidence(variant.source, str(value)) for name, value in own.items() if name not in evidence}
    conflicts = list(product.conflicts) if variant.is_shown else []
    if "price" not in own and "price" in product.values:
        shown = f"the page shows {product.values['price']} for the product, and no price for this variant"
        conflicts.append(f"price: {variants.note or shown}")
    return Record(values, evidence, product.nodes, conflicts)
