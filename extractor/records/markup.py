"""What schema.org data adds to a listing. It fills gaps in the cards and never shortens the list."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from extractor.dom.document import Document
from extractor.dom.urls import canonical, without_tracking
from extractor.extractors.result import Evidence, Record
from extractor.records.names import is_cut
from extractor.structured import Entity, as_list, of_type, text_value
from extractor.values.currency import currency_of
from extractor.values.money import machine_amount
from extractor.values.stock import availability_of

_PRODUCT_TYPES = ("Product", "ProductGroup", "IndividualProduct", "ProductModel", "Book", "Vehicle", "Car")
# A card that shows no price or stock has none for us: the markup may be stale, or meant for another customer.
_FILLED = ("url", "image", "sku", "gtin", "brand", "description", "rating", "review_count")


def listed_products(document: Document) -> list[Record]:
    """The products of the page's longest ItemList, for a page that shows no cards."""
    lists = [list(_members(entity)) for entity in of_type(document, "ItemList", "OfferCatalog")]
    records = (_record(entity, document) for entity in max(lists, key=len, default=[]))
    named = [record for record in records if "name" in record.values]
    return named if len(named) > 1 else []


def complete_from_markup(records: list[Record], document: Document) -> None:
    """Fill each card from the marked-up product with its address or name, and note a price that differs."""
    products = of_type(document, *_PRODUCT_TYPES)
    if not products:
        return
    claims: dict[str, Record | None] = {}
    for claim in (_record(entity, document) for entity in products):
        for key in _keys(claim):
            # Two different products under one key settle nothing.
            other = claims.get(key, claim)
            claims[key] = claim if other and other.values == claim.values else None
    for record in records:
        found = next(filter(None, map(claims.get, _keys(record))), None)
        if found and ("url" not in found.values or "url" not in record.values or _keys(found)[0] == _keys(record)[0]):
            _complete(record, found)


def _complete(record: Record, claim: Record) -> None:
    values, claimed = record.values, claim.values
    fields = [field for field in _FILLED if field not in values]
    if "price" in values and values["price"] == claimed.get("price"):
        fields += [field for field in ("currency", "availability") if field not in values]
    elif "price" in values and "price" in claimed:
        record.conflicts.append(f"price: the page shows {values['price']}, the markup says {claimed['price']}")
    if is_cut(values["name"]) and claimed.get("name", "").startswith(values["name"].rstrip(". …")):
        fields.append("name")
    for field in fields:
        if field in claimed:
            values[field], record.evidence[field] = claimed[field], claim.evidence[field]


def _keys(record: Record) -> list[str]:
    url, name = record.values.get("url"), record.values.get("name")
    return [*([canonical(url)] if url else []), *([name.casefold()] if name else [])]


def _members(item_list: Entity) -> Iterator[dict[str, Any]]:
    for element in as_list(item_list.get("itemListElement")):
        if isinstance(element, dict):
            item = _first(element.get("item") or element.get("itemOffered")) or element
            if any(kind in _PRODUCT_TYPES for kind in item.get("@type", ())):
                yield {"url": element.get("url"), **item}


def _first(value: Any) -> dict[str, Any]:
    return next((entry for entry in as_list(value) if isinstance(entry, dict)), {})


def _address(value: Any, document: Document) -> str | None:
    first = next(iter(as_list(value)), None)
    first = first.get("url") or first.get("contentUrl") if isinstance(first, dict) else first
    return document.resolve(first) if isinstance(first, str) else None


def _record(product: dict[str, Any], document: Document) -> Record:
    offer, reviews = _first(product.get("offers")), _first(product.get("aggregateRating"))
    terms = offer if "price" in offer or "lowPrice" in offer else _first(offer.get("priceSpecification"))
    price = machine_amount(terms.get("price", terms.get("lowPrice")))
    code = text_value(terms.get("priceCurrency") or offer.get("priceCurrency"))
    rating, best = machine_amount(reviews.get("ratingValue")), machine_amount(reviews.get("bestRating")) or 5
    count = machine_amount(reviews.get("reviewCount") or reviews.get("ratingCount"))
    url = _address(product.get("url") or offer.get("url"), document)
    gtins = (text_value(product.get(name)) for name in ("gtin", "gtin13", "gtin12", "gtin14", "gtin8"))
    values = {
        **{field: text_value(product.get(field)) for field in ("name", "sku", "brand", "description")},
        "price": price,
        "currency": currency_of(code, document) if price else None,
        "availability": availability_of(text_value(offer.get("availability")) or ""),
        "rating": round(float(rating * 5 / best), 2) if rating and rating <= best else None,
        "review_count": int(count) if count else None,
        "url": url and without_tracking(url),
        "image": _address(product.get("image"), document),
        "gtin": next(filter(None, gtins), None),
    }
    found = {field: value for field, value in values.items() if value}
    source, places = (product.source, product.places) if isinstance(product, Entity) else ("json-ld", {})
    return Record(found, {field: Evidence(source, str(value), places.get(field)) for field, value in found.items()})
