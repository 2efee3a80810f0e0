"""Which of a card's amounts is its price, where the card alone does not say and the grid does."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice, takewhile

from extractor.dom.document import Node
from extractor.dom.text import marks_of, text_of
from extractor.records.shapes import Run, kind_of
from extractor.values.money import Price
from extractor.values.price_roles import PRICE_MARK, label_after, label_before

MAX_BOX_TEXT = 30
MAX_PRICES = 30
MAX_REDUCTION = 5
"""A regular price is less than this many times the price."""

_CHOICE_MARK = re.compile(r" (?:quick ?(?:add|buy|shop|view)|modal|popup|swatch\w*|tooltip|(?:variant|size)s? list) ")
_BADGE_MARK = re.compile(r" (?:badges?|ribbon|sticker|flags?|reviews?) ")
_NOT_PRICES = frozenset({"saving", "instalment", "shipping", "unit", "member"})
_CENTS = re.compile(r"[.,]\d\d(?!\d)")
_NOT_WORDS = re.compile(r"[\W\d_]+")

Place = tuple[str, ...]


def own_prices(prices: list[Price], run: Run) -> list[Price]:
    """`prices` without those of size buttons, badges and offers, for as long as a plain one is left."""
    if prices and all(price.label in ("instalment", "struck") for price in prices) and _is_subscription(run):
        return [replace(price, role="current") if price.label == "instalment" else price for price in prices]
    for is_aside in (_is_on_extra, _is_labelled_by_box, _is_round_offer):
        if not 1 < len(prices) <= MAX_PRICES:
            break
        own = [price for price in prices if not is_aside(price, prices, run)]
        prices = own if any(map(_is_plain, own)) else prices
    return prices


def label_by_place(cards: Sequence[Sequence[Price]]) -> None:
    """Label the amounts that no word or class explains, by what their place holds in the other cards."""
    if any(sum(map(_is_plain, prices)) > 1 for prices in cards):
        _label_fixed_sums(cards)
        _label_regular_prices(cards)


def _label_fixed_sums(cards: Sequence[Sequence[Price]]) -> None:
    """One sum beside many different prices is a fee or an offer's threshold."""
    places: dict[Place, list[tuple[Price, Price]]] = defaultdict(list)
    for prices in cards:
        plain = [price for price in prices[:MAX_PRICES] if _is_plain(price)]
        for price in plain:
            other = next((other for other in plain if other.amount != price.amount), None)
            places[_place(price)].append((price, other or price))
    for found in places.values():
        fixed = len({price.amount for price, _ in found}) == 1 and all(price is not other for price, other in found)
        if fixed and len({other.amount for _, other in found}) > 1:
            for price, _ in found:
                if not price.label and not PRICE_MARK.search(marks_of(price.node)):
                    price.role = price.label = "other"


def _label_regular_prices(cards: Sequence[Sequence[Price]]) -> None:
    """Label the amounts in a place that only some cards fill, always with more than the place that all fill.

    That is a regular price under a word that we do not know, or struck through by a style sheet that we do not see.
    """
    plain = [[price for price in prices if _is_plain(price)] for prices in cards]
    usual = Counter(_place(prices[0]) for prices in plain if len(prices) == 1)
    pairs: dict[Place, list[tuple[Price, Price]]] = defaultdict(list)
    for prices in plain:
        known = [price for price in prices if _place(price) in usual]
        if len(prices) == 2 and len(known) == 1:
            extra = prices[prices[0] is known[0]]
            pairs[_place(extra)].append((known[0], extra))
    for found in pairs.values():
        if all(_may_be_regular(extra, price) for price, extra in found) and not _is_multiple(found):
            for _, extra in found:
                extra.role, extra.label = "regular", "higher"


def _may_be_regular(extra: Price, price: Price) -> bool:
    higher = price.amount < extra.amount < MAX_REDUCTION * price.amount
    # A slash or a number beside it makes it the price of some quantity.
    return higher and extra.symbol == price.symbol and not extra.label and not re.search(r"[/+\d]", extra.wording)


def _is_multiple(pairs: list[tuple[Price, Price]]) -> bool:
    """Whether the higher amounts are those of whole packs."""
    return all(extra.amount % price.amount == 0 for price, extra in pairs)


def _place(price: Price) -> Place:
    node, parent, before = price.node, price.node.getparent(), price.node.getprevious()
    term = before.text or "" if before is not None and before.tag == "dt" else ""
    if node.tag == "td" and parent is not None:
        return ("td", str(parent.index(node)))
    return kind_of(node), "" if parent is None else kind_of(parent), _NOT_WORDS.sub("", term + price.wording)


def _is_plain(price: Price) -> bool:
    return price.role == "current" and not price.in_prose


def _is_subscription(run: Run) -> bool:
    """Whether the card sells a subscription, so that a sum by the month is its price and not a way to pay."""
    return any(" subscription " in marks_of(node) for root in run for node in root.iter("*"))


def _up_from(start: Node, run: Run) -> Iterator[Node]:
    """`start` and its ancestors inside the card."""
    return takewhile(lambda node: node not in run, chain([start], start.iterancestors()))


def _is_on_extra(price: Price, _: list[Price], run: Run) -> bool:
    return any(node.tag in ("button", "label") or _is_extra_mark(marks_of(node)) for node in _up_from(price.node, run))


@lru_cache(maxsize=4096)
def _is_extra_mark(marks: str) -> bool:
    return bool(_CHOICE_MARK.search(marks) or (_BADGE_MARK.search(marks) and not PRICE_MARK.search(marks)))


def _is_labelled_by_box(price: Price, prices: list[Price], run: Run) -> bool:
    """Whether the small box around an amount labels it on another line: "Save" over "$10", "$10" over "off"."""
    if price.label or not any(_is_plain(other) and other.amount != price.amount for other in prices):
        return False
    shared = {node for other in prices if other is not price for node in _up_from(other.node, run)}
    boxes = list(takewhile(lambda node: node not in shared, islice(_up_from(price.node, run), 3)))
    before, found, after = text_of(boxes[-1]).partition(price.raw) if boxes else ("", "", "")
    if not found or len(before + after) > MAX_BOX_TEXT:
        return False
    return not _NOT_PRICES.isdisjoint((label_before(before), label_after(after, False)))


def _is_round_offer(price: Price, prices: list[Price], _: Run) -> bool:
    """Whether an amount is a round "$10" where a higher price is written with its cents."""
    if price.label or _CENTS.search(price.raw) or PRICE_MARK.search(marks_of(price.node)):
        return False
    return any(_is_plain(other) and other.amount > price.amount and _CENTS.search(other.raw) for other in prices)
