"""What schema.org markup and OpenGraph say of the page's own product, as claims."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal

from extractor.dom.document import Document
from extractor.extractors.product.claims import Claim
from extractor.extractors.product.offers import add_price, offers_of
from extractor.locales import products as words
from extractor.locales.matching import is_one_of
from extractor.records.labels import clean_gtin, clean_sku
from extractor.structured import Entity, as_list, meta_tags, plain_text
from extractor.values.money import machine_amount, parse_amount
from extractor.values.stock import availability_of

MAX_VARIANTS = 500

_NO_BRAND = re.compile(r"://|^[$%]|\{|^(?:n/?a|null|none|undefined)$", re.IGNORECASE)
_GTINS = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn", "ean")


def product_claim(own: list[Entity], document: Document) -> Claim:
    """What the entities say of the product as a whole."""
    claim = Claim(own[0].source if own else "json-ld")
    for entity in own:
        claim.fill_from(_facts(entity, document))
    return claim


def variant_claims(own: list[Entity], document: Document) -> list[Claim]:
    """One claim for each way to buy the product, with the facts of its variant."""
    claims = []
    for entity, is_variant in _with_variants(own):
        facts = _facts(entity, document)
        for offer in offers_of(entity, document) or ([Claim(entity.source)] if is_variant else []):
            offer.fill_from(facts, "sku", "gtin", *(("name", "image") if is_variant else ()))
            links = (entity.text("url"), entity.text("@id")) if is_variant or len(own) > 1 else ()
            offer.url = offer.url or next(filter(None, map(document.resolve, links)), None)
            offer.ids |= {offer.values[name] for name in ("sku", "gtin") if name in offer.values}
            offer.ids |= {text for name in ("color", "size", "productID") if is_variant and (text := entity.text(name))}
            claims.append(offer)
        if len(claims) >= MAX_VARIANTS:
            break
    return claims


def _with_variants(own: list[Entity]) -> Iterator[tuple[Entity, bool]]:
    for entity in own:
        variants = [variant for variant in entity.children("hasVariant") if variant.keys() - {"@type", "@id", "url"}]
        yield from ((variant, True) for variant in variants)
        if not any("offers" in variant for variant in variants):
            yield entity, False


def _facts(entity: Entity, document: Document) -> Claim:
    claim = Claim(entity.source)
    places = entity.places
    claim.add("name", entity.text("name"), node=places.get("name"))
    claim.add("sku", clean_sku(entity.text("sku")), node=places.get("sku"))
    claim.add("other_id", clean_sku(entity.text("productID", "productGroupID")), node=places.get("productID"))
    claim.add("mpn", clean_sku(entity.text("mpn")), node=places.get("mpn"))
    for name in _GTINS:
        claim.add("gtin", clean_gtin(entity.text(name)), entity.text(name), places.get(name))
    brand = entity.text("brand", "manufacturer")
    claim.add(
        "brand",
        None if brand and _NO_BRAND.search(brand) else brand and brand.rpartition(": ")[2],
        node=places.get("brand"),
    )
    claim.add("description", entity.text("description"), node=places.get("description"))
    for image in as_list(entity.find("image"))[:5]:
        link = image.text("contentUrl", "url") if isinstance(image, Entity) else image
        if isinstance(link, str):
            claim.add("image", document.resolve(link), link, places.get("image"))
    for rating in entity.children("aggregateRating")[:1]:
        _add_rating(claim, rating)
    return claim


def _add_rating(claim: Claim, rating: Entity) -> None:
    raw = rating.text("ratingValue")
    value, best = _figure(raw), _figure(rating.text("bestRating")) or Decimal(5)
    if value and value <= best:
        claim.add("rating", round(float(value * 5 / best), 2), raw, rating.places.get("ratingValue"))
    for name in ("reviewCount", "ratingCount"):
        if count := re.match(r"\D{0,3}(\d{1,3}(?:[,. ]\d{3})+|\d{1,9})(?!\d)", rating.text(name) or ""):
            claim.add("review_count", int(re.sub(r"\D", "", count[1])), rating.text(name), rating.places.get(name))


def _figure(text: str | None) -> Decimal | None:
    found = re.match(r"\d{1,3}(?:[.,]\d{1,20})?", text or "")
    return Decimal(found[0].replace(",", ".")) if found else None


def open_graph_claim(document: Document) -> Claim:
    """What the meta tags say. They describe the page, so they count only once it is known to be a product's."""
    tags = meta_tags(document)
    claim = Claim("opengraph")

    def tag(*names: str) -> str | None:
        return next((tags[key] for name in names for key in (f"product:{name}", f"og:{name}") if key in tags), None)

    price, sale = tag("price:amount", "price"), tag("sale_price:amount")
    add_price(claim, "price", sale)
    add_price(claim, "price", price)
    if is_one_of(tags.get("twitter:label1", ""), words.PRICE_LABELS) and "product" in tags.get("og:type", ""):
        claim.add("price", parse_amount(raw := tags.get("twitter:data1", ""), document) or None, raw)
    add_price(claim, "regular_price", tag("original_price:amount", "price:standard_amount"))
    add_price(claim, "regular_price", price if sale and machine_amount(sale) else None)
    if re.fullmatch("[A-Za-z]{3}", currency := tag("price:currency", "sale_price:currency") or ""):
        claim.add("currency", currency.upper(), currency)
    claim.add("availability", availability_of(tag("availability") or ""), tag("availability"))
    claim.add("name", plain_text(tags.get("og:title", "")))
    claim.add("sku", clean_sku(tag("sku", "retailer_item_id", "retailer_part_no")))
    claim.add("gtin", clean_gtin(tag("ean", "upc", "gtin", "isbn")))
    claim.add("brand", tag("brand"))
    claim.add("image", document.resolve(tag("image", "image:secure_url") or tags.get("twitter:image")))
    claim.add("description", plain_text(tags.get("og:description") or tags.get("description", "")))
    return claim
