"""The page's own product's part of the page: its title, and the text around it that belongs to nothing else."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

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

REACH = 150
"""Pieces of text from the title within which its buttons, images and choices stand."""
LABEL_REACH = 4
PAIRS_BEFORE = 25
BUTTONS_BEFORE = 80

_NOT_OFFERED = ("instalment", "shipping", "saving")
_BUY_MARK = re.compile(r" add ?(?:to ?)?(?:cart|basket|bag) | buy ?(?:now|button|btn) ")
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True, slots=True)
class KnownLayout:
    """What other pages of the template have shown, which spares the two dearest searches."""

    titles: list[Node]
    """The elements at the title's place."""
    may_be_cards: Callable[[list[Node]], bool]
    """Whether some of these elements, each with a price, may be in other products' cards."""


class Scope:
    """Positions are those of the outline's pieces. It is given all the prices that the page shows."""

    def __init__(self, document: Document, title: Title, prices: list[Price], known: KnownLayout | None) -> None:
        self.document, self.title, self.outline = document, title, outline_of(document)
        self.title_span = self.outline.spans[title.node]
        self.neighbours = neighbours = Neighbours(document, title.node)
        named = [(self.outline.span(node), is_strip) for node, is_strip in neighbours.named.items()]
        strips = _marked(bytearray(len(self.outline.pieces) + 1), neighbours.headed_strips)
        strips = _marked(strips, [span for span, is_strip in named if is_strip])
        set_apart = _marked(strips, [span for span, is_strip in named if not is_strip])
        offered = [one.node for one in prices if not set_apart[self.place(one)] and one.role not in _NOT_OFFERED]
        cards = neighbours.cards(offered) if offered and (known is None or known.may_be_cards(offered)) else []
        self.has_loose_cards = bool(cards)
        """Other products' cards stand outside any strip of recommendations, as those of a listing do."""
        self.foreign = foreign = _marked(set_apart, cards)
        """For each piece, whether it belongs to another product or to the boilerplate."""
        self.others = _marked(strips, cards)
        """For each piece, whether it belongs to another product."""
        self.prices = [price for price in prices if not foreign[self.place(price)]]
        """Those that are not foreign."""
        self._visible = [at for at, piece in enumerate(self.outline.pieces) if not (foreign[at] or piece.hidden)]
        self._first = bisect_left(self._visible, self.title_span.start)
        self._last = bisect_left(self._visible, self.title_span.stop)

    @cached_property
    def pairs(self) -> list[Pair]:
        """The product's own labelled facts, in closed tabs too: visible ones first, and those from the title on."""
        pieces, title = self.outline.pieces, self.title_span.start
        own = self.own_from(max(title - PAIRS_BEFORE, 0))
        found = [replace(one, position=own[one.position]) for one in pairs_in([pieces[at] for at in own], page_field)]
        return sorted(found, key=lambda pair: (pieces[pair.position].hidden, pair.position < title - 3))

    @cached_property
    def buttons(self) -> list[Node]:
        """The visible buy buttons near the title, nearest first."""
        texts = (piece for _, piece in self.around(BUTTONS_BEFORE, REACH) if len(piece.text) < 50)
        found = [piece.node for piece in texts if _says_buy(piece.text, piece.node)]
        near = self.elements_near(BUTTONS_BEFORE, REACH, "input", "button", "img")
        found += (node for node in near if _is_textless_buy(node, self.outline) and not is_hidden(node, self.document))
        found = found or [node for node in near if _submits_to_cart(node) and not is_hidden(node, self.document)]
        return sorted(found, key=lambda node: abs(self.distance(node)))

    def own_from(self, start: int) -> list[int]:
        """The positions of the product's own pieces from `start` on, hidden ones too."""
        return [position for position in range(start, len(self.outline.pieces)) if not self.foreign[position]]

    @cached_property
    def elements(self) -> dict[Node, object]:
        """Its own elements in order, each with its tag: all within REACH of the title, and some beyond."""
        found: list[Node] = []
        pending = [self.document.root]
        while pending:
            span = self.outline.span(node := pending.pop())
            if self.distance_to(span.start) > REACH or self.distance_to(span.stop) < -REACH:
                continue
            foreign, is_own = self.foreign.count(1, span.start, span.stop), self.owns(node)
            if is_own:
                found += [node] if foreign else node.iter()
            if foreign and (is_own or foreign < len(span)):
                pending += reversed(node)
        return {node: node.tag for node in found}

    def elements_near(self, before: int, after: int, *tags: str) -> list[Node]:
        """Those with these tags within these distances of the title, but for what a <noscript> or a menu holds."""
        found = (node for node, tag in self.elements.items() if tag in tags and node in self.outline.spans)
        return [node for node in found if -before <= self.distance(node) <= after]

    def labels(self, field: str) -> Iterator[Pair]:
        """The pairs whose label names `field`."""
        return (pair for pair in self.pairs if page_field(pair.label) == field)

    def owns(self, node: Node) -> bool:
        """Whether an element is outside all foreign parts."""
        return not self._is_within(node, self.foreign)

    def is_other_product(self, node: Node) -> bool:
        """Whether an element is in another product's card, or in a strip of them."""
        return self._is_within(node, self.others)

    def _is_within(self, node: Node, parts: bytearray) -> bool:
        """An element without text goes with the nearest ancestor that has some."""
        while not (span := self.outline.spans.get(node)):
            if (parent := node.getparent()) is None:
                return False
            node = parent
        return parts[span.start] == parts[span[-1]] == 1 and self.title_span.start not in span

    def is_labelled(self, position: int, labels: tuple[str, ...]) -> bool:
        """Whether a piece, or the one before it, is or starts with one of `labels`."""
        pieces = self.outline.pieces[max(position - 1, 0) : position + 1]
        return any(is_one_of(piece.text.replace("：", ":").partition(":")[0], labels) for piece in pieces)

    def is_called(self, piece: Piece, mark: re.Pattern[str]) -> bool:
        """Whether an element that holds this text and no other, or the wrapper of one, has a mark."""
        return any(len(self.outline.span(node)) == 1 and has_mark(node, mark) for node in lineage(piece.node, 2))

    def holds_title(self, node: Node) -> bool:
        """Whether the title's text is inside an element."""
        return self.title_span.start in self.outline.span(node)

    def distance(self, node: Node) -> int:
        """How many of the product's own visible pieces lie from the title to an element; negative before it."""
        return self.distance_to(self.outline.span(node).start)

    def distance_to(self, position: int) -> int:
        """The same for a position."""
        rank = bisect_left(self._visible, position)
        return rank - self._first if rank < self._first else max(rank - self._last, 0)

    def place(self, price: Price) -> int:
        """The position of a price."""
        return _place(price, self.outline)

    def around(self, before: int, after: int) -> Iterator[tuple[int, Piece]]:
        """The product's own visible pieces after the title, nearest first, then those before it."""
        visible, first, last, pieces = self._visible, self._first, self._last, self.outline.pieces
        return ((at, pieces[at]) for at in visible[last : last + after] + visible[max(first - before, 0) : first][::-1])


def find_scope(document: Document, products: list[Entity], known: KnownLayout | None = None) -> Scope | None:
    """None when nothing on the page looks like a title. `products` are all that the page marks up."""
    outline = outline_of(document)
    prices = prices_in(_near_digits([piece for piece in outline.pieces if not piece.hidden]), document)
    names = [entity.text("name") or "" for entity in products] if len(products) <= 3 else []
    title = find_title(document, names, [_place(price, outline) for price in prices], known.titles if known else None)
    return Scope(document, title, prices, known) if title else None


def _place(price: Price, outline: Outline) -> int:
    """A text opens its element, or follows another."""
    if (piece := price.piece) is None:
        return outline.span(price.node).start
    return outline.spans[piece.node].start if piece.after is None else outline.spans[piece.after].stop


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


def _marked(marks: bytearray, spans: list[range]) -> bytearray:
    """A copy, with the positions of `spans` marked too."""
    marks = marks.copy()
    for span in spans:
        marks[span.start : span.stop] = b"\1" * len(span)
    return marks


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
