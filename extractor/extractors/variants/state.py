"""Variants in the data that a page hands to its scripts: Shopify's, WooCommerce's, Magento's, and the like."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any
from urllib.parse import parse_qsl, urlencode

from extractor.dom.document import Document
from extractor.extractors.product.embedded import (
    first_text,
    object_claims,
    own_objects,
    woocommerce_variant,
    woocommerce_variations,
)
from extractor.extractors.product.markup import as_charged
from extractor.extractors.product.sources import Sources
from extractor.extractors.variants.markup import measure
from extractor.extractors.variants.model import Variant
from extractor.records.labels import clean_sku
from extractor.structured import as_list, embedded_state, plain_text, text_value
from extractor.structured.literals import NotData, parse_literal
from extractor.structured.typed import bare
from extractor.values.money import machine_amount
from extractor.values.quantities import stock_count_of

SOURCE = "state"

_LISTS = ("variants", "variations", "skus", "productvariants", "combinations", "children")
_OPTION_KEYS = ("options", "selectedoptions", "attributes", "optionvalues", "properties")
_COUNT_KEYS = ("inventoryquantity", "quantityavailable", "stockquantity", "numinstock", "stocklevel", "stock")
# Each starts with a literal, which keeps the search through a large page fast.
_LIST_STARTS = tuple(
    re.compile(name + r"""s(?:\\?["']|&quot;)?\s*[:=]\s*(?:[\[{](?![\]}])|JSON\.parse)""")
    for name in ("aria(?:nt|tion)", "ku", "ombination")
)
_MAGENTO = re.compile(r"""\{\s*["']attributes["']\s*:\s*\{\s*["']\d+["']""")


def state_variants(sources: Sources, name: str) -> Iterator[list[Variant]]:
    """The variants that each piece of data names. `name` is the product's."""
    document, scope, html = sources.document, sources.scope, sources.document.html
    yield [_woocommerce(data, document) for data in woocommerce_variations(document, scope)]
    if "optionPrices" in html or "basePrice" in html:
        yield from _magento(document)
    # Parsing every script costs more than all the rest, and Shopify says in so many words that there is no choice.
    is_single = '"public_title":null' in html and '"public_title":"' not in html
    if is_single or not any(pattern.search(html) for pattern in _LIST_STARTS):
        return
    names = [name, scope.title.text if scope else "", sources.markup.values.get("name", "")]
    for product in own_objects(document, names):
        for objects in _lists_in(product):
            yield object_variants(objects, product, document, sources.amounts)
    # A script's own variable, which is about the page's product for want of any other.
    loose = list(_lists_in({key.rpartition(".")[2]: value for key, value in embedded_state(document).items()}))
    if len(loose) == 1:
        yield object_variants(loose[0], {}, document, sources.amounts)


def object_variants(
    objects: list[dict[str, Any]], product: dict[str, Any], document: Document, seen: set[Decimal]
) -> list[Variant]:
    """Variants as Shopify writes them, and as other shops do under the usual names."""
    names = [text_value(option) or "" for option in as_list(product.get("options"))]
    variants = []
    for data, claim in zip(objects, object_claims(objects, document, seen), strict=True):
        fields = {bare(key): value for key, value in data.items() if value is not None}
        variant = Variant(SOURCE, claim.values, _options(fields, names), id=text_value(fields.get("id")) or "")
        variant.label = first_text(fields, "publictitle", "title", "name", "label") or ""
        variant.add("name", text_value(fields.get("name")))
        variant.add("mpn", clean_sku(text_value(fields.get("mpn"))))
        variant.add("url", document.resolve(text_value(fields.get("url"))))
        for image in (one for key in ("featuredimage", "image") if isinstance(one := fields.get(key), dict)):
            variant.add("image", document.resolve(text_value(image.get("src") or image.get("url"))))
        count = next((fields[key] for key in _COUNT_KEYS if type(fields.get(key)) is int), None)
        is_counted = "inventory_management" not in data or data["inventory_management"]
        variant.add("stock_count", count if is_counted and count is not None and count >= 0 else None)
        if "option1" not in data and "stock_count" in variant.values:
            variant.add("availability", "InStock" if count else "OutOfStock")
        if isinstance(reference := fields.get("unitpricemeasurement"), dict) and type(fields.get("unitprice")) is int:
            variant.add("unit_price", Decimal(fields["unitprice"]) / 100)
            variant.add("unit", measure(str(reference.get("reference_value")), str(reference.get("reference_unit"))))
        variants.append(variant)
    return variants


def _lists_in(holder: dict[str, Any]) -> Iterator[list[dict[str, Any]]]:
    for key, value in holder.items():
        if bare(key) not in _LISTS:
            continue
        if isinstance(value, dict):  # a GraphQL connection, or variants by their ids
            value = value.get("nodes") or value.get("edges") or list(value.values())
        objects = [one.get("node", one) for one in as_list(value) if isinstance(one, dict)]
        if objects and all(isinstance(one, dict) and _is_for_sale(one) for one in objects):
            yield objects


def _is_for_sale(data: dict[str, Any]) -> bool:
    return any("price" in key or "sku" in key or key == "option1" for key in map(str.lower, data))


def _options(fields: dict[str, Any], names: list[str]) -> dict[str, str]:
    """An option that has no name is called by its place, until the page's own controls name it."""
    numbered = [text_value(fields.get(f"option{place}")) for place in (1, 2, 3)]
    held = next((fields[key] for key in _OPTION_KEYS if fields.get(key)), None)
    pairs: list[tuple[str | None, str | None]]
    if any(numbered) or (isinstance(held, list) and all(isinstance(one, str) for one in held)):
        values = numbered if any(numbered) else list(map(text_value, as_list(held)))
        pairs = [(names[n] if n < len(names) else f"Option {n + 1}", value) for n, value in enumerate(values)]
    elif isinstance(held, dict):
        pairs = [(name, text_value(value)) for name, value in held.items()]
    else:
        pairs = [(text_value(one), text_value(one.get("value"))) for one in as_list(held) if isinstance(one, dict)]
    pairs += [(key.capitalize(), text_value(fields.get(key))) for key in ("size", "color", "colour") if not pairs]
    return {name: value for name, value in pairs if name and value}


def _woocommerce(data: dict[str, Any], document: Document) -> Variant:
    options = {name: value for name, value in _dict(data, "attributes").items() if value and isinstance(value, str)}
    variant = Variant(SOURCE, woocommerce_variant(data, document).values, options, id=str(data.get("variation_id")))
    variant.add("stock_count", stock_count_of(plain_text(str(data.get("availability_html", "")))))
    variant.add("url", with_parameters(document.url, options))
    return variant


def with_parameters(url: str, parameters: dict[str, str]) -> str:
    """The URL that selects a variant: the product's, with these parameters in place of those that select another."""
    start, _, query = url.partition("#")[0].partition("?")
    kept = [(name, value) for name, value in parse_qsl(query) if not name.startswith(("attribute_", "variant"))]
    query = urlencode([*kept, *parameters.items()])
    return f"{start}?{query}" if query else start


def _magento(document: Document) -> Iterator[list[Variant]]:
    """The configuration of a configurable product, which stands in JSON or as a call's argument."""
    own_id = next(iter(document.root.xpath("//input[@name='product']/@value")), None)
    configurations = []
    for script in document.root.iter("script"):
        for found in _MAGENTO.finditer(script.text or ""):
            try:
                configurations.append(parse_literal(script.text or "", found.start())[0])
            except NotData:
                continue
    ids = {str(one.get("productId")) for one in configurations}
    for configuration in configurations:
        if str(configuration.get("productId")) == own_id or len(ids) == 1:
            yield _configured(configuration, document)


def _configured(configuration: dict[str, Any], document: Document) -> list[Variant]:
    variants: dict[str, Variant] = {}
    surcharges: dict[str, Decimal] = {}
    for attribute_id, attribute in _dict(configuration, "attributes").items():
        for option in as_list(_dict(attribute).get("options")):
            option, name = _dict(option), text_value(attribute.get("label") or attribute.get("code")) or attribute_id
            option_id, listed = str(option.get("id")), [str(one) for one in as_list(option.get("products"))]
            index = _dict(configuration, "index").items()
            indexed = [key for key, chosen in index if str(_dict(chosen).get(attribute_id)) == option_id]
            salable = _dict(configuration, "salable", attribute_id)
            for key in dict.fromkeys([*listed, *indexed]):
                variant = variants.setdefault(key, Variant(SOURCE, id=key))
                variant.options[name] = text_value(option.get("label")) or option_id
                # Magento lists under an option the products that can be bought, unless it says which are salable.
                can_buy = key in (map(str, as_list(salable.get(option_id))) if salable else listed)
                variant.add("availability", "InStock" if can_buy else "OutOfStock")
                surcharges[key] = surcharges.get(key, Decimal(0)) + _signed(option.get("price"))
    base = None if "optionPrices" in configuration else machine_amount(configuration.get("basePrice"))
    for key, variant in variants.items():
        for name, price in (("price", "finalPrice"), ("regular_price", "oldPrice")):
            amount = machine_amount(_dict(configuration, "optionPrices", key, price).get("amount"))
            variant.add(name, as_charged(amount) if amount else None)
        variant.add("price", base + surcharges[key] if base else None)
        variant.add("sku", clean_sku(text_value(_dict(configuration, "sku").get(key))))
        images = map(_dict, as_list(_dict(configuration, "images").get(key)))
        image = min(images, key=lambda one: not one.get("isMain"), default={})
        variant.add("image", document.resolve(text_value(image.get("full") or image.get("img"))))
    return list(variants.values())


def _dict(value: Any, *keys: str) -> dict[str, Any]:
    """The object at these keys. PHP writes an empty one as a list."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _signed(value: Any) -> Decimal:
    text = str(value)
    return (machine_amount(text.removeprefix("-")) or Decimal(0)) * (-1 if text.startswith("-") else 1)
