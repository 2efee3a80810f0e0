"""Which of the amounts on a page is the price of its own product."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from decimal import Decimal

from extractor.dom.document import Node
from extractor.dom.text import has_mark, mark_pattern, names_of
from extractor.dom.tree import lineage
from extractor.extractors.product.asides import is_add_on, is_for_delivery, is_for_many, is_total, letters_beside
from extractor.extractors.product.names import is_choice, link_away
from extractor.extractors.product.scope import Scope
from extractor.extractors.product.unusual import price_in_title, unsigned_price
from extractor.locales import products as words
from extractor.locales.matching import is_one_of, says
from extractor.values.money import Price, choose_prices
from extractor.values.price_roles import PRICE_MARK

REACH_BEFORE, REACH_AFTER = 60, 200
BOX_REACH = 6
"""Pieces of text between amounts that belong together, such as a price and the one struck out beside it."""
MIN_SCORE = 1.8
CLEAR_SCORE = 2.6
RIVAL_SCORE = 1.5
MAX_CANDIDATES = 300

_EXTRA = mark_pattern("add ?ons?", "warranty", "protection", "insurance", "gift ?wrap", "bundle", "extras")
_OLD_ID = re.compile(r"(?:old|was)[-_]?price|price[-_]?(?:old|was)", re.IGNORECASE)
_STAND_INS = ("list", "net", "measure", "member")


@dataclass(frozen=True, slots=True)
class Shown:
    """`is_clear` when place and look leave little doubt that this is the product's price."""

    price: Price
    regular: Price | None
    is_clear: bool
    distance: int
    is_named: bool
    is_range: bool


@dataclass(slots=True)
class _Candidate:
    price: Price
    distance: int
    score: float
    is_extra: bool
    """In a link, or among the things that can be added to an order."""
    is_aside: bool
    """An extra, or said of something else: "Gift wrapping is $3"."""


def shown_price(scope: Scope, controls: list[Node], claimed: Collection[Decimal]) -> Shown | None:
    """The likeliest of the amounts around the title. One that markup or state also names is likelier."""
    placed = ((price, scope.distance_to(scope.place(price))) for price in scope.prices)
    near = [(_relabelled(price, scope), d) for price, d in placed if -REACH_BEFORE <= d <= REACH_AFTER]
    candidates = _candidates(near, scope, controls)
    best = max(candidates, key=lambda one: one.score + _support(one, claimed), default=None)
    if best is None or (best.score < MIN_SCORE and best.price.amount not in claimed):
        return None if claimed else _unusual(scope, controls)
    box = [price for price, d in near if abs(d - best.distance) <= BOX_REACH and price is not best.price]
    is_confirmed = best.price.amount in claimed and best.price.role == "current"
    rivals = (
        one.price for one in candidates if one.is_aside or (is_confirmed and not _undercuts(one.price, best.price))
    )
    left_out = set(map(id, rivals))
    price, regular = choose_prices([best.price, *(price for price in box if id(price) not in left_out or _was(price))])
    if price is None:
        return None
    if price.label == "net" and regular and regular.label == "was":
        price, regular = regular, None  # Not struck out, and beside a price without tax: it is the one with tax.
    if best.price.label == "each" and not price.label and best.price.amount < price.amount < 2 * best.price.amount:
        price = best.price  # The other is too little to be the price of a pack.
    is_range = any(other.label == "range" for other in box)
    return Shown(price, regular, best.score >= CLEAR_SCORE, best.distance, _is_called_price(price, scope), is_range)


def _is_tag_in_title(price: Price, scope: Scope) -> bool:
    """In "Oak stool - £50" the dash is no minus sign, if the amount has an element of its own."""
    if price.role != "saving" or not 0 <= scope.distance(price.node) <= 1:
        return False
    start = scope.place(price)
    before, own = scope.outline.pieces[start - 1].text, scope.outline.pieces[start].text
    return own == price.raw and before.endswith("-") and before.removesuffix("-")[-1:] in ("", " ")


def _is_lowest_variant(price: Price, scope: Scope) -> bool:
    """The "lowest price" of the last 30 days follows the price. Right at the title, it is that of the variants."""
    is_bare = price.label == "other" and not price.wording.strip()
    return is_bare and " lowest price " in names_of(price.node) and scope.distance(price.node) == 0


def _relabelled(price: Price, scope: Scope) -> Price:
    """What only a product's own page tells: it has one title, and ids that name its prices."""
    if _is_tag_in_title(price, scope) or _is_lowest_variant(price, scope):
        return replace(price, role="current", label="")
    ids = " ".join(node.get("id", "") for node in lineage(price.node, 2) if len(scope.outline.span(node)) <= 3)
    is_old = price.label in ("", "gross") and _OLD_ID.search(ids[:200])
    return replace(price, role="regular", label="was") if is_old else price


def _unusual(scope: Scope, controls: list[Node]) -> Shown | None:
    if price := price_in_title(scope):
        return Shown(price, None, is_clear=False, distance=0, is_named=True, is_range=False)
    if price := unsigned_price(scope):
        return Shown(price, None, bool(controls), scope.distance(price.node), is_named=True, is_range=False)
    return None


def _was(price: Price) -> bool:
    return price.role == "regular"


def _undercuts(price: Price, other: Price) -> bool:
    return price.label == "sale" and price.amount < other.amount


def _candidates(near: list[tuple[Price, int]], scope: Scope, controls: list[Node]) -> list[_Candidate]:
    """The amounts that could be the price. One gains by being repeated, reduced or without a rival."""
    buttons = [scope.distance(control) for control in controls[:3]]
    possible = [(price, d) for price, d in near if price.role == "current" or price.label in _STAND_INS]
    # An amount that stands at the title and again at the button has both places for it.
    at_button = {price.amount for price, d in possible if any(-3 <= button - d <= 12 for button in buttons)}
    candidates = [_rate(price, distance, at_button, scope) for price, distance in possible[:MAX_CANDIDATES]]
    serious = Counter(one.price.amount for one in candidates if one.score > RIVAL_SCORE and not one.is_aside)
    struck = [(price.amount, d) for price, d in near if price.label == "struck"][:MAX_CANDIDATES]
    for one in candidates:
        one.score += 0.6 * any(amount > one.price.amount and abs(d - one.distance) <= 2 for amount, d in struck)
        if count := serious[one.price.amount]:
            one.score += 0.3 * min(count - 1, 2) + 0.6 * (len(serious) == 1)
    return candidates


def _support(candidate: _Candidate, claimed: Collection[Decimal]) -> float:
    if candidate.price.amount not in claimed:
        return 0.0
    return 1.0 if candidate.is_extra else 3.0 if candidate.price.role == "current" else 2.0


def _rate(price: Price, distance: int, at_button: set[Decimal], scope: Scope) -> _Candidate:
    """Near the title, near the buy button, called a price and on its own; not in a sentence, a link or an extra."""
    nearness = 3 / (1 + distance / 20) if distance >= 0 else 2.4 / (1 - distance / 8)
    above = [node for node in lineage(price.node, 4) if not scope.holds_title(node)]
    tags = {node.tag for node in above}
    is_called, letters = _is_called_price(price, scope), letters_beside(price, scope)
    is_worded = letters > 8 and not is_called and not price.label
    in_link = any(node.tag == "a" and link_away(node, scope.document) for node in above)
    is_extra = in_link or "label" in tags or any(has_mark(node, _EXTRA) for node in above)
    is_extra = is_extra or is_for_many(price, scope) or is_add_on(price, scope)
    signs = (
        (0.9, price.amount in at_button),
        (1.0, is_called),
        (0.3, letters <= 3),
        (-1.4, is_worded),
        (-2.0, price.in_prose or (letters > 60 and not is_called)),
        (-1.0, price.role != "current"),
        (-1.5, not is_called and is_for_delivery(price, scope)),
        (-1.5 if distance < 0 else -0.5, is_total(price, scope)),
        (-1.3 if is_extra else -1.0, is_extra or any(map(is_choice, above[:3]))),
    )
    score = nearness + sum(weight for weight, holds in signs if holds)
    return _Candidate(price, distance, score, is_extra, is_extra or is_worded)


def _is_called_price(price: Price, scope: Scope) -> bool:
    if any(PRICE_MARK.search(names_of(node)) or node.get("itemprop") == "price" for node in lineage(price.node, 3)):
        return True
    start = scope.place(price)
    before = scope.outline.pieces[max(start - 1, 0) : start + 1]
    return any(is_one_of(piece.text.replace("：", ":").partition(":")[0], words.PRICE_LABELS) for piece in before)


def asks_for_quote(scope: Scope) -> bool:
    """Whether the page says that the price is given on request."""
    return any(len(piece.text) < 80 and says(piece.text, words.NO_PRICE) for _, piece in scope.around(3, 20))
