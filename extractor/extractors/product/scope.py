"""The page's own product's part of the page: its title, and the text around it that belongs to nothing else."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from extractor.dom.document import Document, Node
from extractor.dom.pairs import Pair, pairs_in
from extractor.dom.text import Outline, Piece, has_mark, is_enabled, is_hidden, outline_of, text_of
from extractor.dom.tree import lineage
from extractor.extractors.product.neighbours import Neighbours
from extractor.extractors.product.title import Title, find_title
from extractor.locales import products as words
from extractor.locales.matching import is_one_of, says
from extractor.records.labels import page_field
from extractor.structured import Entity
from extractor.values.money import Price, prices_in
from extractor.values.stock import availability_of

LABEL_REACH = 4
PAIRS_BEFORE = 25
BUTTONS_BEFORE, BUTTONS_AFTER = 80, 150

_NOT_OFFERED = ("instalment", "shipping", "saving")
_BUY_MARK = re.compile(r" add ?(?:to ?)?(?:cart|basket|bag) | buy ?(?:now|button|btn) ")

_DIGIT = re.compile(r"\d")


@dataclass
class Scope:
    """Positions are those of the outline's pieces."""

    document: Document
    outline: Outline
    title: Title
    foreign: list[bool]
    """For each piece, whether it belongs to another product or to the boilerplate."""
    others: list[bool]
    """For each piece, whether it belongs to another product."""
    prices: list[Price]
    """The prices that are not foreign."""
    loose_cards: int
    """Other products' cards outside any strip of recommendations: what a listing is made of."""
    visible: list[int]
    """The positions of the product's own visible pieces."""
    positions: dict[tuple[Node, Node | None], int]
    """Of each piece, by its element and the element that it follows."""

    @cached_property
    def pairs(self) -> list[Pair]:
        """The product's own labelled facts, in closed tabs too: visible ones first, and those from the title on."""
        pieces, title = self.outline.pieces, self.outline.spans[self.title.node].start
        own = [position for position in range(max(title - PAIRS_BEFORE, 0), len(pieces)) if not self.foreign[position]]
        found = [
            replace(pair, position=own[pair.position]) for pair in pairs_in([pieces[at] for at in own], page_field)
        ]
        return sorted(found, key=lambda pair: (pieces[pair.position].hidden, pair.position < title - 3))

    @cached_property
    def buttons(self) -> list[Node]:
        """The visible buy buttons near the title, nearest first."""
        texts = (piece for _, piece in self.around(BUTTONS_BEFORE, BUTTONS_AFTER) if len(piece.text) < 50)
        found = [piece.node for piece in texts if _says_buy(piece.text, piece.node)]
        near = list(self.elements_near(BUTTONS_BEFORE, BUTTONS_AFTER, "input", "button", "img"))
        found += (node for node in near if _is_textless_buy(node, self.outline) and not is_hidden(node, self.document))
        found = found or [node for node in near if _submits_to_cart(node) and not is_hidden(node, self.document)]
        return sorted(found, key=lambda node: abs(self.distance(node)))

    def elements_near(self, before: int, after: int, *tags: str) -> Iterator[Node]:
        """The product's own elements with these tags, within these distances of the title."""
        spans, positions = self.outline.spans, range(len(self.foreign))
        first, stop = (bisect_left(positions, limit, key=self.distance_to) for limit in (-before, after + 1))
        for node in self.document.root.iter(*tags):
            if node in spans and first <= spans[node].start < stop and self.owns(node):
                yield node

    def labels(self, field: str) -> Iterator[Pair]:
        """The pairs whose label names `field`."""
        return (pair for pair in self.pairs if page_field(pair.label) == field)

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
        return (
            self.positions[price.piece.node, price.piece.after] if price.piece else self.outline.span(price.node).start
        )

    def around(self, before: int, after: int) -> Iterator[tuple[int, Piece]]:
        """The product's own visible pieces after the title, nearest first, then those before it."""
        title = self.outline.spans[self.title.node]
        first, last = bisect_left(self.visible, title.start), bisect_left(self.visible, title.stop)
        positions = self.visible[last : last + after] + self.visible[max(first - before, 0) : first][::-1]
        return ((position, self.outline.pieces[position]) for position in positions)


@dataclass(frozen=True, slots=True)
class KnownLayout:
    """What other pages of the template have shown, which spares the two dearest searches."""

    titles: list[Node]
    """The elements at the title's place."""
    may_be_cards: Callable[[list[Node]], bool]
    """Whether some of these elements, each with a price, may be in other products' cards."""


def find_scope(document: Document, products: list[Entity], known: KnownLayout | None = None) -> Scope | None:
    """None when nothing on the page looks like a title. `products` are all that the page marks up."""
    outline = outline_of(document)
    prices = prices_in(_near_digits([piece for piece in outline.pieces if not piece.hidden]), document)
    positions = {(piece.node, piece.after): position for position, piece in enumerate(outline.pieces)}
    placed = [(price, positions[price.piece.node, price.piece.after]) for price in prices if price.piece]
    names = [entity.text("name") or "" for entity in products] if len(products) <= 3 else []
    title = find_title(document, names, [at for _, at in placed], known.titles if known else None)
    if title is None:
        return None
    size, neighbours = len(outline.pieces) + 1, Neighbours(document, title.node)
    boilerplate, strips = neighbours.named_parts()
    strips += neighbours.headed_strips()
    set_apart = _covered([*boilerplate, *strips], size)
    offered = [price.node for price, at in placed if not set_apart[at] and price.role not in _NOT_OFFERED]
    cards = neighbours.cards(offered) if offered and (known is None or known.may_be_cards(offered)) else []
    foreign, others = _covered([*boilerplate, *strips, *cards], size), _covered([*strips, *cards], size)
    own = [price for price, at in placed if not foreign[at]]
    visible = [position for position, piece in enumerate(outline.pieces) if not (piece.hidden or foreign[position])]
    return Scope(document, outline, title, foreign, others, own, len(cards), visible, positions)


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


def _says_buy(text: str, node: Node) -> bool:
    if says(text, words.BUY):
        return True
    return is_one_of(text, words.BUY_ALONE) and any(one.tag in ("a", "button") for one in lineage(node, 3))


def _submits_to_cart(node: Node) -> bool:
    """A buy button in words that we do not know, by the name that shop systems give it."""
    if node.tag != "button" or node.get("name") not in ("add", "add-to-cart") or not is_enabled(node):
        return False
    return not (availability_of(text := text_of(node)) or says(text, words.CANNOT_BUY))


def _is_textless_buy(node: Node, outline: Outline) -> bool:
    if node.tag == "input" and node.get("type") not in ("submit", "button", "image"):
        return False
    label = node.get("value") or node.get("alt") or node.get("aria-label") or ""
    if 0 < len(label) < 50 and (says(label, words.BUY) or is_one_of(label, words.BUY_ALONE)):
        return True
    return not label and not outline.spans[node] and has_mark(node, _BUY_MARK)
