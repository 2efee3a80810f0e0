"""One quick pass over a page: which elements have a price somewhere inside, and which a link, image or heading."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from extractor.dom.document import Document, Node
from extractor.dom.text import HEADING_TAGS, NO_TEXT_TAGS, is_hidden, marks_of
from extractor.dom.tree import with_ancestors
from extractor.records.labels import card_word, columns_of, is_product_link
from extractor.values.amounts import is_sign, normal, scan
from extractor.values.price_roles import PRICE_MARK

MAX_PRICE_TEXT = 200
MAX_STAND_IN = 26

_DIGITS = re.compile(r"\d")
_SIGN_HINT = re.compile(r"[$¥€£₩₴₸₾₽₺₹฿₫₱₪₦৳₨円원元￥￦]|\d\s?[^\W\d]|[^\W\d][./]?\s?\d|\d[.,:][-–—]")
_BARE_NUMBER = re.compile(r"[\d.,'’\s–-]+")
VARIANT = re.compile(r"[?&](?:variant|colou?r|size|dwvar\w*)=[^&]*|#(?![/!]).*")
_WORD = re.compile(r"[^\W\d_]{2}")


class Survey:
    """Sets of elements, each closed towards the root, so that "is there one inside?" is a single look-up."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.spots: list[Node] = []
        """The elements whose own text looks like a price."""
        self.priced_tails: set[Node] = set()
        """The elements that a price follows as loose text."""
        self._stand_ins: set[Node] = set()
        self._find_spots()
        shown = [spot for spot in self.spots if not is_hidden(spot, document)]
        # A grid that waits, hidden, for a script to move it into place is better than none.
        self.spots = shown if len(shown) * 8 > len(self.spots) or len(shown) > 5 else self.spots
        self.priced = with_ancestors(self.spots)
        self.with_amount = with_ancestors(spot for spot in self.spots if spot not in self._stand_ins)
        """As `priced`, without the elements that only say why they have no price."""
        root = document.root
        self.pictured = with_ancestors(root.iter("img", "picture") if self.spots else ())
        self.headed = with_ancestors(root.iter(*HEADING_TAGS) if self.spots else ())

    def _find_spots(self) -> None:
        body = self.document.root.find("body")
        # Kept, because lxml makes an element's Python object anew at each visit unless one is alive.
        self._elements = list((self.document.root if body is None else body).iter("*"))
        for node in self._elements:
            text, tail = node.text, node.tail
            if text and not text.isspace() and node.tag not in NO_TEXT_TAGS and node.tag != "option":
                kind = _price_likeness(text) if len(text) < 2000 else 0
                if kind == 2 or (kind == 1 and _is_called_price(node)):
                    self.spots.append(node)
                    if not _DIGITS.search(text) and card_word(text):
                        self._stand_ins.add(node)
            if (
                tail
                and not tail.isspace()
                and len(tail) < 2000
                and _price_likeness(tail) == 2
                and (parent := node.getparent()) is not None
            ):
                self.spots.append(parent)
                self.priced_tails.add(node)
            if node.tag == "table":
                self.spots += _bare_price_cells(node)


def links_of(nodes: Sequence[Node]) -> tuple[str, ...]:
    """The first few addresses in `nodes` that could be a product's."""
    hrefs = (link.get("href", "") for node in nodes for link in islice(node.iter("a"), 20))
    return tuple(islice(filter(is_product_link, hrefs), 4)) or tuple(filter(None, map(scripted_link, nodes)))


def scripted_link(node: Node) -> str | None:
    """The address that a card keeps for a script to open."""
    return node.get("data-href") or node.get("data-url") or node.get("data-product-url")


def shows_price(node: Node) -> bool:
    return any(len(text) < 2000 and _price_likeness(text) == 2 for text in node.itertext())


def wording_of(nodes: Sequence[Node]) -> str:
    """The start of the text that could name a record: words that are not prices, badges or buttons."""
    found: list[str] = []
    for node in nodes:
        for text in islice(node.itertext(), 60):
            if len(text) < 600 and _is_wording(text):
                found.append(text.strip())
                if len(found) == 6:
                    return " ".join(found)
    return " ".join(found) or next((image.get("alt", "") for node in nodes for image in node.iter("img")), "")


@lru_cache(maxsize=4096)
def _is_wording(text: str) -> bool:
    if _price_likeness(text) == 2:
        text = normal(text)
        for amount in reversed(scan(text, "")):
            text = text[: amount.start] + text[amount.end :] if amount.sign else text
    return bool(_WORD.search(text)) and not is_sign(text.strip()) and not card_word(text)


@lru_cache(maxsize=4096)
def _price_likeness(text: str) -> int:
    """2 for an amount with a sign, a sign alone, or words that stand in for a price; 1 for a bare number; else 0."""
    text = text.strip()
    if len(text) > MAX_PRICE_TEXT:
        return 0
    if not _DIGITS.search(text):
        alone = len(text) < 12 and text != "R" and is_sign(normal(text).partition("(")[0].strip(" *~"))
        alone = alone or (len(text) < 12 and text[-1:] in ("$", "€", "£", "¥", "￥"))  # "Now $<b>5</b>"
        return 2 if alone or (len(text) < MAX_STAND_IN and card_word(text) in ("OutOfStock", "no price")) else 0
    if _SIGN_HINT.search(text) and any(amount.sign for amount in scan(normal(text), "")):
        return 2
    return 1 if _BARE_NUMBER.fullmatch(text) else 0


def _is_called_price(node: Node) -> bool:
    parent = node.getparent()
    return bool(PRICE_MARK.search(marks_of(node) + ("" if parent is None else marks_of(parent))))


def _bare_price_cells(table: Node) -> list[Node]:
    """The cells of a price column, which may leave the currency to its heading."""
    places = [place for place, column in enumerate(columns_of(table)) if column.field == "price"]
    rows = [*table.iterfind("tr"), *table.iterfind("tbody/tr")] if places else []
    cells = (row[place] for row in rows for place in places if place < len(row))
    return [cell for cell in cells if len(cell) < 4 and _price_likeness("".join(cell.itertext())[:50]) == 1]


def products_linked(nodes: Sequence[Node]) -> frozenset[str]:
    """As `links_of`, without what selects a size or a colour."""
    return frozenset(VARIANT.sub("", link) for link in links_of(nodes))
