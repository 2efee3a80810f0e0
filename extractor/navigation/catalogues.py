"""The public catalogues of shop platforms, as records: Shopify's products.json and WooCommerce's Store API."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal
from urllib.parse import quote

from extractor.dom.document import Document
from extractor.dom.urls import canonical, same_site
from extractor.errors import PageRefused
from extractor.extractors.result import Evidence, Record
from extractor.extractors.variants.model import Variant, Variants
from extractor.extractors.variants.state import object_variants
from extractor.navigation.urls import locale_of
from extractor.records.labels import clean_sku
from extractor.structured import as_list, text_value
from extractor.structured.literals import parse_json
from extractor.values.money import machine_amount

Platform = Literal["shopify", "woocommerce"]

SOURCE = "catalogue"
PAGE_SIZES: dict[Platform, int] = {"shopify": 250, "woocommerce": 100}
"""The most that each platform gives at once."""

_CENT = Decimal("0.01")
_SHOPIFY = re.compile(r"cdn\.shopify\.com|/cdn/shop/|Shopify\.(?:shop|theme|routes)|shopify-digital-wallet")
_SHOPIFY_CURRENCY = re.compile(r"""Shopify\.currency\s*=\s*\{\s*["']?active["']?\s*:\s*["']([A-Z]{3})""")


@dataclass(frozen=True, slots=True)
class Catalogue:
    """Where a shop's catalogue is. It is plain data, so that a request can carry it."""

    platform: Platform
    root: str
    currency: str | None = None
    """Shopify's catalogue does not name it."""

    def page_url(self, number: int, size: int | None = None) -> str:
        size = size or PAGE_SIZES[self.platform]
        if self.platform == "shopify":
            return f"{self.root}products.json?limit={size}&page={number}"
        # By id, so that a product that is added meanwhile shifts no page.
        return self._store_url("products", f"per_page={size}&page={number}&orderby=id&order=asc")

    def categories_url(self) -> str | None:
        """Where the tree of categories is, if products name only their own."""
        return self._store_url("products/categories", "") if self.platform == "woocommerce" else None

    def _store_url(self, route: str, query: str) -> str:
        return f"{self.root}wc/store/v1/{route}" + (("&" if "?" in self.root else "?") + query if query else "")


@dataclass(frozen=True, slots=True)
class Entry:
    """One product. `variants` is None where it has some that only its own page describes."""

    record: Record
    variants: Variants | None
    highest: Decimal | None = None
    """The top of its range of prices, where its variants are not known."""

    def may_cost(self, shown: Decimal) -> bool:
        """Whether a page could show this price for it."""
        own = [self.record.values, *(variant.values for variant in (self.variants or Variants()).own)]
        prices = [values["price"] for values in own if "price" in values]
        return any(price - _CENT < shown < (self.highest or price) + _CENT for price in prices)


def find_catalogue(document: Document) -> Catalogue | None:
    """The catalogue of the platform that made a page, if it has a public one."""
    html = document.html
    if _SHOPIFY.search(html) and (root := document.resolve(f"/{locale_of(document.url)}/".replace("//", "/"))):
        currency = _SHOPIFY_CURRENCY.search(html)
        return Catalogue("shopify", root, currency[1] if currency else None)
    if "woocommerce" in html:
        links = (link.get("href") for link in document.root.iter("link") if link.get("rel") == "https://api.w.org/")
        root = document.resolve(next(links, "/wp-json/"))
        return Catalogue("woocommerce", root.rstrip("/") + "/") if root and same_site(root, document.url) else None
    return None


def is_catalogue_url(url: str) -> bool:
    return "/products.json?" in url or "/wc/store/" in url


def read_catalogue(catalogue: Catalogue, text: str, paths: Mapping[str, str] | None = None) -> list[Entry]:
    """The products on one page of a catalogue; none past its end. `paths` are those of `category_paths`.

    Raises PageRefused for any other answer, and if a product lacks its name or its URL.
    """
    data, base = parse_json(text), Document("", catalogue.root)
    products = data.get("products") if catalogue.platform == "shopify" and isinstance(data, dict) else data
    if not isinstance(products, list) or not all(isinstance(product, dict) for product in products):
        raise PageRefused("the answer is not a list of products")
    if catalogue.platform == "shopify":
        entries = [_shopify_entry(product, catalogue, base) for product in products]
    else:
        entries = [_woocommerce_entry(product, base, paths or {}) for product in products]
    if not all(entry.record.values.keys() >= {"name", "url"} for entry in entries):
        raise PageRefused("a product in the answer has no name or no URL")
    return entries


def category_paths(text: str) -> dict[str, str]:
    """The path of each of WooCommerce's categories, by its id."""
    by_id = {str(one.get("id")): one for one in _objects(parse_json(text))}
    paths = {}
    for key, category in by_id.items():
        trail = [category]
        while (parent := by_id.get(str(trail[0].get("parent")))) and parent not in trail:
            trail.insert(0, parent)
        paths[key] = " > ".join(text_value(one) or "" for one in trail)
    return paths


def _shopify_entry(product: dict[str, Any], catalogue: Catalogue, base: Document) -> Entry:
    handle, objects = text_value(product.get("handle")), _objects(product.get("variants"))
    url = f"{catalogue.root}products/{quote(handle)}" if handle else None
    variants = object_variants(objects, product, base, set())
    for variant, data in zip(variants, objects, strict=True):
        # Here prices are in units of the currency, whereas a page's scripts have them in cents.
        variant.source = SOURCE
        variant.values = {name: value for name, value in variant.values.items() if not name.endswith("price")}
        variant.add("price", machine_amount(data.get("price")) or None)
        variant.add("regular_price", machine_amount(data.get("compare_at_price")) or None)
        variant.add("url", f"{url}?variant={variant.id}")
    images = [image for one in _objects(product.get("images")) if (image := base.resolve(text_value(one.get("src"))))]
    cheapest = min(variants, key=_by_stock_and_price, default=Variant(SOURCE)).values
    own = ("sku", "gtin", "stock_count") if len(variants) == 1 else ()
    values = {name: cheapest.get(name) for name in ("price", "regular_price", "availability", *own)} | {
        "name": text_value(product.get("title")),
        "currency": catalogue.currency,
        "url": url,
        "brand": text_value(product.get("vendor")),
        "image": next(iter(images), None),
        "description": text_value(product.get("body_html")),
        "category": text_value(product.get("product_type")),
        "images": images,
        "variant_count": len(variants) if len(variants) > 1 else None,
    }
    return Entry(_record(values), Variants(canonical(url or ""), variants if len(variants) > 1 else []))


def _by_stock_and_price(variant: Variant) -> tuple[bool, bool, Decimal]:
    values = variant.values
    return "price" not in values, values.get("availability") == "OutOfStock", values.get("price", Decimal(0))


def _woocommerce_entry(product: dict[str, Any], base: Document, paths: Mapping[str, str]) -> Entry:
    prices = next(iter(_objects(product.get("prices"))), {})
    digits, span = prices.get("currency_minor_unit"), next(iter(_objects(prices.get("price_range"))), None)

    def amount(text: object) -> Decimal | None:
        number = machine_amount(text)
        return number.scaleb(-digits) if number and type(digits) is int and 0 <= digits < 9 else None

    images = [image for one in _objects(product.get("images")) if (image := base.resolve(text_value(one.get("src"))))]
    categories = [paths.get(str(one.get("id"))) or text_value(one) or "" for one in _objects(product.get("categories"))]
    in_stock, count = product.get("is_in_stock"), len(as_list(product.get("variations")))
    rating = machine_amount(product.get("average_rating"))
    values = {
        "name": text_value(product.get("name")),
        "price": amount(span.get("min_amount") if span else prices.get("price")),
        "regular_price": None if span else amount(prices.get("regular_price")),
        "currency": code if re.fullmatch("[A-Z]{3}", code := str(prices.get("currency_code"))) else None,
        "availability": ("InStock" if in_stock else "OutOfStock") if isinstance(in_stock, bool) else None,
        "rating": float(rating) if rating and rating <= 5 else None,
        "review_count": _count(product.get("review_count")) or None,
        "url": base.resolve(text_value(product.get("permalink"))),
        "sku": clean_sku(text_value(product.get("sku"))),
        "brand": text_value(product.get("brands")),
        "image": next(iter(images), None),
        "description": text_value(product.get("description")) or text_value(product.get("short_description")),
        "category": max(categories, key=lambda path: path.count(" > "), default=None),
        "stock_count": _count(product.get("low_stock_remaining")),
        "images": images,
        "attributes": dict(_attributes(product)),
        "variant_count": count if count > 1 else None,
    }
    return Entry(_record(values), None if count > 1 else Variants(), amount(span.get("max_amount")) if span else None)


def _attributes(product: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for attribute in _objects(product.get("attributes")):
        terms = ", ".join(filter(None, map(text_value, _objects(attribute.get("terms")))))
        if terms and (name := text_value(attribute)):
            yield name, terms


def _record(values: dict[str, Any]) -> Record:
    kept = {name: value for name, value in values.items() if value not in (None, "", [], {})}
    if "price" not in kept or kept.get("regular_price", 0) <= kept["price"]:
        kept.pop("regular_price", None)
    return Record(kept, {name: Evidence(SOURCE) for name in kept})


def _objects(value: Any) -> list[dict[str, Any]]:
    return [one for one in as_list(value) if isinstance(one, dict)]


def _count(value: object) -> int | None:
    return value if type(value) is int and value >= 0 else None
