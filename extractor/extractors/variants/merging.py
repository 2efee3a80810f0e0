"""One list of variants from all that a page's markup, data and controls say of them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from extractor.dom.document import Document, Node
from extractor.dom.text import words_of
from extractor.extractors.product.claims import url_parameters
from extractor.extractors.variants.controls import UNNAMED, Option
from extractor.extractors.variants.model import Variant
from extractor.structured.typed import bare
from extractor.values.money import choose_prices, find_prices
from extractor.values.stock import find_availability

_PARTS = re.compile(r"\s+[/|–—-]\s+|,\s+")
_PLACED = re.compile(r"Option \d")
_PRICE_FIELDS = ("price", "regular_price", "currency", "unit_price", "unit")


def merged(lists: list[list[Variant]]) -> list[Variant]:
    """The longest list, with what the others add to the variants that they plainly speak of."""
    base = max(
        lists, key=lambda variants: (len(variants), sum(len(one.values) + bool(one.options) for one in variants))
    )
    index = _index(base)
    for other in (variants for variants in lists if variants is not base):
        for key, variant in _index(other).items():
            if twin := index.get(key):
                _fill(twin, variant)
    return base


def name_options(variant: Variant, options: list[Option], product_name: str, attributes: dict[str, str]) -> None:
    """Give a variant's options the names and the values that a visitor sees."""
    texts = list(variant.options.values())
    if product_name and len(texts) == 1 and texts[0].startswith(f"{product_name} "):
        variant.add("name", texts[0])  # The choices are whole products.
        variant.label, variant.options = texts[0], {}
    if variant.options.keys() == {UNNAMED}:
        variant.label, variant.options = variant.options[UNNAMED], {}
    if variant.options:
        pairs = [_as_shown(name, value, options) for name, value in variant.options.items()]
        variant.options = dict(pairs) if len(dict(pairs)) == len(pairs) else variant.options
        return
    label = variant.label.removeprefix(product_name).strip(" -–—,:|/")
    label = label[1:-1] if label[:1] + label[-1:] == "()" else label
    known = {bare(text): name for name, text in attributes.items()}
    known |= {bare(choice.text): one.name for one in options if one.name != UNNAMED for choice in one.choices}
    for parts in (_PARTS.split(label), [label]):
        names = [known.get(bare(part)) for part in parts]
        if all(names) and len(set(names)) == len(names):
            variant.options = {name: part for name, part in zip(names, parts, strict=True) if name}
            return
    variant.options = {UNNAMED: label} if label else {}


def add_shown_blocks(variants: list[Variant], document: Document) -> None:
    """Some pages hold a block with the price of each variant, named after it, and a script shows one."""
    unpriced = (one for one in variants if "price" not in one.values)
    wanted = {key: one for one in unpriced for key in (one.values.get("sku", ""), one.id) if key}
    for node in document.root.iter("li", "div", "span", "p", "tr") if wanted else ():
        if (variant := _named_by(node, wanted)) is None:
            continue
        prices = find_prices([node], document)
        if len({price.amount for price in prices if price.role == "current"}) == 1:
            price, regular = choose_prices(prices)
            variant.add("price", price and price.amount)
            variant.add("regular_price", regular and regular.amount)
        if stock := find_availability([node], document):
            variant.add("availability", stock[0])


def choice_variants(option: Option, shown: Decimal | None) -> list[Variant]:
    """The values of one option as variants. Surcharges are added to the price without any, if that is shown."""
    choices = option.choices
    is_base = not any(choice.surcharge and choice.variant.is_shown for choice in choices)
    if shown is not None and is_base and any(choice.surcharge for choice in choices):
        for choice in choices:
            choice.variant.add("price", shown + (choice.surcharge or 0))
    for choice in choices:
        choice.variant.options = choice.variant.options or {option.name: choice.text}
    return [choice.variant for choice in choices]


def _keys(variant: Variant) -> Iterator[tuple[str, object]]:
    values = variant.values
    yield from ((name, values[name]) for name in ("sku", "gtin") if name in values)
    yield from (("id", value) for _, value in url_parameters(values.get("url", "")) if value.isdecimal())
    if variant.id:
        yield "id", variant.id
    for texts in (variant.options.values(), _PARTS.split(variant.label)):
        if parts := frozenset(bare(part) for text in texts for part in _PARTS.split(text)) - {""}:
            yield "options", parts


def _index(variants: list[Variant]) -> dict[tuple[str, object], Variant]:
    """The variants by each key that only one of them has."""
    keyed = [(key, variant) for variant in variants for key in set(_keys(variant))]
    counts = Counter(key for key, _ in keyed)
    return {key: variant for key, variant in keyed if counts[key] == 1}


def _fill(variant: Variant, other: Variant) -> None:
    """A price is never put together from two sources. What a visitor reads beside a choice beats the data."""
    if other.source == "page" and "price" in other.values and other.values["price"] != variant.values.get("price"):
        variant.values = {name: value for name, value in variant.values.items() if name not in _PRICE_FIELDS}
    agrees = variant.values.get("price") in (None, other.values.get("price"))
    for name, value in other.values.items():
        if agrees or name not in _PRICE_FIELDS:
            variant.add(name, value)
    is_unnamed = all(name == UNNAMED or _PLACED.fullmatch(name) for name in variant.options)
    if is_unnamed and len(other.options) >= len(variant.options) and UNNAMED not in other.options:
        variant.options = other.options
    variant.label, variant.id = variant.label or other.label, variant.id or other.id
    variant.is_shown = variant.is_shown or (other.is_shown and len(other.options) >= len(variant.options))


def _as_shown(name: str, value: str, options: list[Option]) -> tuple[str, str]:
    """Data may call an option by its field in the form or by its place, and a value by its code."""
    by_field = [one for one in options if bare(one.field_name) == bare(name)]
    for option in by_field or (options if _PLACED.fullmatch(name) else []):
        for choice in option.choices:
            if value in (choice.value, choice.text):
                return option.name, choice.text
    if name.startswith("attribute_"):
        return " ".join(words_of(name.removeprefix("attribute_").removeprefix("pa_"))).capitalize() or name, value
    return name, value


def _named_by(node: Node, wanted: dict[str, Variant]) -> Variant | None:
    for name, value in node.items():
        if name == "id" and re.match("varia|sku|price", value):
            value = re.split("[-_]", value, maxsplit=1)[-1]
        elif not re.match("data-(?:varia|sku)", name):
            continue
        if value in wanted:
            return wanted[value]
    return None
