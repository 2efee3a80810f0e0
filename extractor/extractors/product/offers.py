"""schema.org offers as claims."""

from __future__ import annotations

import re
from decimal import Decimal

from extractor.dom.document import Document, Node
from extractor.extractors.product.claims import Claim
from extractor.records.labels import clean_gtin, clean_sku
from extractor.structured import Entity, entities
from extractor.structured.entity import short_name
from extractor.values.money import machine_amount, parse_amount
from extractor.values.stock import availability_of

MAX_OFFERS = 500

_REGULAR_TYPES = frozenset({"listprice", "strikethroughprice", "msrp", "srp", "regularprice", "rrp"})
_CONDITIONS = ("validForMemberTier", "billingDuration", "billingIncrement", "priceComponentType")


def offers_of(product: Entity, document: Document) -> list[Claim]:
    """A claim for each offer. An AggregateOffer gives its members, or else its low end."""
    offers = product.children("offers") or product.children("offer") or ([product] if "price" in product else [])
    claims = []
    for offer in offers[:MAX_OFFERS]:
        whole = offer_claim(offer, document)
        members = [
            offer_claim(member, document) for member in offer.children("offers")[: MAX_OFFERS // len(offers) + 1]
        ]
        members = [member for member in members if "price" in member.values]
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
        claim.add(name, _as_charged(amount) if amount else None, raw, node)


def _as_charged(amount: Decimal) -> Decimal:
    """Shops print what a float or a tax rate left them with: 79.989999."""
    is_noisy = 1 <= amount < 10**12 and amount != round(amount, 4)
    return round(amount, 2) if is_noisy else amount


def offer_claim(offer: Entity, document: Document) -> Claim:
    """What one offer says."""
    claim = Claim(offer.source, url=document.resolve(offer.text("url")))
    specifications = [one for one in offer.children("priceSpecification")[:20] if _is_plain_price(one, offer)]
    listed = [one for one in specifications if _price_type(one) in _REGULAR_TYPES]
    on_sale = [one for one in specifications if _price_type(one) == "saleprice"]
    paid = [*on_sale, offer, *(one for one in specifications if _price_type(one) not in _REGULAR_TYPES)]
    for name, holders in (
        ("price", paid),
        ("regular_price", [*listed, *([offer] if on_sale else [])]),
        ("price", listed),
    ):
        for holder in holders:
            for key in ("price", "lowPrice", "minPrice"):
                add_price(claim, name, holder.text(key), holder.places.get(key), document.language)
    for holder in (*paid, *listed):
        if re.fullmatch("[A-Za-z]{3}", currency := holder.text("priceCurrency") or ""):
            claim.add("currency", currency.upper(), currency, holder.places.get("priceCurrency"))
    stock = offer.text("availability") or next((one.text("@id") for one in offer.children("availability")), None)
    claim.add("availability", availability_of(stock or ""), stock, offer.places.get("availability"))
    condition = short_name(offer.text("itemCondition") or "").lower()
    claim.add("second_hand", condition if condition.startswith(("used", "refurbished", "damaged")) else None)
    for holder in (offer, *offer.children("itemOffered")[:1]):
        claim.add("sku", clean_sku(holder.text("sku")), node=holder.places.get("sku"))
        claim.add("gtin", clean_gtin(holder.text("gtin", "gtin13", "gtin12", "gtin14", "gtin8")))
    return claim


def _price_type(specification: Entity) -> str:
    return short_name(specification.text("priceType") or "").lower()


def _is_plain_price(specification: Entity, offer: Entity) -> bool:
    """Not a price by the kilo, by the month, for members, or for delivery."""
    if specification.is_a("DeliveryChargeSpecification") or any(name in specification for name in _CONDITIONS):
        return False
    units = [specification, *specification.children("referenceQuantity")]
    by_measure = any(one.text("unitCode", "unitText") not in (None, "C62", "H87", "EA") for one in units)
    return not by_measure or ("price" not in offer and len(offer.children("priceSpecification")) == 1)
