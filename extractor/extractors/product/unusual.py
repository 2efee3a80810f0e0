"""Prices that are not written as prices usually are, for pages that show and claim no other."""

from __future__ import annotations

import re
from dataclasses import replace

from extractor.dom.text import Piece, has_mark, mark_pattern
from extractor.extractors.product.scope import Scope
from extractor.locales import products as words
from extractor.locales.matching import is_one_of
from extractor.values.money import Price, parse_amount

REACH = 30

_TITLE_PARTS = re.compile(r" [-–—·|] ")
_NUMBER = re.compile(r"(\d(?:[\d.,' ]{0,14}\d)?)(?: ?([^\W\d\x00-\x7f]{3,6})\.?)?")
_CODE = re.compile(r"(.{1,30}?)(?: ?\(([A-Z]{3}|[$€£¥])\))?")
_PRICE = mark_pattern("price")


def price_in_title(scope: Scope) -> Price | None:
    """Small ads are headed "$60 · Skateboard" or "Skateboard - $60"."""
    for price in scope.prices:
        if (place := scope.place(price)) in scope.outline.spans[scope.title.node]:
            parts = _TITLE_PARTS.split(scope.outline.pieces[place].text)
            if len(parts) > 1 and price.raw in (parts[0], parts[-1]):
                return replace(price, role="current", label="", in_prose=False)
    return None


def unsigned_price(scope: Scope) -> Price | None:
    """A number with no known currency sign, where a label or its element's name says that it is the price."""
    for position, piece in scope.around(0, REACH):
        label, _, value = piece.text.replace("：", ":").rpartition(":")
        if not (number := _NUMBER.fullmatch(value.strip())):
            continue
        named = _CODE.fullmatch((label or scope.outline.pieces[position - 1].text).rstrip(":： "))
        is_labelled = named is not None and is_one_of(named[1], words.PRICE_LABELS)
        if (is_labelled or (number[2] and _is_price_tag(piece))) and _stands_alone(position, scope):
            amount = parse_amount(number[1], scope.document)
            return Price(amount, named[2] if named else None, piece.node, number[0]) if amount else None
    return None


def _is_price_tag(piece: Piece) -> bool:
    return has_mark(piece.node, _PRICE) and not len(piece.node)


def _stands_alone(position: int, scope: Scope) -> bool:
    """Not one end of a slider, nor the units before the cents."""
    following = scope.outline.pieces[position + 1 : position + 2]
    return not any(piece.text[0] in "0123456789.,-–/%" for piece in following)
