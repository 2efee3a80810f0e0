"""Which of the marked-up products is the page's own. Recommendations are marked up too, and often come first."""

from __future__ import annotations

from enum import IntEnum
from functools import cached_property
from itertools import compress

from extractor.dom.document import Document
from extractor.dom.tree import lineage
from extractor.extractors.product.markup import offers_of
from extractor.extractors.product.scope import Scope
from extractor.extractors.product.title import likeness, page_names, same_thing
from extractor.records.links import is_this_page, link_away, page_key
from extractor.structured import Entity
from extractor.structured.graph import with_properties
from extractor.structured.typed import bare

MAX_PRODUCTS = 500

_PRODUCTS = ("Product", "ProductGroup", "ProductModel", "IndividualProduct", "SomeProducts", "Vehicle", "Car")
_GOODS = ("Book", "Audiobook", "VideoGame", "MusicAlbum", "Motorcycle")
_OWN_HOLDERS = frozenset({"", "mainEntity", "mainEntityOfPage", "about", "itemOffered", "object", "product"})


class _Tie(IntEnum):
    """What ties an entity to the page, weakest first."""

    NONE = 0
    SAME_PRICE = 1
    SIMILAR_NAME = 2
    NAME_BUT_OTHER_URL = 3
    URL = 4
    CERTAIN = 5


def marked_products(document: Document) -> list[Entity]:
    """The products that could be the page's own: not those in a list, or related to another."""
    return [
        entity
        for entity, holder in with_properties(document)
        if (holder in _OWN_HOLDERS or (entity.node is not None and holder in ("itemReviewed", "offers")))
        and (entity.is_a(*_PRODUCTS) or (entity.is_a(*_GOODS) and "offers" in entity))
    ][:MAX_PRODUCTS]


def own_products(products: list[Entity], document: Document, scope: Scope | None) -> list[Entity]:
    """Those that describe the page's own product, best first. Shops often mark one product up several times."""
    if not products:
        return []
    judge = _Judge(document, scope, is_alone=len({_name(entity) for entity in products}) == 1)
    ties = [(judge.tie(entity), entity) for entity in products]
    best, leader = max(ties, key=lambda pair: (pair[0], likeness(pair[1].text("name") or "", judge.titles[0])))
    if best is _Tie.NONE:
        return []
    own = [
        entity
        for tie, entity in ties
        if tie is _Tie.CERTAIN
        or (tie and _name(entity) == _name(leader) and (tie is best or tie is not _Tie.NAME_BUT_OTHER_URL))
        or (tie is _Tie.URL and same_thing(entity.text("name") or judge.titles[0], judge.titles[0]))
    ]
    return sorted(own, key=lambda one: ("offers" not in one and "hasVariant" not in one, one is not leader))


def _name(entity: Entity) -> str:
    return bare(entity.text("name") or "")


class _Judge:
    """`is_alone` when all the page's markup is about one name."""

    def __init__(self, document: Document, scope: Scope | None, *, is_alone: bool) -> None:
        self.document, self.scope, self.is_alone = document, scope, is_alone
        self.titles = [scope.title.text] if scope else page_names(document) or [""]

    def tie(self, entity: Entity) -> _Tie:
        scope, name = self.scope, _name(entity)
        if scope and entity.node is not None:
            if scope.holds_title(entity.node):
                return _Tie.CERTAIN
            if scope.is_other_product(entity.node):
                return _Tie.NONE
        links = [entity.text("url"), *(offer.text("url") for offer in entity.children("offers")[:MAX_PRODUCTS])]
        urls = [url for link in links if link and (url := self.document.resolve(link)) and page_key(url)]
        is_here = any(is_this_page(url, self.document) for url in urls)
        if name and name in map(bare, self.titles):
            return _Tie.NAME_BUT_OTHER_URL if urls and not is_here else _Tie.CERTAIN
        if name in self._linked_to:
            return _Tie.NONE
        if is_here:
            return _Tie.URL
        if urls and (not self.is_alone or not self._linked_to.isdisjoint(map(page_key, urls))):
            return _Tie.NONE
        return self._weak_tie(entity)

    def _weak_tie(self, entity: Entity) -> _Tie:
        name = entity.text("name") or ""
        titles = [*self.titles, *page_names(self.document)] if self.is_alone else self.titles
        if any(same_thing(name, title) for title in titles) or (self.is_alone and not (self.scope and name)):
            return _Tie.SIMILAR_NAME
        shown = {price.amount for price in self.scope.prices[:20]} if self.scope and self.is_alone else set()
        offered = (offer.values.get("price") for offer in offers_of(entity, self.document))
        return _Tie.SAME_PRICE if shown and not shown.isdisjoint(offered) else _Tie.NONE

    @cached_property
    def _linked_to(self) -> set[str]:
        """The names and URLs of the other products on the page."""
        pieces = list(compress(self.scope.outline.pieces, self.scope.others)) if self.scope else []
        links = {next((node for node in lineage(piece.node, 4) if node.tag == "a"), None) for piece in pieces}
        urls = filter(None, (link_away(link, self.document) for link in links if link is not None))
        return {*(bare(piece.text) for piece in pieces), *map(page_key, urls)} - {""}
