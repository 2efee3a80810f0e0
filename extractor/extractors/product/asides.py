"""Signs that an amount near the title is said of something else: delivery, the basket, a larger order."""

from __future__ import annotations

import re

from extractor.dom.text import HEADING_TAGS
from extractor.dom.tree import lineage
from extractor.extractors.product.scope import Scope
from extractor.locales import products as words
from extractor.locales.matching import is_one_of, says
from extractor.values.money import Price

HEADING_REACH = 8
MAX_BOX = 20

_BOX_HEADINGS = HEADING_TAGS | {"caption", "legend"}
_MANY = re.compile(r"(?:ab |from |[>≥] ?)(?:[2-9]|\d{2,5})\D{0,10}|(?:[2-9]|\d{2,5}) ?(?:\+|[-–] ?\d{1,5})", re.I)


def is_for_delivery(price: Price, scope: Scope) -> bool:
    """Whether the amount shares a small block with a way to deliver, or is in a table headed so."""
    start, pieces = scope.place(price), scope.outline.pieces
    above = [node for node in lineage(price.node, 3) if not scope.holds_title(node)]
    is_pair = any(len(span) <= 3 and span.start == start - 1 for span in map(scope.outline.span, above))
    if is_pair and says(pieces[start - 1].text, words.DELIVERY):
        return True
    return any(node.tag in ("td", "li", "dd") for node in above) and says(_heading_over(price, scope), words.DELIVERY)


def is_add_on(price: Price, scope: Scope) -> bool:
    """Whether the amount has a tick box in its row, or stands in a box headed "Add protection" or the like."""
    above = [node for node in lineage(price.node, 4) if not scope.holds_title(node)]
    sizes = [(node, len(scope.outline.span(node))) for node in above]
    rows = (node for node, size in sizes if size <= 3)
    if any(box.get("type") == "checkbox" for row in rows for box in row.iterchildren("input")):
        return True
    heads = (scope.outline.pieces[scope.outline.span(node).start] for node, size in sizes if 2 < size <= MAX_BOX)
    return any(head.node.tag in _BOX_HEADINGS and says(head.text, words.ADD_ONS) for head in heads)


def is_total(price: Price, scope: Scope) -> bool:
    """Whether the text before the amount calls it a sum."""
    return is_one_of(_text_before(price, scope), words.TOTALS)


def is_for_many(price: Price, scope: Scope) -> bool:
    """Whether the amount is in a table of quantities, in a row other than that for one."""
    is_in_table = any(node.tag == "td" for node in lineage(price.node, 3))
    return is_in_table and bool(_MANY.fullmatch(_text_before(price, scope)))


def letters_beside(price: Price, scope: Scope) -> int:
    """The letters in the amount's own sentence, apart from its currency. A Chinese character is nearly a word."""
    start, pieces = scope.place(price), scope.outline.pieces
    own = [piece.text for piece in pieces[start : start + 8] if piece.node is price.node]
    text = next((text for text in own if price.raw in text), "")[:300].replace(price.raw, "")
    around = pieces[max(start - 1, 0) : start + 2 : 2]
    if len(around) == 2 and all(piece.node is price.node.getparent() and " " in piece.text for piece in around):
        is_inline = price.node.tag in ("b", "strong", "em") and all(one.tag != "br" for one in around[0].node[:9])
        text += "".join(piece.text[:100] for piece in around) if is_inline else ""
    return sum(3 if char >= "\u3040" else 1 for char in text if char.isalnum())


def _text_before(price: Price, scope: Scope) -> str:
    start = scope.place(price)
    return scope.outline.pieces[start - 1].text if start else ""


def _heading_over(price: Price, scope: Scope) -> str:
    start = scope.place(price)
    before = reversed(scope.outline.pieces[max(start - HEADING_REACH, 0) : start])
    heading = next((piece for piece in before if piece.node.tag in _BOX_HEADINGS), None)
    return "" if heading is None or scope.holds_title(heading.node) else heading.text
