"""How strongly a page's features say that it is about one product for sale."""

from __future__ import annotations

import math
from collections.abc import Iterable

from extractor.dom.document import Document
from extractor.dom.text import Piece
from extractor.extractors.product.price import asks_for_quote
from extractor.extractors.product.record import build_record
from extractor.extractors.product.sources import Sources
from extractor.extractors.result import Reading
from extractor.locales import products as words
from extractor.locales.matching import is_one_of
from extractor.records.links import is_product_url, page_key
from extractor.scoring import NOTHING, Features, Scorer
from extractor.structured import entities, meta_tags

PRODUCT_PAGE = Scorer("product page")
CERTAIN = 4.0
PROSE_LENGTH = 1500

_WRITINGS = ("Article", "NewsArticle", "BlogPosting", "TechArticle", "DiscussionForumPosting", "QAPage", "Recipe")
_NOT_PRODUCTS = words.INFORMATION_PAGES + words.CART_PAGES
_NOT_GOODS = ("JobPosting", "Service", "Event")


def _features(sources: Sources) -> Features:
    """What speaks for a product's own page, and against it."""
    shown, scope, document = sources.shown, sources.scope, sources.document
    is_marked, is_offered = bool(sources.entities), any(one.values for one in sources.variants)
    is_clear = shown is not None and shown.is_clear and not shown.price.in_prose
    has_number = bool(sources.labelled.values.keys() & {"sku", "gtin"})
    has_offer = "price" in sources.offer.values and sources.offer.evidence["price"].source != "state"
    is_for_sale = is_clear or bool(sources.buttons) or bool(sources.statements)
    return {
        "marked up as a product": is_marked,
        "the markup has an offer": is_marked and is_offered,
        "the markup has a price": is_marked and "price" in sources.offer.values,
        "the markup has an article number": bool(sources.markup.values.keys() & {"sku", "gtin", "mpn"}),
        "OpenGraph calls it a product": "product" in meta_tags(document).get("og:type", "").lower(),
        "a price is marked up on its own": "price" in sources.meta.values or (not is_marked and has_offer),
        "the state holds it as a product": bool(sources.embedded.amounts),
        "the state is all there is": scope is None and "price" in sources.embedded.product.values,
        "a price": shown is not None,
        "a clear price": is_clear,
        "the price stands at the title": is_clear and shown is not None and abs(shown.distance) <= 4,
        "the price is called one": shown is not None and shown.is_named,
        "a reduced price": shown is not None and shown.regular is not None,
        "a price struck out": bool(shown and shown.regular and shown.regular.label == "struck"),
        "the state has the price shown": shown is not None and shown.price.amount in sources.embedded.amounts,
        "a price on request": bool(is_marked and scope and asks_for_quote(scope)),
        "a buy button": bool(sources.buttons),
        "an article number": has_number,
        "a number that is also in the URL": not has_number and _number_in_url(sources),
        "the article number is in the URL": has_sku_in_url(sources),
        "the article number stands at the title": _is_numbered_at_title(sources),
        "a brand as well": has_number and "brand" in sources.labelled.values,
        "sold out, at the title": is_sold_out_at_title(sources),
        "a word on stock": bool(sources.statements),
        "marked up as something else": not is_marked and is_writing(document, *_NOT_GOODS),
        "the title of an information page": bool(scope and is_one_of(scope.title.text, _NOT_PRODUCTS)),
        "a page on delivery": bool(scope and not sources.buttons and _is_on_delivery(scope.title.text)),
        "an article that marks up what it reviews": is_marked and not is_for_sale and is_writing(document),
        "several offers with a button each": not (is_marked or has_number) and is_price_table(sources),
        "prose comes before any price": _opens_with_prose(sources),
    }


def _is_numbered_at_title(sources: Sources) -> bool:
    scope, node = sources.scope, sources.labelled.evidence["sku"].node if "sku" in sources.labelled.values else None
    return bool(scope and node is not None and 0 <= scope.distance(node) <= 2 and scope.title.names_page)


def is_sold_out_at_title(sources: Sources) -> bool:
    """A product that cannot be had may have no price and no button, and show others that have both."""
    scope, first = sources.scope, next(iter(sources.statements), None)
    if scope is None or first is None or first.evidence.node is None or first.state != "OutOfStock":
        return False
    is_placed = first.is_plain and 0 <= scope.distance(first.evidence.node) <= 4
    return is_placed and is_product_url(scope.document.url) and scope.title.names_page


def _is_on_delivery(title: str) -> bool:
    return is_one_of(title.partition(" ")[0], words.DELIVERY)


def _number_in_url(sources: Sources) -> bool:
    """Small ads have an ad number and a price, and none of a shop's other features."""
    number = sources.labelled.values.get("loose_sku")
    return sources.shown is not None and number is not None and number in sources.document.url


def has_sku_in_url(sources: Sources) -> bool:
    """Whether the article number that the page shows is a part of its URL, which no listing's is."""
    number = str(sources.labelled.values.get("sku", "")).lower()
    return len(number) >= 6 and any(map(str.isdigit, number)) and number in page_key(sources.document.url)


def is_writing(document: Document, *more_types: str) -> bool:
    """Whether the markup calls the page an article, a thread or the like."""
    return any(entity.is_a(*_WRITINGS, *more_types) for entity in entities(document))


def prose_length(pieces: Iterable[Piece]) -> int:
    """The length of the running text among them."""
    return sum(len(piece.text) for piece in pieces if len(piece.text) > 100)


def is_price_table(sources: Sources) -> bool:
    """Plans or packages side by side. A product's second button repeats its price, or has none."""
    scope = sources.scope
    if scope is None:
        return False
    prices = [(scope.distance(one.node), one.amount) for one in scope.prices[:50] if one.role == "current"]
    buttons = {scope.distance(node) for node in sources.buttons[:10]}
    paired = {max((one for one in prices if 0 < button - one[0] <= 15), default=None) for button in buttons}
    return len({one[1] for one in paired if one}) > 1


def _opens_with_prose(sources: Sources) -> bool:
    scope = sources.scope
    if scope is None or (sources.shown and sources.shown.distance <= 0):
        return False
    marks = [scope.distance(node) for node in sources.buttons[:1]] + ([sources.shown.distance] if sources.shown else [])
    opening = scope.around(0, max(min(marks, default=40), 0))
    return prose_length(piece for _, piece in opening) > PROSE_LENGTH


class Detail:
    """A page seen as a detail page."""

    def __init__(self, sources: Sources) -> None:
        (page,) = PRODUCT_PAGE.rank([(sources, _features(sources))], slack=math.inf)
        self.sources, self.strength = sources, page.score
        self.signals = [name for name, holds in page.features.items() if holds]
        """The features that the page has. `strength` is the sum of their weights."""
        self.is_product = self.strength >= PRODUCT_PAGE.weights[NOTHING]
        self.is_certain = self.strength >= CERTAIN

    def read(self) -> Reading:
        """The product, whatever the features."""
        record = build_record(self.sources)
        if "name" not in record.values:
            return Reading("other", confident=False, note="the page's product has no name")
        main = record.evidence.get("price") or record.evidence["name"]
        reader = "builtin" if main.source == "page" else "structured"
        return Reading("detail", [record], reader, confident=self.is_certain and self._is_price_settled(record.values))

    def _is_price_settled(self, values: dict[str, object]) -> bool:
        """A missing price may be one that a script fills in, unless the page says why there is none."""
        sources, shown = self.sources, self.sources.shown
        if "price" in values:
            return shown is None or shown.is_clear or sources.offer.values.get("price") == values["price"]
        return values.get("availability") == "OutOfStock" or bool(sources.scope and asks_for_quote(sources.scope))
