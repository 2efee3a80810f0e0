"""The page's own product in embedded state: the object that carries the product's name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from extractor.dom.document import Document
from extractor.extractors.product.claims import Claim
from extractor.extractors.product.scope import Scope
from extractor.locales import products as words
from extractor.records.labels import clean_gtin, clean_sku
from extractor.structured import as_list, embedded_state, plain_text, text_value
from extractor.structured.literals import parse_json
from extractor.structured.typed import bare
from extractor.values.money import machine_amount
from extractor.values.stock import availability_of

MAX_VISITS = 100_000
MAX_MATCHES = 10
MAX_VARIANTS = 500

_NAME_KEYS = ("name", "title", "productName", "product_name", "item_name", "displayName", "productTitle")
_AMOUNT_KEYS = ("current", "now", "sale", "final", "gross", "amount", "value", "finalprice", "minimumprice")
_WITHOUT_CENTS = frozenset({"JPY", "KRW", "VND", "CLP", "ISK"})
_SOURCE = "state"
_VARIATIONS = "data-product_variations"


@dataclass(slots=True)
class Embedded:
    """`amounts` are all readings of its prices, as units and as cents: enough to confirm a price that is shown."""

    product: Claim = field(default_factory=lambda: Claim(_SOURCE))
    variants: list[Claim] = field(default_factory=list)
    amounts: set[Decimal] = field(default_factory=set)


def embedded_product(document: Document, scope: Scope | None, names: list[str], seen: set[Decimal]) -> Embedded:
    """What the state says of the product with one of these names. `seen` are the amounts that the page shows."""
    found = Embedded()
    for data in own_objects(document, names):
        variants = [one for one in as_list(data.get("variants"))[:MAX_VARIANTS] if isinstance(one, dict)]
        amounts = {amount for one in (data, *variants) for _, amount in _amounts(_fields(one), words.PRICE_KEYS)}
        found.amounts |= amounts | {amount / 100 for amount in amounts}
        unit = _unit([data, *variants], amounts, seen)
        if not found.variants:
            claims = (_claim(one, document, unit) for one in variants)
            found.variants = [one for one in claims if one.values.keys() & {"price", "sku"}]
        claim = _claim(data, document, unit)
        if amounts or claim.values.keys() & {"sku", "availability"}:
            claim.add("name", first_text(data, *_NAME_KEYS))
            found.product.fill_from(claim)
    if not found.variants:
        variations = woocommerce_variations(document, scope)[:MAX_VARIANTS]
        found.variants = [woocommerce_variant(one, document) for one in variations]
    return found


def own_objects(document: Document, names: list[str]) -> list[dict[str, Any]]:
    """The objects in the page's state that describe the product with one of these names."""
    wanted = set(map(bare, names)) - {""}
    named = (data for data in document.memo(_named_objects) if not wanted.isdisjoint(_names(data)))
    return [*islice(named, MAX_MATCHES), *_shopify_analytics(embedded_state(document))]


def object_claims(objects: list[dict[str, Any]], document: Document, seen: set[Decimal]) -> list[Claim]:
    """A claim for each of a product's variants. `seen` are the amounts that the page shows."""
    amounts = {amount for one in objects for _, amount in _amounts(_fields(one), words.PRICE_KEYS)}
    unit = _unit(objects, amounts, seen)
    return [_claim(one, document, unit) for one in objects]


def first_text(data: dict[str, Any], *keys: str) -> str | None:
    return next(filter(None, (text_value(data[key]) for key in keys if key in data)), None)


def _shopify_analytics(state: dict[str, Any]) -> list[dict[str, Any]]:
    """Every Shopify theme describes the page's product here, though not by name."""
    product = meta.get("product") if isinstance(meta := state.get("meta"), dict) else None
    return [product] if isinstance(product, dict) and "variants" in product else []


def _unit(objects: list[dict[str, Any]], amounts: set[Decimal], seen: set[Decimal]) -> int | None:
    """How many of the state's whole numbers make one of the currency, where the platform or the page tells."""
    if any("option1" in one or "public_title" in one for one in objects):
        return 100  # Shopify counts in cents in every currency.
    return next((unit for unit in (1, 100) if any(amount / unit in seen for amount in amounts)), None)


def _amounts(fields: dict[str, Any], keys: tuple[str, ...]) -> Iterator[tuple[Any, Decimal]]:
    raws = (_number_in(fields[key]) for key in keys if key in fields)
    return ((raw, amount) for raw in raws if (amount := machine_amount(raw)))


def _named_objects(document: Document) -> list[dict[str, Any]]:
    """The state's objects that have names, outermost first."""
    queue: list[Any] = [embedded_state(document)]
    for value in queue:
        if len(queue) >= MAX_VISITS:
            break
        for inner in value.values() if type(value) is dict else value:
            if type(inner) in (dict, list):
                queue.append(inner)
    return [data for data in queue if type(data) is dict and not data.keys().isdisjoint(_NAME_KEYS)]


def _names(data: dict[str, Any]) -> list[str]:
    return [bare(plain_text(name)) for name in map(data.get, _NAME_KEYS) if type(name) is str and len(name) < 400]


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    return bare(name).removeprefix("item")


def _fields(data: dict[str, Any]) -> dict[str, Any]:
    """An object's fields by bare key, with those of its objects for stock and pricing."""
    fields = {_key(key): value for key, value in data.items() if value is not None}
    for name in ("inventory", "stock", "availability"):
        if isinstance(inner := fields.get(name), dict):
            fields = {_key(key): value for key, value in inner.items() if isinstance(value, bool)} | fields
    for name in ("pricing", "prices", "price"):
        if isinstance(inner := fields.get(name), dict):
            parts = {_key(key): value for key, value in inner.items() if value is not None}
            was = next((parts[key] for key in ("was", "regular", "original", "old", "list") if key in parts), None)
            fields = {"price": inner, "regularprice": was} | parts | fields
    return fields


def _claim(data: dict[str, Any], document: Document, unit: int | None) -> Claim:
    fields = _fields(data)
    claim = Claim(_SOURCE, ids={code for key in ("id", "sku") if (code := text_value(fields.get(key)))})
    text = partial(first_text, fields)
    if re.fullmatch("[A-Z]{3}", currency := text("currency", "currencycode", "pricecurrency") or ""):
        claim.add("currency", currency)
    for name, keys in (("price", words.PRICE_KEYS), ("regular_price", words.REGULAR_PRICE_KEYS)):
        for raw, amount in _amounts(fields, keys):
            claim.add(name, _in_units(raw, amount, currency, unit), raw)
    number = text("productid", "id")
    claim.add("other_id", number if number in re.findall(r"(?<=/)[A-Z]*\d{5,}(?=[/.?]|$)", document.url) else None)
    claim.add("sku", clean_sku(text("sku", "productsku", "articlenumber", "productcode")))
    claim.add("gtin", clean_gtin(text("gtin", "gtin13", "ean", "barcode", "upc")))
    claim.add("brand", text("brand", "brandname", "vendor", "manufacturer"))
    claim.add("description", text("description"))
    image = text("featuredimage", "image", "imageurl")
    claim.add("image", document.resolve(image) if image and "/" in image else None, image)
    for key in ("available", "availableforsale", "instock", "isinstock", "availability", "stockstatus"):
        value = fields.get(key)
        stock = ("InStock" if value else "OutOfStock") if isinstance(value, bool) else availability_of(text(key) or "")
        claim.add("availability", stock, value)
    return claim


def _number_in(value: Any) -> Any:
    for _ in range(3):
        if isinstance(value, dict):
            parts = {_key(key): one for key, one in value.items()}
            value = next((parts[key] for key in _AMOUNT_KEYS if parts.get(key)), None)
    return None if isinstance(value, dict | list) else value


def _in_units(raw: Any, amount: Decimal, currency: str, unit: int | None) -> Decimal | None:
    """None where 1999 might as well be 19.99: a wrong price costs more than none."""
    if isinstance(raw, float) or not str(raw).isdigit():
        return amount
    if unit:
        return amount / unit
    return amount if currency in _WITHOUT_CENTS or amount < 100 else None


def woocommerce_variations(document: Document, scope: Scope | None) -> list[dict[str, Any]]:
    """Those that the product's form offers. Related products may have such a form too."""
    forms = document.root.iterfind(f".//*[@{_VARIATIONS}]") if _VARIATIONS in document.html else ()
    form = next((node for node in forms if not (scope and scope.is_other_product(node))), None)
    listed = as_list(None if form is None else parse_json(form.get(_VARIATIONS, "")))
    return [data for data in listed if isinstance(data, dict) and data.get("variation_is_visible") is not False]


def woocommerce_variant(data: dict[str, Any], document: Document) -> Claim:
    claim = Claim(_SOURCE, ids={str(data.get("variation_id"))})
    if isinstance(attributes := data.get("attributes"), dict):
        claim.ids |= {value for value in attributes.values() if isinstance(value, str)}
    claim.add("price", machine_amount(data.get("display_price")) or None)
    claim.add("regular_price", machine_amount(data.get("display_regular_price")) or None)
    claim.add("sku", clean_sku(text_value(data.get("sku"))))
    if isinstance(in_stock := data.get("is_in_stock"), bool):
        claim.add("availability", "InStock" if in_stock else "OutOfStock", in_stock)
    if isinstance(image := data.get("image"), dict):
        claim.add("image", document.resolve(text_value(image.get("url"))))
    return claim
