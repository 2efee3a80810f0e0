"""What schema.org data adds to a listing. It fills gaps in the cards and never shortens the list."""

from __future__ import annotations

from collections.abc import Iterator

from extractor.dom.document import Document
from extractor.dom.urls import canonical, without_tracking
from extractor.extractors.product.claims import Claim, take_first
from extractor.extractors.product.markup import offers_of, product_claim
from extractor.extractors.registry import PRODUCT
from extractor.extractors.result import Reading, Record
from extractor.records import read_listing
from extractor.records.names import is_cut
from extractor.records.trust import SHOP_BLURB, prose_of
from extractor.schemas import Product
from extractor.structured import Entity, of_type

# A card that shows no price or stock has none for us: the markup may be stale, or meant for another customer.
_FILLED = ("url", "image", "sku", "gtin", "brand", "description", "rating", "review_count")


def read_list(document: Document) -> Reading:
    """The cards of the page's main grid, completed from the markup; else the products that only the markup lists."""
    listing = read_listing(document)
    if listing.records:
        _complete_from_markup(listing.records, document)
    # A review lists the products that it discusses, too.
    elif (records := _listed_products(document)) and prose_of(document, set()) < 5 * SHOP_BLURB:
        return Reading("listing", records, "structured", confident=False, note="only the markup lists products")
    return listing


def _listed_products(document: Document) -> list[Record]:
    """The products of the page's longest ItemList, for a page that shows no cards."""
    lists = [list(_members(entity)) for entity in of_type(document, "ItemList", "OfferCatalog")]
    claims = (_claim(entity, link, document) for entity, link in max(lists, key=len, default=[]))
    named = [Record(claim.values, claim.evidence) for claim in claims if "name" in claim.values]
    return named if len(named) > 1 else []


def _complete_from_markup(records: list[Record], document: Document) -> None:
    """Fill each card from the marked-up product with its URL or name, and note a price that differs."""
    claims: dict[str, Claim | None] = {}
    for claim in (_claim(entity, None, document) for entity in of_type(document, *PRODUCT.schema_org)):
        for key in _keys(claim):
            # Two different products under one key settle nothing.
            other = claims.get(key, claim)
            claims[key] = claim if other and other.values == claim.values else None
    for record in records if claims else ():
        found = next(filter(None, map(claims.get, _keys(record))), None)
        if found and ("url" not in found.values or "url" not in record.values or _keys(found)[0] == _keys(record)[0]):
            _complete(record, found)


def _complete(record: Record, claim: Claim) -> None:
    values, claimed = record.values, claim.values
    is_same_offer = "price" in values and values["price"] == claimed.get("price")
    if "price" in values and "price" in claimed and not is_same_offer:
        record.conflicts.append(f"price: the page shows {values['price']}, the markup says {claimed['price']}")
    if is_cut(values["name"]) and "name" in claimed and claimed["name"].startswith(values["name"].rstrip(". …")):
        values["name"], record.evidence["name"] = claimed["name"], claim.evidence["name"]
    for name in (*_FILLED, "currency", "availability") if is_same_offer else _FILLED:
        take_first(record, name, claim)


def _keys(record: Record | Claim) -> list[str]:
    url, name = record.values.get("url"), record.values.get("name")
    return [*([canonical(url)] if url else []), *([name.casefold()] if name else [])]


def _members(item_list: Entity) -> Iterator[tuple[Entity, str | None]]:
    """Each product, and the URL that its place in the list gives."""
    for element in item_list.children("itemListElement"):
        item = next(iter(element.children("item") or element.children("itemOffered")), element)
        if item.is_a(*PRODUCT.schema_org):
            yield item, element.text("url")


def _claim(product: Entity, link: str | None, document: Document) -> Claim:
    claim = product_claim([product], document)
    offer = next(iter(offers_of(product, document)), Claim(product.source))
    claim.fill_from(offer, "price", "availability", *(("currency",) if "price" in offer.values else ()))
    url = document.resolve(product.text("url") or link) or offer.url
    claim.add("url", url and without_tracking(url))
    for name in claim.values.keys() - Product.model_fields.keys():
        del claim.values[name], claim.evidence[name]
    return claim
