"""Variants in schema.org markup: the members of a ProductGroup, or a product's list of offers."""

from __future__ import annotations

from collections.abc import Iterator

from extractor.dom.document import Document
from extractor.extractors.product.markup import is_reference, offer_claim, product_claim
from extractor.extractors.variants.model import Variant
from extractor.structured import Entity, as_list, of_type
from extractor.structured.entity import short_name
from extractor.values.money import machine_amount

_OPTIONS = ("size", "color", "material", "pattern")
_UNIT_CODES = {"KGM": "kg", "GRM": "g", "LTR": "l", "MLT": "ml", "CLT": "cl", "MTR": "m", "MTK": "m²", "LBR": "lb"}


def marked_variants(own: list[Entity], document: Document) -> Iterator[list[Variant]]:
    """The variants that each of the product's entities names."""
    for entity in own:
        if members := _members(entity, document):
            varies = [name for group in _groups(entity) for name in _varies_by(group)]
            yield _without_constant_options([_member(member, varies, document) for member in members], varies)
        elif len(offers := _offers(entity)) > 1:
            yield _distinct_offers(offers, document)


def linked_members(own: list[Entity], document: Document) -> list[str]:
    """The pages of the variants that a group names by their URL alone."""
    members = (member for entity in own for group in _groups(entity) for member in as_list(group.find("hasVariant")))
    links = (
        member if isinstance(member, str) else member.text("url")
        for member in members
        if isinstance(member, str) or (isinstance(member, Entity) and is_reference(member))
    )
    return list(filter(None, map(document.resolve, links)))


def marked_group_id(own: list[Entity]) -> str | None:
    ids = (group.text("productGroupID", "inProductGroupWithID") for entity in own for group in _groups(entity))
    return next(filter(None, ids), None)


def stock_level(offer: Entity) -> int | None:
    """The units in stock that an offer states."""
    levels = offer.children("inventoryLevel")
    text = levels[0].text("value") if levels else offer.text("inventoryLevel")
    return int(text) if text and text.isdecimal() and len(text) < 10 else None


def price_by_measure(offer: Entity) -> dict[str, object]:
    """`unit_price` and `unit`, if an offer states a price for a quantity."""
    for specification in offer.children("priceSpecification")[:20]:
        for quantity in specification.children("referenceQuantity")[:1]:
            # With a reference, the price is that of the whole package, and the unit price would be our own sum.
            unit = _UNIT_CODES.get(quantity.text("unitCode") or "") or quantity.text("unitText")
            if unit and "valueReference" not in quantity and (price := machine_amount(specification.text("price"))):
                return {"unit_price": price, "unit": measure(quantity.text("value"), unit)}
    return {}


def measure(amount: str | None, unit: str) -> str:
    """ "100 g", or "kg" for one of a unit."""
    return unit if machine_amount(amount) in (None, 1) else f"{amount} {unit}"


def _groups(entity: Entity) -> list[Entity]:
    return [entity, *entity.children("isVariantOf")]


def _members(entity: Entity, document: Document) -> list[Entity]:
    """A group holds its variants, or each of them names the group."""
    for group in _groups(entity):
        if members := [member for member in group.children("hasVariant") if not is_reference(member)]:
            return members
    if not (wanted := _group_keys(entity)):
        return []
    return [one for one in of_type(document, "Product") if "offers" in one and not wanted.isdisjoint(_group_keys(one))]


def _group_keys(entity: Entity) -> set[str]:
    groups = [*entity.children("isVariantOf"), *[entity] * entity.is_a("ProductGroup")]
    keys = {group.text(name) for group in groups for name in ("@id", "productGroupID")}
    return {key for key in (*keys, entity.text("inProductGroupWithID")) if key}


def _varies_by(group: Entity) -> list[str]:
    return [short_name(term).lower() for term in as_list(group.find("variesBy")) if isinstance(term, str)]


def _offers(entity: Entity) -> list[Entity]:
    return [inner for offer in entity.children("offers") for inner in offer.children("offers") or [offer]]


def _member(member: Entity, varies: list[str], document: Document) -> Variant:
    offers = _offers(member)
    variant = _offered(offers[0], document) if offers else Variant(member.source)
    if offers and offers[0].is_a("AggregateOffer") and offers[0].text("lowPrice") != offers[0].text("highPrice"):
        variant.values.pop("price", None)
    for name, value in product_claim([member], document).values.items():
        variant.add(name, value)
    variant.add("url", document.resolve(member.text("url")))
    variant.options, variant.label = _options(member, varies), variant.values.get("name", "")
    return variant


def _options(entity: Entity, varies: list[str]) -> dict[str, str]:
    options = {name.capitalize(): text for name in dict.fromkeys((*varies, *_OPTIONS)) if (text := entity.text(name))}
    extras = ((one.text("name"), one.text("value")) for one in entity.children("additionalProperty"))
    return options | {name: value for name, value in extras if name and value}


def _without_constant_options(variants: list[Variant], varies: list[str]) -> list[Variant]:
    """What all variants have in common is no option, unless the group says that it is."""
    constant = {
        name
        for name, value in variants[0].options.items()
        if name.lower() not in varies and all(one.options.get(name) == value for one in variants)
    }
    for variant in variants:
        variant.options = {name: value for name, value in variant.options.items() if name not in constant}
    return variants


def _offered(offer: Entity, document: Document) -> Variant:
    claim = offer_claim(offer, document)
    variant = Variant(offer.source, claim.values | price_by_measure(offer))
    variant.add("url", claim.url)
    variant.add("stock_count", stock_level(offer))
    variant.add("mpn", offer.text("mpn"))
    return variant


def _distinct_offers(offers: list[Entity], document: Document) -> list[Variant]:
    """Offers of one thing by several sellers, in several currencies or for several quantities are not variants."""
    if len({offer.text("seller") for offer in offers}) > 1:
        return []
    variants: dict[tuple[object, ...], Variant] = {}
    for offer in offers:
        variant, items = _offered(offer, document), offer.children("itemOffered")[:1]
        variant.label = offer.text("name") or next((item.text("name") for item in items), None) or ""
        variant.options = _options(items[0], []) if items else {}
        for item in items:
            variant.add("image", product_claim([item], document).values.get("image"))
        key = (*map(variant.values.get, ("sku", "gtin", "url")), variant.label, *variant.options.values())
        variants.setdefault(key, variant)
    found = list(variants.values())
    currency = found[0].values.get("currency")
    return _without_constant_options([one for one in found if one.values.get("currency", currency) == currency], [])
