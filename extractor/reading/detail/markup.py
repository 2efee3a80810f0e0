"""The page's own product in schema.org markup and OpenGraph, as claims."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal

from extractor.reading.detail.claims import Claim
from extractor.reading.detail.codes import clean_gtin, clean_sku
from extractor.reading.detail.names import is_this_page, likeness, link_away, page_key, same_thing
from extractor.reading.detail.offers import add_price, offers_of
from extractor.reading.detail.scope import Scope
from extractor.reading.detail.title import page_names
from extractor.reading.document import Document
from extractor.reading.structured import Entity, as_list, meta_tags, plain_text
from extractor.reading.structured.graph import with_properties
from extractor.reading.structured.typed import bare
from extractor.reading.values.money import machine_amount
from extractor.reading.values.stock import availability_of

MAX_VARIANTS = 500

PRODUCT_TYPES = ("Product", "ProductGroup", "ProductModel", "IndividualProduct", "SomeProducts", "Vehicle", "Car")
_GOODS = ("Book", "Audiobook", "VideoGame", "MusicAlbum", "Motorcycle")
_OWN_HOLDERS = frozenset({"", "mainEntity", "mainEntityOfPage", "about", "itemOffered", "object", "product"})
_NO_BRAND = re.compile(r"://|^[$%]|\{|^(?:n/?a|null|none|undefined)$", re.IGNORECASE)
_GTINS = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn", "ean")


def marked_products(document: Document) -> list[Entity]:
    """The products that could be the page's own: not those in a list, or related to another."""
    return [
        entity
        for entity, holder in with_properties(document)
        if (holder in _OWN_HOLDERS or (entity.node is not None and holder in ("itemReviewed", "offers")))
        and (entity.is_a(*PRODUCT_TYPES) or (entity.is_a(*_GOODS) and "offers" in entity))
    ]


def own_products(products: list[Entity], document: Document, scope: Scope | None) -> list[Entity]:
    """Those that describe the page's own product, fullest first. Shops often mark one product up several times."""
    titles = [scope.title.text] if scope else page_names(document)
    others = _names_of_others(scope) if scope and products else set()
    rated = [(_belonging(entity, titles, others, document, scope), entity) for entity in products[:MAX_VARIANTS]]
    best = max((score for score, _ in rated), default=0.0)
    leader = next((entity for score, entity in rated if score == best > 0), None)
    if leader is None:
        only = products[0] if len(products) == 1 and best == 0 else None
        is_in_head = only and any(same_thing(only.text("name") or "", title) for title in page_names(document))
        return [only] if only and (is_in_head or not scope or not only.text("name")) else []
    name = bare(leader.text("name") or "")
    own = [
        entity
        for score, entity in rated
        if score >= min(best, 2) or (score >= 0 and name and bare(entity.text("name") or "") == name)
    ]
    return sorted(own, key=lambda entity: ("offers" not in entity and "hasVariant" not in entity, entity is not leader))


def _belonging(entity: Entity, titles: list[str], others: set[str], document: Document, scope: Scope | None) -> float:
    """Above 0 when the entity is the page's own, 2 or more when that is certain, below 0 when it is not."""
    name = entity.text("name") or ""
    if scope and entity.node is not None:
        if not scope.owns(entity.node):
            return -1
        if entity.node in scope.title.node.iterancestors():
            return 3
    is_exact = bool(name) and any(bare(name) == bare(title) for title in titles)
    links = [entity.text("url"), *(offer.text("url") for offer in entity.children("offers")[:MAX_VARIANTS])]
    urls = [url for link in links if link and (url := document.resolve(link)) and page_key(url)]
    is_here = any(is_this_page(url, document) for url in urls)
    if is_exact:
        return 3 if is_here else 1.5 if urls else 2.5
    if bare(name) in others:
        return -1
    closeness = max((likeness(name, title) for title in titles if same_thing(name, title)), default=0.0)
    if is_here:
        return 1 + closeness
    return closeness / 2 if urls else closeness


def _names_of_others(scope: Scope) -> set[str]:
    """The texts of cards and strips. A breadcrumb is foreign too, but does not lead away from its last name."""
    names = set()
    for position, piece in enumerate(scope.outline.pieces):
        if scope.foreign[position] and len(piece.text) < 200:
            link = piece.node if piece.node.tag == "a" else next(piece.node.iterancestors("a"), None)
            if link is not None and link_away(link, scope.document):
                names.add(bare(piece.text))
    return names - {""}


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
    claim.add("brand", None if brand and _NO_BRAND.search(brand) else brand, node=places.get("brand"))
    claim.add("description", entity.text("description"), node=places.get("description"))
    for image in as_list(entity.find("image"))[:5]:
        link = image.text("contentUrl", "url") if isinstance(image, Entity) else image
        if isinstance(link, str):
            claim.add("image", document.resolve(link), link, places.get("image"))
    for rating in entity.children("aggregateRating")[:1]:
        _add_rating(claim, rating)
    return claim


def _add_rating(claim: Claim, rating: Entity) -> None:
    value, best = (_figure(rating.text(name)) for name in ("ratingValue", "bestRating"))
    if value and value <= (best := best or Decimal(5)):
        claim.add(
            "rating", round(float(value * 5 / best), 2), rating.text("ratingValue"), rating.places.get("ratingValue")
        )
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
