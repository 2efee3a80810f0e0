"""The page's own product's part of the page: its title, and the text around it that belongs to nothing else."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from extractor.dom.document import Document, Node
from extractor.dom.text import Outline, Piece, outline_of
from extractor.extractors.product.entries import entry_spans
from extractor.extractors.product.neighbours import Neighbours
from extractor.extractors.product.title import Title, find_title
from extractor.structured import Entity
from extractor.values.money import Price, prices_in

LABEL_REACH = 4

_DIGIT = re.compile(r"\d")


@dataclass(slots=True)
class Scope:
    """Positions are those of the outline's pieces."""

    document: Document
    outline: Outline
    title: Title
    foreign: list[bool]
    """For each piece, whether it belongs to another product or to the frame."""
    others: list[bool]
    """For each piece, whether it belongs to another product."""
    prices: list[Price]
    """The prices that are not foreign."""
    loose_cards: int
    """Other products' cards outside any strip of recommendations: what a listing is made of."""
    visible: list[int]
    """The positions of the product's own visible pieces."""
    places: dict[int, int]
    """The position of each price, by its `id`."""

    def owns(self, node: Node) -> bool:
        """Whether an element is outside all foreign parts."""
        return not self._is_within(node, self.foreign)

    def is_other_product(self, node: Node) -> bool:
        """Whether an element is in another product's card, or in a strip of them."""
        return self._is_within(node, self.others)

    def _is_within(self, node: Node, parts: list[bool]) -> bool:
        """An element without text goes with the nearest ancestor that has some."""
        step: Node | None = node
        while step is not None and not self.outline.spans.get(step):
            step = step.getparent()
        if step is None or self.holds_title(step):
            return False
        span = self.outline.spans[step]
        return parts[span.start] and parts[span[-1]]

    def holds_title(self, node: Node) -> bool:
        """Whether the title's text is inside an element."""
        return self.outline.spans[self.title.node].start in self.outline.span(node)

    def distance(self, node: Node) -> int:
        """How many of the product's own visible pieces lie from the title to an element; negative before it."""
        return self.distance_to(self.outline.span(node).start)

    def distance_to(self, position: int) -> int:
        """The same for a position."""
        title = self.outline.spans[self.title.node]
        if position < title.start:
            return bisect_left(self.visible, position) - bisect_left(self.visible, title.start)
        return max(bisect_left(self.visible, position) - bisect_left(self.visible, title.stop), 0)

    def place(self, price: Price) -> int:
        """The position of a price."""
        return self.places.get(id(price), self.outline.span(price.node).start)

    def around(self, before: int, after: int) -> Iterator[tuple[int, Piece]]:
        """The product's own visible pieces after the title, nearest first, then those before it."""
        title = self.outline.spans[self.title.node]
        first, last = bisect_left(self.visible, title.start), bisect_left(self.visible, title.stop)
        positions = self.visible[last : last + after] + self.visible[max(first - before, 0) : first][::-1]
        return ((position, self.outline.pieces[position]) for position in positions)


def find_scope(document: Document, products: list[Entity]) -> Scope | None:
    """None when nothing on the page looks like a title. `products` are all that the page marks up."""
    outline = outline_of(document)
    prices = prices_in(_near_digits([piece for piece in outline.pieces if not piece.hidden]), document)
    names = [entity.text("name") or "" for entity in products] if len(products) <= 3 else []
    placed = list(_placed(prices, outline))
    title = find_title(document, names, sorted(at for _, at in placed))
    if title is None:
        return None
    size = len(outline.pieces) + 1
    neighbours = Neighbours(document, outline, title.node)
    frame, strips = neighbours.named_parts()
    strips += neighbours.headed_strips()
    set_apart = _covered([*frame, *strips], size)
    loose = [(price, at) for price, at in placed if not set_apart[at] and _may_be_offered(price)]
    cards = [outline.span(card) for card in neighbours.cards([price.node for price, _ in loose])]
    in_card = _covered(cards, size)
    cards += entry_spans([one for one in loose if not in_card[one[1]]], outline.spans[title.node], outline, document)
    foreign, others = _covered([*frame, *strips, *cards], size), _covered([*strips, *cards], size)
    own = [price for price, at in placed if not foreign[at]]
    places = {id(price): at for price, at in placed}
    visible = [position for position, piece in enumerate(outline.pieces) if not (piece.hidden or foreign[position])]
    return Scope(document, outline, title, foreign, others, own, len(cards), visible, places)


def _may_be_offered(price: Price) -> bool:
    return price.role not in ("instalment", "shipping", "saving")


def _placed(prices: list[Price], outline: Outline) -> Iterator[tuple[Price, int]]:
    """Each price with its position. One element may hold many lines, with a price in each."""
    positions = {(piece.node, piece.after): position for position, piece in enumerate(outline.pieces)}
    return ((price, positions[price.piece.node, price.piece.after]) for price in prices if price.piece)


def _near_digits(pieces: list[Piece]) -> list[Piece]:
    """The text that could hold a price or its label. Most of a page is menus, which have no digits."""
    kept: list[Piece] = []
    done = 0
    for position in (position for position, piece in enumerate(pieces) if _DIGIT.search(piece.text)):
        start, stop = max(position - LABEL_REACH, done), position + LABEL_REACH + 1
        run = pieces[start:stop]
        kept += [run[0]._replace(new_line=True), *run[1:]] if start > done else run
        done = stop
    return kept


def _covered(spans: Iterable[range], size: int) -> list[bool]:
    edges = [0] * (size + 1)
    for span in filter(None, spans):
        edges[span.start] += 1
        edges[min(span.stop, size)] -= 1
    return [depth > 0 for depth in accumulate(edges[:size])]
