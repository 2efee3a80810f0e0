"""What one source says about a product or one variant of it, and which variant the page is about."""

from __future__ import annotations

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any
from urllib.parse import parse_qsl

from extractor.dom.document import Node
from extractor.dom.urls import split, without_tracking
from extractor.extractors.result import Evidence, Record
from extractor.records.links import page_key


@dataclass(slots=True)
class Claim:
    """Values by field name. A claim about one variant also has the `url` and `ids` that can select it."""

    source: str
    values: dict[str, Any] = field(default_factory=dict)
    evidence: dict[str, Evidence] = field(default_factory=dict)
    url: str | None = None
    ids: set[str] = field(default_factory=set)

    def add(self, name: str, value: Any, raw: Any = None, node: Node | None = None) -> None:
        """Keep the first value that a field is given. None and empty text are no values."""
        if value not in (None, "") and name not in self.values:
            self.values[name] = value
            self.evidence[name] = Evidence(self.source, str(value if raw is None else raw), node)

    def fill_from(self, other: Claim, *names: str) -> None:
        """Take the fields that this claim lacks: those named, or all."""
        for name in names or other.values:
            take_first(self, name, other)


def take_first(record: Record | Claim, name: str, *claims: Claim) -> None:
    """Give the record a field from the first claim that has it, unless it has it already."""
    for claim in claims:
        if name in claim.values and name not in record.values:
            record.values[name], record.evidence[name] = claim.values[name], claim.evidence[name]


def note_conflict(record: Record, claim: Claim, name: str, page_says: str) -> None:
    """Say that the page differs from the claim, if that has the field."""
    if name in claim.values:
        record.conflicts.append(
            f"{name}: {claim.evidence[name].source} says {claim.values[name]}, the page {page_says}"
        )


def selected_by_url(variants: list[Claim], url: str) -> Claim | None:
    """The variant that the URL picks out from the others, by its parameters or its path."""
    parameters, key = url_parameters(url), page_key(url)
    wanted = {value for name, value in parameters if name not in ("qty", "quantity", "page")}

    def fit(variant: Claim) -> tuple[bool, int, int]:
        own = url_parameters(variant.url) if variant.url else set()
        is_here = variant.url is not None and page_key(variant.url) == key
        return is_here, len(own & parameters), len({one.lower() for one in variant.ids} & wanted)

    fits = [fit(variant) for variant in variants]
    # Each kind of fit counts only where it tells variants apart.
    kinds = (1, 2, 0) if all(variant.url for variant in variants) else (1, 2)
    telling = [place for place in kinds if len({one[place] for one in fits}) > 1]
    if not telling:
        return None
    ranks = [tuple(one[place] for place in telling) for one in fits]
    best = max(ranks)
    return likeliest([variant for variant, rank in zip(variants, ranks, strict=True) if rank == best], None, None)


def likeliest(variants: list[Claim], sku: str | None, price: Decimal | None) -> Claim | None:
    """The one whose number or price the page shows; else the cheapest in stock that is new and sold singly."""

    currency = next((one.values["currency"] for one in variants if "currency" in one.values), None)

    def rank(variant: Claim) -> tuple[bool | Decimal, ...]:
        values = variant.values
        return (
            price is not None and values.get("price") != price,
            sku is not None and values.get("sku") != sku,
            "price" not in values,
            values.get("currency", currency) != currency,
            "special" in values,
            values.get("availability") == "OutOfStock",
            values.get("price", Decimal(0)),
        )

    return min(variants, key=rank, default=None)


def url_parameters(url: str) -> set[tuple[str, str]]:
    """The parameters of the query and the fragment, in lower case. A fragment that is one word is a value."""
    _, _, _, query, fragment = split(without_tracking(url).lower())
    found = {*parse_qsl(query), *parse_qsl(fragment.rpartition("?")[2])}
    return found | ({("#", fragment)} if fragment and "=" not in fragment else set())
