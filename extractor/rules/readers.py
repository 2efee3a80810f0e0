"""The built-in value readers as conversions of whole elements.

They serve where text alone does not tell the value, and as a second opinion on a record of a new shape.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from extractor.dom.document import Document, Node
from extractor.dom.urls import without_tracking
from extractor.schemas import FieldSpec
from extractor.values.conversions import fit
from extractor.values.currency import currency_of
from extractor.values.images import image_of
from extractor.values.money import choose_prices, find_prices
from extractor.values.rating import find_rating, find_review_count
from extractor.values.stock import find_availability

Reader = Callable[[Sequence[Node], Document], Any]


def _price(nodes: Sequence[Node], document: Document) -> Any:
    price = choose_prices(find_prices(nodes, document))[0]
    return price.amount if price else None


def _regular_price(nodes: Sequence[Node], document: Document) -> Any:
    price = choose_prices(find_prices(nodes, document))[1]
    return price.amount if price else None


def _currency(nodes: Sequence[Node], document: Document) -> Any:
    price = choose_prices(find_prices(nodes, document))[0]
    return currency_of(price.symbol, document) if price else None


def _without_evidence(find: Callable[[Sequence[Node], Document], tuple[Any, Any] | None]) -> Reader:
    return lambda nodes, document: (find(nodes, document) or (None,))[0]


READERS: dict[str, Reader] = {
    "price": _price,
    "regular_price": _regular_price,
    "price_currency": _currency,
    "availability": _without_evidence(find_availability),
    "rating": _without_evidence(find_rating),
    "review_count": _without_evidence(find_review_count),
    "address": lambda nodes, document: without_tracking(document.url),
    "image": lambda nodes, document: image_of(nodes[0], document),
}


def reader_for(spec: FieldSpec) -> str | None:
    """The name of the reader that knows how to find this field in a record, if there is one."""
    if spec.many:
        return None
    if spec.kind == "money":
        return "regular_price" if spec.name == "regular_price" else "price"
    if spec.kind == "enum":
        return "availability" if fit("InStock", spec) is not None else None
    return spec.name if spec.name in ("rating", "review_count") and spec.kind in ("number", "integer") else None


def opinion(spec: FieldSpec, nodes: Sequence[Node], document: Document) -> Any:
    """The field's value in a record, by the built-in reader for it."""
    name = reader_for(spec)
    return fit(READERS[name](nodes, document), spec) if name else None
