"""The variants of a page's own product."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal

from extractor.dom.document import Document
from extractor.dom.urls import canonical
from extractor.extractors.product.sources import Sources
from extractor.extractors.result import Record
from extractor.extractors.variants.controls import UNNAMED, Option, find_options
from extractor.extractors.variants.markup import linked_members, marked_group_id, marked_variants
from extractor.extractors.variants.merging import add_shown_blocks, choice_variants, merged, name_options
from extractor.extractors.variants.model import MAX_VARIANTS, OWN_FIELDS, Variant, Variants
from extractor.extractors.variants.siblings import Siblings, find_siblings
from extractor.extractors.variants.state import state_variants, with_parameters
from extractor.records.links import canonical_link, page_key
from extractor.structured.typed import bare
from extractor.values.price_roles import is_starting_price


def find_variants(
    document: Document, product: Record, group_id: str = "", options: dict[str, str] | None = None
) -> Variants:
    """`group_id` and `options` are what the page that linked here said of this one, if it called it a variant."""
    sources, values = document.memo(Sources), product.values
    name, url, scope = values.get("name", ""), values.get("url") or document.url, sources.scope
    shown = values.get("price") if _is_exact(sources) else None
    controls = find_options(scope, values.get("price")) if scope else []
    siblings = find_siblings(scope, name, url, controls) if scope else []
    controls = [option for option in controls if not all(choice.url for choice in option.choices)]

    found = Variants()
    _read_own(found, sources, name, controls, shown)
    for variant in found.own:
        name_options(variant, controls, name, {})
    if not any(one.options or one.values.keys() & {"sku", "gtin"} for one in found.own):
        found.own = []  # Offers that nothing tells apart but their price are those of several sellers.
    _settle(found, product, sources, shown)
    siblings = [group for group in siblings if not _is_described(group, found.own)]
    _add_links(found, siblings, sources, options or {})
    found.is_parent = bool(found.linked) and not (found.own or group_id) and _is_parent(siblings, sources)
    if (found.linked or group_id) and not found.is_parent:
        _add_own_options(found, product, siblings, options or {})
    found.group_id = marked_group_id(sources.entities) or group_id or _group_id(document, product, siblings)
    if len(found.own) > MAX_VARIANTS:
        found.own, found.shortfall = found.own[:MAX_VARIANTS], f"the product has more than {MAX_VARIANTS} variants"
    return found


def lacks_variants(_: Document) -> bool:
    """As a page's memo: whether its product is known to have none, so that they need not be looked for again."""
    return False


def _is_exact(sources: Sources) -> bool:
    """Whether the price that is shown is one variant's, and not the lowest of several."""
    shown = sources.shown
    return shown is None or not (shown.is_range or is_starting_price(shown.price.wording))


def _read_own(found: Variants, sources: Sources, name: str, controls: list[Option], shown: Decimal | None) -> None:
    document = sources.document
    lists = [one for one in (*marked_variants(sources.entities, document), *state_variants(sources, name)) if one]
    varying = [option for option in controls if len(option.choices) > 1]
    # Beside a control for each option, a form may have one whose choices are the whole variants.
    whole = [option for option in varying if len(varying) == 1 or _lists_variants(option, varying)]
    for option in whole[:1]:
        variants = choice_variants(option, shown)
        fixed = {one.name: one.choices[0].text for one in controls if len(one.choices) == 1}
        for variant in variants if len(varying) == 1 else ():
            variant.options |= fixed
        for variant in variants if len(varying) > 1 else ():
            variant.options = {}
        # Data that lists the variants knows which of the choices are on offer.
        is_described = any(len(one) > 1 and all(variant.options for variant in one) for one in lists)
        lists.append(variants[: max(map(len, lists))] if is_described and len(varying) == 1 else variants)
    if lists and len(variants := merged(lists)) > 1:
        found.own = variants
        add_shown_blocks(variants, document)
    elif len(varying) > 1:
        names = " and ".join(option.name for option in varying)
        found.shortfall = f"the page has options for {names}, and does not say which combinations it offers"


def _lists_variants(option: Option, others: list[Option]) -> bool:
    parts = [other for other in others if other is not option]
    return all(
        any(bare(part.text) in bare(choice.text) for part in other.choices)
        for choice in option.choices
        for other in parts
    )


def _settle(found: Variants, product: Record, sources: Sources, shown: Decimal | None) -> None:
    """Give the variant that the page shows what the page says, and believe no data that the page contradicts."""
    variants, values = found.own, product.values
    marked = [one for one in variants if one.is_shown]
    numbered = [one for one in variants if one.values.get("sku", "") == sources.labelled.values.get("sku")]
    current = next((group[0] for group in (marked, numbered) if len(group) == 1), None)
    prices = {one.values["price"] for one in variants if "price" in one.values}
    is_contradicted = sources.shown is not None and "price" in values and values["price"] not in prices
    is_partly_priced = any("price" not in one.values for one in variants)
    if prices and is_contradicted and not is_partly_priced and not any(one.source == "page" for one in variants):
        found.note = f"the page shows {values['price']}, which is the price of no variant in its data"
        for variant in variants:
            variant.values = {name: value for name, value in variant.values.items() if not name.endswith("price")}
    is_shopify = any(one.id.isdecimal() for one in variants) and "Shopify" in sources.document.html
    for variant in variants:
        variant.is_shown = variant is current
        is_named = bare(values.get("name", "")) in bare(variant.values.get("name", ""))
        if not is_named and bare(variant.values.get("name", "")) in bare(" ".join(variant.options.values())):
            variant.values.pop("name", None)  # It is only the options again.
        if is_shopify and variant.id.isdecimal():
            variant.add("url", with_parameters(values.get("url") or sources.document.url, {"variant": variant.id}))
    if current and shown is not None and current.values.get("price", shown) == shown:
        for name in OWN_FIELDS:
            current.add(name, None if name == "variant_count" else values.get(name))
        if sources.statements and current in marked and "availability" in values:
            current.values["availability"] = values["availability"]
    if not prices and any(one.text("lowPrice") == (one.text("highPrice") or "") for one in sources.offers):
        for variant in variants:
            variant.add("price", shown)


def _is_described(group: Siblings, own: list[Variant]) -> bool:
    """Whether the page's own data already holds the variants that these links lead to."""
    urls = {canonical(variant.values["url"]) for variant in own if "url" in variant.values}
    texts = {bare(text) for variant in own for text in variant.options.values()}
    is_priced = all("price" in variant.values for variant in own)
    return is_priced and all(canonical(url) in urls or bare(text) in texts for url, text in group.links.items())


def _add_links(found: Variants, siblings: list[Siblings], sources: Sources, given: dict[str, str]) -> None:
    current = given | {group.name: group.own_value for group in siblings if group.own_value}
    for group in siblings:
        for url, text in group.links.items():
            found.linked.setdefault(url, current | {group.name: text} if text else {})
    for url in linked_members(sources.entities, sources.document):
        if page_key(url) != page_key(sources.document.url):
            found.linked.setdefault(url, {})
    # Choices that a link of their own describes better are not this page's.
    texts = {bare(text) for group in siblings for text in group.links.values()}
    if texts and all(len(one.options) == 1 for one in found.own):
        rest = [one for one in found.own if bare(next(iter(one.options.values()))) not in texts]
        found.own = found.own if len(rest) == len(found.own) else []


def _is_parent(siblings: list[Siblings], sources: Sources) -> bool:
    if not siblings:
        return all(entity.is_a("ProductGroup") for entity in sources.entities) and not sources.buttons
    is_listed = all(not group.own_value and (group.extend_name or group.name == UNNAMED) for group in siblings)
    return is_listed and not sources.buttons and any(group.extend_name for group in siblings)


def _add_own_options(found: Variants, product: Record, siblings: list[Siblings], given: dict[str, str]) -> None:
    """The page is one of several siblings, so what tells it from them goes for all its variants."""
    values = product.values
    own = Variant("page", options=given | {one.name: one.own_value for one in siblings if one.own_value}, is_shown=True)
    name_options(own, [], "", values.get("attributes") or {})
    if not any(group.shows_another for group in siblings):
        own.values = {name: values[name] for name in OWN_FIELDS if name in values and name != "variant_count"}
    found.own = [replace(one, options=own.options | one.options) for one in found.own] or [own]


def _group_id(document: Document, product: Record, siblings: list[Siblings]) -> str:
    """The same from whichever of the product's pages it is read."""
    own = with_parameters(product.values.get("url") or canonical_link(document) or document.url, {})
    if len(siblings) > 1:  # Each page then links to other siblings than the next does.
        name = product.values.get("name", "")
        for group in siblings:
            name = name.replace(group.own_value, "") if len(group.own_value) > 2 else name
        return " ".join(
            word for word in name.split() if word.strip("-–—,/|()") not in ("", *(g.own_value for g in siblings))
        )
    if siblings and not (siblings[0].extend_name and not siblings[0].own_value):
        return min(map(canonical, (siblings[0].own_url or own, *siblings[0].links)))
    return canonical(own)
