"""The parts of a page that are not about its own product: other products' cards and strips, the frame, reviews."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from extractor.dom.document import Document, Node
from extractor.dom.text import Outline, has_mark, mark_pattern, names_of
from extractor.dom.tree import lineage
from extractor.dom.urls import same_site
from extractor.extractors.product.entries import folder_of, is_name, leads_to_maker
from extractor.extractors.product.names import is_choice, link_away
from extractor.locales import products as words
from extractor.locales.matching import says

MAX_CARD_PIECES = 45
MAX_CARD_DEPTH = 9
MAX_ROW_PIECES = 8
MAX_PIECES_BEFORE_LINK = 5

_HEADINGS = frozenset({"h2", "h3", "h4", "h5", "h6"})
_FRAME_TAGS = frozenset({"nav", "dialog"})
_FRAME_ROLES = frozenset({"navigation", "banner", "contentinfo", "dialog"})
_OTHER_PRODUCTS = mark_pattern(*(mark.replace("-", " ") for mark in words.OTHER_PRODUCT_MARKS))
_FRAME = mark_pattern(*(mark.replace("-", " ") for mark in words.FRAME_MARKS + words.REVIEW_MARKS))
_OF_PRODUCT = mark_pattern("product", "pdp", "price", "buy", "buybox")


@dataclass(slots=True)
class Neighbours:
    """Finds them around `title`. Nothing that holds the title is ever one."""

    document: Document
    outline: Outline
    title: Node
    _holders: set[Node] = field(init=False)
    _targets: dict[Node, str | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._holders = {self.title, *self.title.iterancestors()}

    def named_parts(self) -> tuple[list[range], list[range]]:
        """By tag or class: the menus, footers, cart, pop-ups and reviews; and the strips of other products."""
        frame: list[range] = []
        strips: list[range] = []
        skipped = 0
        for node, span in self.outline.spans.items():
            if span.stop > skipped and span and node not in self._holders and self._is_apart(node, span):
                skipped = span.stop
                (strips if _kind_of(names_of(node)) == "products" else frame).append(span)
        return frame, strips

    def headed_strips(self) -> Iterator[range]:
        """Sections that their heading gives to other products."""
        for position, piece in enumerate(self.outline.pieces):
            may_be_heading = 4 <= len(piece.text) <= 90 and not piece.hidden and piece.node.tag != "a"
            if may_be_heading and says(piece.text, words.OTHER_PRODUCTS):
                yield self._section(piece.node, position)

    def cards(self, priced: list[Node]) -> list[Node]:
        """For each element that holds a price, the card around it, if it is in one."""
        verdicts: dict[Node, bool] = {}
        prices = set(priced)
        with_price = {one for node in prices for one in lineage(node, MAX_CARD_DEPTH)}
        for node in prices:
            for step in lineage(node, MAX_CARD_DEPTH):
                if step in self._holders or len(self.outline.span(step)) > MAX_CARD_PIECES:
                    break
                if step not in verdicts:
                    verdicts[step] = self._is_card(step, with_price)
                if verdicts[step]:
                    break
        return [node for node, is_card in verdicts.items() if is_card]

    def _is_apart(self, node: Node, span: range) -> bool:
        kind = _kind_of(names_of(node))
        if kind == "products":
            return len(span) > 2 or node.find(".//a") is not None
        if node.tag in ("header", "footer") or kind == "footer":
            return not self._is_part_of_box(node)
        if kind == "frame":
            return node.tag not in ("a", "button", "span")
        return node.tag in _FRAME_TAGS or node.get("role") in _FRAME_ROLES or node.get("itemprop") == "review"

    def _is_part_of_box(self, node: Node) -> bool:
        """A product's own box may have a header and a footer."""
        near = (one for one in lineage(self.title, 4) if one.tag not in ("html", "body", "main"))
        is_inside = not set(near).isdisjoint(lineage(node, 3)) or has_mark(node, _OF_PRODUCT)
        is_inside = is_inside or any(one in self._holders for one in node.iterancestors("main", "article"))
        return is_inside and node.find(".//nav") is None and len(node.findall(".//a")) < 6

    def _section(self, heading: Node, position: int) -> range:
        """From a heading to the end of the element that it opens, or to the next heading of its rank."""
        above = lineage(heading, 8)
        if any(node.tag in ("a", "button", "li", "label") for node in above[:2]):
            return range(0)
        for node, parent in pairwise(above):
            span = self.outline.span(parent)
            if node in self._holders:
                break
            if span.stop - position > 3 or parent in self._holders:
                is_heading = any(one.tag in _HEADINGS for one in above[:3])
                if parent not in self._holders and position - span.start <= 2:
                    return range(position, span.stop)
                return range(position, self._run_end(node, span.stop)) if is_heading else range(0)
        return range(0)

    def _run_end(self, heading: Node, limit: int) -> int:
        for count, sibling in enumerate(heading.itersiblings()):
            if sibling in self._holders or sibling.tag == heading.tag in _HEADINGS or count > 50:
                return self.outline.span(sibling).start
        return limit

    def _is_card(self, node: Node, with_price: set[Node]) -> bool:
        """A priced block that leads to another page: one of a row of such, or unmistakable on its own."""
        target, span = self._target(node), self.outline.span(node)
        if target and node.tag == "a":
            return len(span) > 1 or node.find(".//img") is not None
        if len(span) < 2:
            return False
        beside = (one for one in (node.getnext(), node.getprevious()) if one is not None and one not in self._holders)
        twins = [one for one in beside if one in with_price and _shape(one) == _shape(node)]
        if target is None:
            is_row = any(self._are_rows(node, twin) for twin in twins) or self._is_lone_row(node)
            return is_row or (self._is_tile(node) and any(map(self._is_tile, twins)))
        if any(self._target(twin) not in (None, target) for twin in twins):
            return True
        links = [link for link in node.iter("a") if link_away(link, self.document) == target]
        has_heading = any(one.tag in _HEADINGS for link in links for one in (*lineage(link, 2), *link))
        # A buy box may close with an offer of gift wrapping, picture and all.
        is_small = len(span) <= 12 and self.outline.span(links[0]).start - span.start <= MAX_PIECES_BEFORE_LINK
        is_named = any(len(self._longest(link)) >= 12 for link in links)
        return is_small and (has_heading or (is_named and any(link.find(".//img") is not None for link in links)))

    def _are_rows(self, node: Node, twin: Node) -> bool:
        """Built alike, and each with a link of its own, wherever in the block that is."""
        if len(self.outline.span(twin)) > MAX_CARD_PIECES or [one.tag for one in node] != [one.tag for one in twin]:
            return False
        ours, theirs = (self._links(block) for block in (node, twin))
        folders = {folder_of(url) for url in ours - theirs if same_site(url, self.document.url)}
        return not folders.isdisjoint(map(folder_of, theirs - ours)) and any(map(is_name, self._texts(node)))

    def _is_lone_row(self, node: Node) -> bool:
        """A small block under a heading of its own, whose one link leads to a neighbour of this page's address."""
        span, own = self.outline.span(node), folder_of(self.document.url)
        if not own or not span.start > 0 or len(span) > MAX_ROW_PIECES:
            return False
        before = self.outline.pieces[span.start - 1].node
        if before.tag not in _HEADINGS or before in self._holders:
            return False
        return [folder_of(url) for url in self._links(node)] == [own]

    def _links(self, block: Node) -> set[str]:
        return {url for link in block.iter("a") if (url := link_away(link, self.document)) and not leads_to_maker(link)}

    def _is_tile(self, node: Node) -> bool:
        """A card that a script makes clickable: a picture and a name, and no choice of this product's colour."""
        if node.find(".//img") is None or len(self.outline.span(node)) > MAX_CARD_PIECES:
            return False
        is_named = any(map(is_name, self._texts(node)))
        return is_named and node.tag != "label" and not any(map(is_choice, lineage(node, 2)))

    def _target(self, node: Node) -> str | None:
        """Where the block's picture or name leads, on this site. A link to the shipping terms is neither."""
        if node not in self._targets:
            self._targets[node] = None
            start = self.outline.span(node).start
            for link in node.iter("a") if len(self.outline.span(node)) <= MAX_CARD_PIECES else ():
                span = self.outline.span(link)
                names_it = span and span.start - start <= 2 and not says(self._longest(link), words.TERMS)
                if names_it or link.find(".//img") is not None or (not span and node.find(".//img") is not None):
                    url = link_away(link, self.document)
                    if url and same_site(url, self.document.url) and not leads_to_maker(link):
                        self._targets[node] = url
                        break
        return self._targets[node]

    def _longest(self, node: Node) -> str:
        return max(self._texts(node), key=len, default="")

    def _texts(self, node: Node) -> list[str]:
        span = self.outline.span(node)
        return [piece.text for piece in self.outline.pieces[span.start : span.stop]]


@lru_cache(maxsize=8192)
def _kind_of(names: str) -> str | None:
    if _OTHER_PRODUCTS.search(names) and " price " not in names:
        return "products"
    return "footer" if " footer " in names else "frame" if _FRAME.search(names) else None


def _shape(node: Node) -> tuple[object, str]:
    return node.tag, (node.get("class") or "").strip().partition(" ")[0].rstrip("0123456789")
