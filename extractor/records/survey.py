"""Which elements of a page have a price somewhere inside, and which an image or a heading."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from extractor.dom.document import Document, Node
from extractor.dom.tables import Tables
from extractor.dom.text import HEADING_TAGS, is_hidden, marks_of, outline_of
from extractor.dom.tree import with_ancestors
from extractor.records.labels import card_word, column_field
from extractor.values.amounts import is_sign, normal, scan
from extractor.values.price_roles import PRICE_MARK

MAX_PRICE_TEXT = 200
MAX_STAND_IN = 26
_DIGITS = re.compile(r"\d")
_SIGN_HINT = re.compile(r"[$¢¥€£₩₴₸₾₽₺₹฿₫₱₪₦৳₨円원元￥￦]|\d\s?[^\W\d]|[^\W\d][./]?\s?\d|\d[.,:][-–—]")
_BARE_NUMBER = re.compile(r"[\d.,'’\s–-]+")
_WORD = re.compile(r"[^\W\d_]{2}")


class Survey:
    """Sets of elements, each closed towards the root, so that "is there one inside?" is a single look-up."""

    def __init__(self, document: Document) -> None:
        self.tables = Tables(column_field)
        likely = ((piece, _price_likeness(piece.text)) for piece in outline_of(document).pieces)
        pieces = [piece for piece, kind in likely if kind == 2 or (kind and _is_called_price(piece.node))]
        cells = [cell for table in document.root.iter("table") for cell in self._bare_price_cells(table)]
        shown = [piece for piece in pieces if not piece.hidden]
        # A grid that waits, hidden, for a script to move it into place is better than none.
        pieces = shown if len(shown) * 8 > len(pieces) or len(shown) > 5 else pieces
        cells = [cell for cell in cells if not is_hidden(cell, document)] or cells * (not shown)
        self.spots = [*(piece.node for piece in pieces), *cells]
        """The elements whose own text looks like a price."""
        self.priced_tails = {piece.after for piece in pieces if piece.after is not None}
        """The elements that a price follows as loose text."""
        self.priced = with_ancestors(self.spots)
        self.with_amount = with_ancestors([*(piece.node for piece in pieces if not _is_stand_in(piece.text)), *cells])
        """As `priced`, without the elements that only say why they have no price."""
        self.with_image = with_ancestors(document.root.iter("img", "picture") if self.spots else ())
        self.headed = with_ancestors(document.root.iter(*HEADING_TAGS) if self.spots else ())

    def _bare_price_cells(self, table: Node) -> list[Node]:
        """The cells of a price column, which may leave the currency to its heading."""
        if "price" not in map(column_field, self.tables.headings_of(table)):
            return []
        cells = (
            one for row in (*table.iterfind("tr"), *table.iterfind("tbody/tr")) for one in self.tables.cells_of(row)
        )
        priced = (cell for heading, cell in cells if column_field(heading) == "price" and len(cell) < 4)
        return [cell for cell in priced if _price_likeness("".join(cell.itertext())[:50]) == 1]


def _is_stand_in(text: str) -> bool:
    return not _DIGITS.search(text) and card_word(text) is not None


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
