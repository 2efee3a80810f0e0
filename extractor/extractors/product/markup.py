"""What schema.org markup and OpenGraph say of the page's own product, as claims."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from extractor.dom.document import Document, Node
from extractor.extractors.product.claims import Claim
from extractor.locales import products as words
from extractor.locales.matching import is_one_of
from extractor.records.labels import clean_gtin, clean_sku
from extractor.structured import Entity, as_list, entities, meta_tags, plain_text
from extractor.structured.entity import short_name
from extractor.values.money import machine_amount, parse_amount
from extractor.values.stock import availability_of

MAX_VARIANTS = MAX_OFFERS = 500

_NO_BRAND = re.compile(r"://|^[$%]|\{|^(?:n/?a|null|none|undefined)$", re.IGNORECASE)
_GTINS = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn", "ean")
_REGULAR_TYPES = frozenset({"listprice", "strikethroughprice", "msrp", "srp", "regularprice", "rrp"})
_CONDITIONS = ("validForMemberTier", "billingDuration", "billingIncrement", "priceComponentType")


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
        variants = [variant for variant in entity.children("hasVariant") if not is_reference(variant)]
        yield from ((variant, True) for variant in variants)
        if not any("offers" in variant for variant in variants):
            yield entity, False


def is_reference(member: Entity) -> bool:
    """Whether a group only says where its variant is described."""
    return not member.keys() - {"@type", "@id", "url"}


def _facts(entity: Entity, document: Document) -> Claim:
    claim = Claim(entity.source)
    places = entity.places
    claim.add("name", entity.text("name"), node=places.get("name"))
    claim.add("sku", clean_sku(entity.text("sku")), node=places.get("sku"))
    claim.add("other_id", clean_sku(entity.text("productID", "productGroupID")), node=places.get("productID"))
    claim.add("mpn", clean_sku(entity.text("mpn")), node=places.get("mpn"))
    for name in _GTINS:
        if text := entity.text(name):
            claim.add("gtin", clean_gtin(text), text, places.get(name))
    brand = entity.text("brand", "manufacturer")
    if brand and not _NO_BRAND.search(brand):
        claim.add("brand", brand.rpartition(": ")[2], node=places.get("brand"))
    claim.add("description", entity.text("description"), node=places.get("description"))
    for link in islice(image_links(entity), 5):
        claim.add("image", document.resolve(link), link, places.get("image"))
    for rating in entity.children("aggregateRating")[:1]:
        _add_rating(claim, rating)
    return claim


def image_links(entity: Entity) -> Iterator[str]:
    links = (one.text("contentUrl", "url") if isinstance(one, Entity) else one for one in as_list(entity.find("image")))
    return (link for link in links if isinstance(link, str))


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


def offers_of(product: Entity, document: Document) -> list[Claim]:
    """A claim for each offer. An AggregateOffer gives its members, or else its low end."""
    offers = product.children("offers") or product.children("offer") or ([product] if "price" in product else [])
    claims = []
    for offer in offers[:MAX_OFFERS]:
        whole = offer_claim(offer, document)
        inner = offer.children("offers")[: MAX_OFFERS // len(offers) + 1]
        members = [member for one in inner if "price" in (member := offer_claim(one, document)).values]
        for member in members:
            member.fill_from(whole, "currency", "availability")
        claims += members or [whole]
    return claims


def loose_offers(document: Document) -> list[Claim]:
    """The page's only offer, where the markup does not say what it is an offer of."""
    offers = [one for one in entities(document) if one.is_a("Offer", "AggregateOffer") and "itemOffered" not in one]
    if offers:
        return [offer_claim(offers[0], document)] if len(offers) == 1 and "name" not in offers[0] else []
    claim = Claim("microdata")
    if "itemprop" in document.html and len(metas := document.root.xpath("//meta[@itemprop='price']")) == 1:
        is_loose = all(node.get("itemtype") is None for node in metas[0].iterancestors())
        add_price(claim, "price", metas[0].get("content") if is_loose else None, metas[0])
    return [claim] if claim.values else []


def add_price(claim: Claim, name: str, raw: str | None, node: Node | None = None, language: str = "") -> None:
    """Add a machine number, or the text of an element as its readers see it. Zero is a placeholder, not a price."""
    if raw:
        is_shown = node is not None and not node.get("content") and node.tag not in ("meta", "data", "input")
        amount = parse_amount(raw, language) if is_shown else machine_amount(raw)
        claim.add(name, as_charged(amount) if amount else None, raw, node)


def as_charged(amount: Decimal) -> Decimal:
    """Shops print what a float or a tax rate left them with: 79.989999."""
    is_noisy = 1 <= amount < 10**12 and amount != round(amount, 4)
    return round(amount, 2) if is_noisy else amount


def offer_claim(offer: Entity, document: Document) -> Claim:
    """What one offer says."""
    claim = Claim(offer.source, url=document.resolve(offer.text("url")))
    specifications = [one for one in offer.children("priceSpecification")[:20] if _is_plain_price(one, offer)]
    specifications.sort(key=lambda one: (_is_bulk(one), str(one.find("valueAddedTaxIncluded")).lower() == "false"))
    listed = [one for one in specifications if _price_type(one) in _REGULAR_TYPES]
    on_sale = [one for one in specifications if _price_type(one) == "saleprice"]
    paid = [*on_sale, offer, *(one for one in specifications if _price_type(one) not in _REGULAR_TYPES)]
    for name, holders in (("price", [*paid, *listed]), ("regular_price", [*listed, offer] if on_sale else listed)):
        for holder in holders:
            for key in ("price", "lowPrice", "minPrice"):
                add_price(claim, name, holder.text(key), holder.places.get(key), document.language)
    for holder in (*paid, *listed):
        if re.fullmatch("[A-Za-z]{3}", currency := holder.text("priceCurrency") or ""):
            claim.add("currency", currency.upper(), currency, holder.places.get("priceCurrency"))
    stock = offer.text("availability") or next((one.text("@id") for one in offer.children("availability")), None)
    claim.add("availability", availability_of(stock or ""), stock, offer.places.get("availability"))
    condition = short_name(offer.text("itemCondition") or "").lower()
    is_leased = "lease" in (offer.text("businessFunction") or "").lower()
    claim.add(
        "special", is_leased or _is_bulk(offer) or condition.startswith(("used", "refurbished", "damaged")) or None
    )
    for holder in (offer, *offer.children("itemOffered")[:1]):
        claim.add("sku", clean_sku(holder.text("sku")), node=holder.places.get("sku"))
        claim.add("gtin", clean_gtin(holder.text("gtin", "gtin13", "gtin12", "gtin14", "gtin8")))
    return claim


def _is_bulk(holder: Entity) -> bool:
    """Whether a price holds only for several pieces."""
    return any((_figure(one.text("minValue")) or 0) > 1 for one in holder.children("eligibleQuantity"))


def _price_type(specification: Entity) -> str:
    return short_name(specification.text("priceType") or "").lower()


def _is_plain_price(specification: Entity, offer: Entity) -> bool:
    """Not a price by the kilo, by the month, for members, or for delivery."""
    if specification.is_a("DeliveryChargeSpecification") or any(name in specification for name in _CONDITIONS):
        return False
    units = [specification, *specification.children("referenceQuantity")]
    by_measure = any(one.text("unitCode", "unitText") not in (None, "C62", "H87", "EA") for one in units)
    return not by_measure or ("price" not in offer and len(offer.children("priceSpecification")) == 1)
