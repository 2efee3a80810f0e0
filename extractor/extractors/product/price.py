"""Which of the amounts on a page is the price of its own product."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from decimal import Decimal

from extractor.dom.document import Node
from extractor.dom.text import HEADING_TAGS, has_mark, mark_pattern, names_of
from extractor.dom.tree import lineage
from extractor.extractors.product.neighbours import is_choice
from extractor.extractors.product.scope import Scope
from extractor.locales import products as words
from extractor.locales.lists import phrases
from extractor.locales.matching import is_one_of, says
from extractor.locales.values import REVIEW_WORDS
from extractor.records.links import link_away
from extractor.scoring import NOTHING, Features, Scored, Scorer
from extractor.values.money import STAND_INS, Price, choose_prices, parse_amount, prices_in
from extractor.values.price_roles import MANY, PRICE_MARK

REACH_BEFORE, REACH_AFTER = 60, 200
BOX_REACH = 6
"""Pieces of text between amounts that belong together, such as a price and the one struck out beside it."""
UNSIGNED_REACH = 30
HEADING_REACH = 8
MAX_BOX = 20
MAX_CANDIDATES = 300
CLEAR = 0.8
"""How far above the least score the page alone must put a price, for it to overrule the markup."""

PRICE = Scorer("price", margin=0.05)
_CLAIMS = ("the markup names it", "the markup names it, among the extras", "the markup names it, under another label")
_EXTRA = mark_pattern("add ?ons?", "warranty", "protection", "insurance", "gift ?wrap", "bundle", "extras")
_OLD_ID = re.compile(r"(?:old|was)[-_]?price|price[-_]?(?:old|was)", re.IGNORECASE)
_REVIEWS = phrases(REVIEW_WORDS)
_BOX_HEADINGS = HEADING_TAGS | {"caption", "legend"}
_TITLE_PARTS = re.compile(r" [-–—·|] ")
_NUMBER = re.compile(r"(\d(?:[\d.,' ]{0,14}\d)?)(?: ?([^\W\d\x00-\x7f]{3,6})\.?)?")
_SIGN_IN_LABEL = re.compile(r"\(([A-Z]{3}|[$€£¥])\)")

Placed = tuple[Price, int]
"""An amount and its distance from the title."""


@dataclass(frozen=True, slots=True)
class Shown:
    """`is_clear` when place and look leave little doubt that this is the product's price."""

    price: Price
    regular: Price | None
    is_clear: bool
    distance: int
    is_named: bool = True
    is_range: bool = False


def shown_price(scope: Scope, claimed: Collection[Decimal], sold_out_at: int | None = None) -> Shown | None:
    """The likeliest of the amounts around the title; None if there is none, or two different ones are as likely.

    `claimed` are those that markup or state names. `sold_out_at` is the distance at which the page says so.
    """
    placed = ((price, scope.distance_to(scope.place(price))) for price in scope.prices)
    near = [(_relabelled(price, d, scope), d) for price, d in placed if -REACH_BEFORE <= d <= REACH_AFTER]
    near = _without_unchosen(near, scope)
    if not any(price.amount in claimed for price, _ in near):
        near += _unsigned_claim(scope, claimed)
    candidates = _candidates(near, scope, claimed, sold_out_at)
    if sold_out_at is not None or asks_for_quote(scope):
        candidates = [one for one in candidates if one[0][0].amount in claimed or not _is_not_its_own(one[0][0], scope)]
    if not (ranked := PRICE.rank(candidates)):
        return None if claimed else _unusual(scope)
    asides = {id(price) for (price, _), features in candidates if features["an extra"] or features["among other words"]}
    _, distance = ranked[0].candidate
    price, regular = _with_neighbours(ranked[0].candidate, near, asides, claimed)
    if price is None or not PRICE.is_clear(_apart_from_box(ranked), lambda one: one[0].amount):
        return None
    on_page = PRICE.score({name: value for name, value in ranked[0].features.items() if name not in _CLAIMS})
    is_range = any(other.label == "range" and abs(d - distance) <= BOX_REACH for other, d in near)
    is_named = _is_called_price(price, scope)
    return Shown(price, regular, on_page >= PRICE.weights[NOTHING] + CLEAR, distance, is_named, is_range)


def _without_unchosen(near: list[Placed], scope: Scope) -> list[Placed]:
    """Where each format or size shows its price and one is selected, those of the others are not the product's."""
    current = [price for price, _ in near if price.role == "current"][:MAX_BOX]
    above = (node for price in current for node in lineage(price.node, 3)) if len(current) > 1 else ()
    chosen = {node for node in above if len(scope.outline.span(node)) <= BOX_REACH and _is_chosen(node)}
    siblings = (
        one for node in chosen for back in (False, True) for one in node.itersiblings(str(node.tag), preceding=back)
    )
    others = {one for one in siblings if not _is_chosen(one)}
    return [one for one in near if others.isdisjoint(lineage(one[0].node, 4))] if others else near


def _is_chosen(node: Node) -> bool:
    if node.tag == "label":
        return any(box.get("type") == "radio" and "checked" in box.attrib for box in node.iterchildren("input"))
    is_pressed = any(node.get(name) == "true" for name in ("aria-pressed", "aria-checked"))
    return is_pressed or (node.tag in ("li", "button") and "selected" in node.get("class", "").split())


def _apart_from_box(ranked: list[Scored[Placed]]) -> list[Scored[Placed]]:
    """The best and its rivals. The amounts right beside it are none: their labels settle which is paid."""
    return [ranked[0], *(one for one in ranked if abs(one.candidate[1] - ranked[0].candidate[1]) > BOX_REACH)]


def _with_neighbours(
    best: Placed, near: list[Placed], asides: set[int], claimed: Collection[Decimal]
) -> tuple[Price | None, Price | None]:
    """The price and the regular price among the amounts that stand with the best."""
    first, distance = best
    is_confirmed = first.amount in claimed and first.role == "current"

    def belongs(other: Price) -> bool:
        is_rival = other.role == "current" or other.label in STAND_INS
        undercuts = other.label == "sale" and other.amount < first.amount
        return other.role == "regular" or not is_rival or not (id(other) in asides or (is_confirmed and not undercuts))

    box = [price for price, d in near if abs(d - distance) <= BOX_REACH and price is not first and belongs(price)]
    price, regular = choose_prices([first, *box])
    if price is None:
        return None, None
    if price.label == "net" and regular and regular.label == "was":
        return regular, None  # Not struck out, and beside a price without tax: it is the one with tax.
    if first.label == "each" and not price.label and first.amount < price.amount < 2 * first.amount:
        price = first  # The other is too little to be the price of a pack.
    if regular is None or regular.label != "struck":
        # A page that shows its price twice may strike the old one out at only one of the places.
        copies = [d for one, d in near if one.amount == price.amount and one.role == "current"][:BOX_REACH]
        struck = [one for one, d in near if one.label == "struck" and any(abs(d - at) <= 2 for at in copies)]
        regular = choose_prices([replace(price, role="current"), *struck])[1] or regular
    return price, regular


def _relabelled(price: Price, distance: int, scope: Scope) -> Price:
    """What only a product's own page tells: it has one title, and ids that name its prices."""
    start, is_at_title = scope.place(price), scope.distance(price.node) == 0
    before = scope.outline.pieces[start - 1].text
    # In "Oak stool - £50" and "Add to cart - £50" the dash is no minus sign.
    is_dashed = price.role == "saving" and (before == "-" or before.endswith(" -")) and not price.wording.strip()
    is_tag = is_dashed and any(0 <= distance - scope.distance(node) <= 2 for node in (scope.title.node, *scope.buttons))
    # The "lowest price" of the last 30 days follows the price. Right at the title, it is that of the variants.
    is_lowest = price.label == "other" and is_at_title and " lowest price " in names_of(price.node)
    if is_tag or (is_lowest and not price.wording.strip()):
        return replace(price, role="current", label="")
    ids = " ".join(node.get("id", "") for node in lineage(price.node, 2) if len(scope.outline.span(node)) <= 3)
    is_old = price.label in ("", "gross") and _OLD_ID.search(ids[:200])
    return replace(price, role="regular", label="was") if is_old else price


def _candidates(
    near: list[Placed], scope: Scope, claimed: Collection[Decimal], sold_out_at: int | None
) -> list[tuple[Placed, Features]]:
    """The amounts that could be the price, each with what speaks for it and against it."""
    possible = [(price, d) for price, d in near if price.role == "current" or price.label in STAND_INS][:MAX_CANDIDATES]
    buttons = [scope.distance(button) for button in scope.buttons[:3]]
    # An amount that stands at the title and again at the button has both places for it.
    at_button = {price.amount for price, d in possible if any(-3 <= button - d <= 12 for button in buttons)}
    struck = [(price.amount, d) for price, d in near if price.label == "struck"][:MAX_CANDIDATES]
    found = [(placed, _features(*placed, scope)) for placed in possible]
    serious = Counter(
        price.amount for (price, d), features in found if _is_serious(d, features, price.amount in at_button)
    )
    for (price, distance), features in found:
        is_claimed, is_extra, is_current = price.amount in claimed, features["an extra"], price.role == "current"
        features |= {
            "at a buy button": price.amount in at_button,
            "a higher one is struck out beside it": any(
                old > price.amount and abs(d - distance) <= 2 for old, d in struck
            ),
            "shown again": min(max(serious[price.amount] - 1, 0), 2),
            "the only one near the title": list(serious) == [price.amount],
            "well after the page says that it is sold out": sold_out_at is not None and distance > sold_out_at + 40,
            _CLAIMS[0]: is_claimed and not is_extra and is_current,
            _CLAIMS[1]: is_claimed and is_extra,
            _CLAIMS[2]: is_claimed and not is_extra and not is_current,
        }
    return list(found)


def _is_serious(distance: int, features: Features, is_at_button: bool) -> bool:
    doubts = ("an extra", "among other words", "in a sentence", "for delivery")
    reach = 100 if features["called a price"] or is_at_button else 30
    return -reach // 5 <= distance <= reach and not any(features[name] for name in doubts)


def _features(price: Price, distance: int, scope: Scope) -> dict[str, float]:
    above = [node for node in lineage(price.node, 4) if not scope.holds_title(node)]
    is_called, letters = _is_called_price(price, scope), _letters_beside(price, scope)
    before = scope.outline.pieces[start - 1].text if (start := scope.place(price)) else ""
    is_extra = (
        any(node.tag == "label" or has_mark(node, _EXTRA) for node in above)
        or any(node.tag == "a" and link_away(node, scope.document) for node in above)
        or (any(node.tag == "td" for node in above[:3]) and MANY.fullmatch(before) is not None)  # "10+ pieces"
        or _is_add_on(above, scope)
    )
    return {
        "nearness after the title": 1 / (1 + distance / 20) if distance >= 0 else 0,
        "nearness before the title": 1 / (1 - distance / 8) if distance < 0 else 0,
        "called a price": is_called,
        "on its own": letters <= 3,
        "among other words": letters > 8 and not (is_called or price.label or price.node.tag == "button"),
        "in a sentence": price.in_prose or (letters > 60 and not is_called),
        "labelled as another kind of price": price.role != "current",
        "for delivery": not is_called and _is_for_delivery(start, above[:3], scope),
        "a total": is_one_of(before, words.TOTALS),
        "a total before the title": distance < 0 and is_one_of(before, words.TOTALS),
        "an extra": is_extra,
        "that of one size or colour": not is_extra and any(map(is_choice, above[:3])),
    }


def _is_called_price(price: Price, scope: Scope) -> bool:
    if any(has_mark(node, PRICE_MARK) for node in lineage(price.node, 3)):
        return True
    if is_one_of(price.wording.strip().partition(" ")[0], words.PRICE_LABELS) and price.wording.count(" ") <= 2:
        return True  # "Precio Internet"
    return scope.is_labelled(scope.place(price), words.PRICE_LABELS)


def _is_for_delivery(start: int, above: list[Node], scope: Scope) -> bool:
    """Whether the amount at `start` shares a small block with a way to deliver, or is in a table or row headed so."""
    pieces, spans = scope.outline.pieces, [scope.outline.span(node) for node in above]
    shares_block = any(len(span) <= 3 and span.start == start - 1 for span in spans)
    if shares_block and says(pieces[start - 1].text, words.DELIVERY):
        return True
    if not any(node.tag in ("td", "li", "dd") for node in above):
        return False
    before = reversed(pieces[max(start - HEADING_REACH, 0) : start])
    heading = next((piece for piece in before if piece.node.tag in _BOX_HEADINGS), None)
    labels = [heading.text] if heading and not scope.holds_title(heading.node) else []
    cells = (node.getprevious() for node in above if node.tag in ("td", "dd"))
    firsts = (piece for cell in cells if cell is not None for piece in scope.outline.within(cell)[:1])
    labels += (piece.text.replace(" ", "") for piece in firsts)
    return any(says(text, words.DELIVERY) for text in labels)


def _is_add_on(above: list[Node], scope: Scope) -> bool:
    """Whether the amount has a tick box in its row, or stands in a box headed "Add protection" or the like."""
    sizes = [(node, len(scope.outline.span(node))) for node in above]
    rows = (node for node, size in sizes if size <= 3)
    if any(box.get("type") == "checkbox" for row in rows for box in row.iterchildren("input")):
        return True
    heads = (scope.outline.pieces[scope.outline.span(node).start] for node, size in sizes if 2 < size <= MAX_BOX)
    return any(head.node.tag in _BOX_HEADINGS and says(head.text, words.ADD_ONS) for head in heads)


def _is_not_its_own(price: Price, scope: Scope) -> bool:
    """Whether an amount is called that of a warranty, gift wrapping or the like, or stands among the reviews."""
    start = scope.place(price)
    before = scope.outline.pieces[scope.title_span.stop : start + 1]
    heading = next((piece.text for piece in reversed(before) if piece.node.tag in HEADING_TAGS), "")
    if says(heading, _REVIEWS) and not _is_called_price(price, scope):
        return True
    return any(len(piece.text) < 40 and says(piece.text, words.ADD_ONS) for piece in before[-3:])


def _letters_beside(price: Price, scope: Scope) -> int:
    """The letters in the amount's own sentence, apart from its currency. A Chinese character is nearly a word."""
    start, pieces = scope.place(price), scope.outline.pieces
    own = [piece.text for piece in pieces[start : start + 8] if piece.node is price.node]
    text = next((text for text in own if len(text) > 1000 or price.raw in text), "")[:300].replace(price.raw, "")
    around = pieces[max(start - 1, 0) : start + 2 : 2]
    if len(around) == 2 and all(piece.node is price.node.getparent() and " " in piece.text for piece in around):
        is_inline = price.node.tag in ("b", "strong", "em") and all(one.tag != "br" for one in around[0].node[:9])
        text += "".join(piece.text[:100] for piece in around) if is_inline else ""
    return sum(3 if char >= "\u3040" else 1 for char in text if char.isalnum())


def _unsigned_claim(scope: Scope, claimed: Collection[Decimal]) -> list[Placed]:
    """A claimed price whose sign a style sheet draws is a bare number by the title, and so is the old one beside it."""
    for position, piece in scope.around(0, UNSIGNED_REACH) if claimed else ():
        if _NUMBER.fullmatch(piece.text) and parse_amount(piece.text, scope.document) in claimed:
            box = [one for one in scope.outline.pieces[max(position - 1, 0) : position + 2] if not one.hidden]
            prices = prices_in([one._replace(new_line=True) for one in box], scope.document)
            return [(price, scope.distance_to(scope.place(price))) for price in prices if price.symbol is None]
    return []


def _unusual(scope: Scope) -> Shown | None:
    """For a page with no other price: one in the title of a small ad, or a number that is called one."""
    for price in scope.prices:
        if (place := scope.place(price)) in scope.title_span:
            parts = _TITLE_PARTS.split(scope.outline.pieces[place].text)
            if len(parts) > 1 and price.raw in (parts[0], parts[-1]):
                return Shown(replace(price, role="current", label="", in_prose=False), None, is_clear=False, distance=0)
    labels = {pair.node: pair for pair in scope.labels("price")}
    for position, piece in scope.around(0, UNSIGNED_REACH):
        pair = labels.get(piece.node)
        number = _NUMBER.fullmatch(pair.value if pair else piece.text)
        is_tag = number and number[2] and " price " in names_of(piece.node) and not len(piece.node)
        # Not one end of a slider, nor the units before the cents.
        after = scope.outline.pieces[position + 1 : position + 2]
        goes_on = any(one.text[0] in "0123456789.,-–/%" and not one.struck for one in after)
        if number and (pair or is_tag) and not goes_on and (amount := parse_amount(number[1], scope.document)):
            sign = _SIGN_IN_LABEL.search(pair.label) if pair else None
            price = Price(amount, sign[1] if sign else None, piece.node, number[0])
            _, regular = choose_prices([price, *prices_in([one for one in after if one.struck], scope.document)])
            return Shown(price, regular, is_clear=bool(scope.buttons), distance=scope.distance(piece.node))
    return None


def asks_for_quote(scope: Scope) -> bool:
    """Whether the page says that the price is given on request."""
    return any(len(piece.text) < 80 and says(piece.text, words.NO_PRICE) for _, piece in scope.around(3, 20))
