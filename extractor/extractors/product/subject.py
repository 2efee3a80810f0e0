"""Where a page has both a title with evidence of a product and a list of cards: which of the two is it about?"""

from __future__ import annotations

import math

from extractor.dom.document import Node
from extractor.dom.text import HEADING_TAGS
from extractor.dom.tree import holds, is_inside, lineage
from extractor.extractors.product.scope import Scope
from extractor.extractors.product.sources import Sources
from extractor.extractors.product.title import same_thing
from extractor.extractors.product.verdict import Detail, has_sku_in_url
from extractor.extractors.result import Reading, Record
from extractor.records.links import agreement, is_later_page, is_product_url, slug_of
from extractor.scoring import Features, Scorer
from extractor.values.price_roles import is_starting_price

MANY_CARDS = 16
BUY_BOX_REACH = 40
"""Pieces of text from the title within which a product's own price or buy button stands."""

LIST_OVER_PRODUCT = Scorer("list over product")


def is_beyond_doubt(detail: Detail) -> bool:
    """Whether no grid could change the verdict, so that none need be read."""
    sources, scope = detail.sources, detail.sources.scope
    if scope is None or not detail.is_product or _is_featured(scope, sources):
        return False
    is_offered = detail.is_certain and _has_one_offer(sources) and bool(buy_box(sources))
    return has_sku_in_url(sources) or (is_offered and scope.title.names_page)


def is_about_list(detail: Detail, listing: Reading) -> bool:
    """Whether the cards are the page's subject, and not a strip beside its product or the product's own box."""
    if (scope := detail.sources.scope) is None:
        return len(listing.records) > 1 or not (detail.is_product and detail.sources.entities)
    if len(listing.records) > 1 and not detail.is_product:
        return True
    return bool(LIST_OVER_PRODUCT.rank([(listing, _features(detail, listing, scope))]))


def _features(detail: Detail, listing: Reading, scope: Scope) -> Features:
    sources, records, url, shown = detail.sources, listing.records, scope.document.url, detail.sources.shown
    cards, box = _cards(listing, scope), buy_box(sources, listing)
    own = shown if shown and cards.isdisjoint(lineage(shown.price.node)) else None
    prices = [record.values["price"] for record in records if "price" in record.values] or [0]
    numbers = (sources.labelled.evidence[name].node for name in ("sku", "gtin") if name in sources.labelled.values)
    offers, is_range = sources.offers, any(offer.is_a("AggregateOffer") for offer in sources.offers)
    is_banner = own is not None and is_starting_price(own.price.wording) and own.price.amount <= min(prices)
    has_price, has_button = own is not None and own.price.node in box, any(node in sources.buttons for node in box)
    lone = records[0] if len(records) == 1 else None
    return {
        "too little evidence of a product": not detail.is_product,
        "evidence beyond doubt": detail.is_certain,
        "logarithm of the cards": math.log(min(len(records), MANY_CARDS)),
        "the cards are in strips of other products": not scope.has_loose_cards and not any(map(scope.owns, cards)),
        "one card, not linked as cards are": lone is not None and not _is_linked_like_card(lone, scope),
        "the title is a card's": not cards.isdisjoint(lineage(scope.title.node)),
        "the product is only put forward": _is_featured(scope, sources),
        "a price of its own": has_price,
        "that price stands at the title": has_price and own is not None and abs(own.distance) <= 4,
        "that price is where the cards' start": is_banner and not (is_product_url(url) or has_button),
        "a buy button of its own": has_button,
        "a number of its own": any(node is not None and cards.isdisjoint(lineage(node)) for node in numbers),
        "a word on its stock": any(
            one.is_plain and cards.isdisjoint(lineage(one.evidence.node))
            for one in sources.statements
            if one.evidence.node is not None
        ),
        "marked up with a number": bool(sources.markup.values.keys() & {"sku", "gtin", "mpn"}),
        "marked up with one offer": _has_one_offer(sources),
        # Categories are marked up as one Product with a range of prices or a rating, to win stars in search results.
        "marked up with a range, or many offers": len(offers) > 2 or is_range,
        "marked up with a rating and no offer": "rating" in sources.markup.values and not offers,
        "marked up": bool(sources.entities),
        "the URL is a product's": is_product_url(url),
        "the URL is a later page's": is_later_page(url) and not (has_price and (has_button or _has_one_offer(sources))),
    }


def buy_box(sources: Sources, listing: Reading | None = None) -> list[Node]:
    """The price and the buy buttons by the title, outside the cards. A range alone may be a list's price filter."""
    scope, shown = sources.scope, sources.shown
    box = [node for node in sources.buttons if scope and abs(scope.distance(node)) <= BUY_BOX_REACH]
    if shown and shown.is_clear:
        may_be_filter = shown.distance > 1 or is_inside(shown.price.node, "aside", "form", "li")
        box += [] if shown.is_range and may_be_filter and not box else [shown.price.node]
    cards = _cards(listing, scope) if listing and scope else set()
    return [node for node in box if cards.isdisjoint(lineage(node))]


def _cards(listing: Reading, scope: Scope) -> set[Node]:
    """The elements of the list's records, less the product's own box or lines where they were taken for the first."""
    nodes = [node for record in listing.records for node in record.nodes]
    foreign = {node for node in nodes if not scope.owns(node)}
    return foreign if len(listing.records) > 1 and 2 * len(foreign) >= len(nodes) else set(nodes)


def _has_one_offer(sources: Sources) -> bool:
    """Markup with an exact price. That of a category has a range, or an offer for each of its cards."""
    offers, prices = sources.offers, {variant.values.get("price") for variant in sources.variants} - {None}
    return len(prices) == 1 and bool(offers) and not any(offer.is_a("AggregateOffer") for offer in offers)


def _is_featured(scope: Scope, sources: Sources) -> bool:
    """Whether the product is only put forward on a page that has another name and heading."""
    title = scope.title
    if title.node.tag != "h1" and not title.names_page:
        return any(scope.outline.span(node) and scope.owns(node) for node in scope.document.root.iter("h1"))
    marked = sources.markup.values.get("name")
    is_other = bool(marked) and not same_thing(str(marked), title.text)
    return is_other and any(piece.text == marked for _, piece in scope.around(0, BUY_BOX_REACH))


def _is_linked_like_card(record: Record, scope: Scope) -> bool:
    """Whether a lone record leads on as a card does, and not as a buy box does to its maker or its size chart."""
    name, url = record.evidence["name"].node, record.values.get("url", "")
    if name is None or not url or is_later_page(scope.document.url) or is_product_url(url):
        return True
    if scope.title.text.startswith(f"{record.values['name']} ") or is_product_url(scope.document.url):
        return False
    first = next((link for node in record.nodes for link in node.iter("a")), name)
    opens_with_image = holds(first, "img") and scope.distance(first) <= scope.distance(record.nodes[0]) + 1
    is_heading = any(node.tag in HEADING_TAGS for node in (*lineage(name, 3), *name))
    return is_heading or opens_with_image or agreement(record.values["name"], slug_of(url)) > 0.5
