"""The prices in a part of a page, what each one is, and which one the customer pays."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice, pairwise, takewhile
from typing import Literal

from extractor.dom.document import Document, Node
from extractor.dom.text import HEADING_TAGS, Piece, has_more_children, marks_of, pieces_of, text_of
from extractor.dom.tree import common_ancestor, lineage
from extractor.locales.currencies import LOCAL_SIGNS
from extractor.locales.matching import any_of
from extractor.locales.values import MAGNITUDES, NEW_PRICE_WORDS, OLD_PRICE_WORDS, RANGE_WORDS
from extractor.values.amounts import HARD, SOFT, Amount, machine_amount, parse_amount, scan, with_local_sign
from extractor.values.price_roles import PRICE_MARK, label_after, label_before, label_of_marks, meaning_of_caption
from extractor.values.price_text import PriceText
from extractor.values.stock import availability_of

__all__ = ["STAND_INS", "Price", "choose_prices", "find_prices", "machine_amount", "parse_amount", "prices_in"]

Role = Literal["current", "regular", "unit", "instalment", "shipping", "saving", "other"]

LABEL_REACH = 70
MARK_LEVELS = 3
CAPTION_PIECES = 3
PROSE_LETTERS = 14
MAX_MARKDOWN = Decimal("1.9")

_ROLES: dict[str, Role] = {
    **dict.fromkeys(("", "sale", "gross", "untaxed", "each"), "current"),
    **dict.fromkeys(("struck", "was", "list", "higher"), "regular"),
    **dict.fromkeys(("unit", "measure"), "unit"),
    "instalment": "instalment",
    "shipping": "shipping",
    "saving": "saving",
}
# What counts as the price when no amount is plainly it, best first.
STAND_INS = ("list", "net", "measure", "member")
_OPEN_LABELS = ("", "gross", "each")
_RIVAL_LABELS = (*_OPEN_LABELS, "sale", "list")
_PREFERENCE = {"gross": 0, "sale": 1, "": 2, "untaxed": 3, "each": 4}
_ONLY_PUNCTUATION = re.compile(rf"[\s{SOFT}*|]*(?:-? ?\d\d? ?%[\s{SOFT}]*)?")
_LABEL_PIECE = re.compile(rf"^{SOFT}?[^{SOFT}]*")
_CENTS_END = re.compile(r"[.,]\d\d$")
_REMARK = re.compile(r"[·•|(]| [-–—] |, ")
_NOT_A_PRICE = re.compile("percent|count |qty|quantity|rating|filter|range")
_WORD_BEFORE = re.compile(rf"(?<![^{SOFT}{HARD}])([^\s\d]{{0,7}}) ?\Z")
_WORD_AFTER = re.compile(rf"[ {SOFT}]?([^\s\d]{{0,7}})(?![^{SOFT}{HARD}])")
_LINE_REST = re.compile(rf"[^\d{SOFT}{HARD}]{{0,20}}(?![^{SOFT}{HARD}])")
_MAGNITUDE = re.compile(rf"[ {SOFT}]?((?a:{any_of(MAGNITUDES)}))(?![^\W起]|-[^\W\d])", re.IGNORECASE)
_CAPITAL = re.compile(" [A-Z][a-z]")
_DIGIT = re.compile(r"\d")


@dataclass(slots=True)
class Price:
    """An amount on the page. `node` is the smallest element that holds all of it."""

    amount: Decimal
    symbol: str | None
    node: Node
    raw: str
    role: Role = "current"
    label: str = ""
    """The reason for the role, such as "struck", "net", "member" or "range"."""
    in_prose: bool = False
    """Part of a sentence or a name, as in "Gift card worth $50"."""
    wording: str = ""
    """The text on both sides of the amount, within its own element."""
    piece: Piece | None = None
    """The text in which it starts."""


def find_prices(nodes: Sequence[Node], document: Document, *, bare: bool = False) -> list[Price]:
    """The visible amounts in `nodes`, in order, without placeholders of zero.

    A number with no currency sign counts where its markup calls it a price, and anywhere if `bare`.
    """
    return prices_in(pieces_of(nodes, document), document, bare=bare)


def prices_in(pieces: Sequence[Piece], document: Document, *, bare: bool = False) -> list[Price]:
    """`find_prices` for text that has been gathered already."""
    if not any(_DIGIT.search(piece.text) for piece in pieces):
        return []
    line = PriceText(pieces)
    numbers = scan(line.text, document)
    any_signed = any(number.sign for number in numbers)
    numbers = [number if number.sign else _with_own_sign(number, line, document) for number in numbers]
    amounts = [n for n in numbers if n.sign or (bare and not any_signed) or _is_bare_price(n, line, any_signed)]
    amounts = [_scaled(amount, line.text) for amount in amounts]
    prices = _labelled(amounts, line)
    _label_by_marks(prices)
    _label_by_captions(prices, amounts, line)
    _label_neighbours(prices, amounts, line.text)
    for price in prices:
        price.role = _ROLES.get(price.label, "other")
    return [price for price in prices if price.amount]


def choose_prices(prices: Sequence[Price]) -> tuple[Price | None, Price | None]:
    """The price to pay, and the regular price if that is higher."""
    current = [price for price in prices if price.role == "current"]
    chosen = min(current, key=lambda p: (p.in_prose, _PREFERENCE.get(p.label, 2)), default=None)
    if chosen is None or chosen.in_prose:
        stand_ins = (p for label in STAND_INS for p in prices if p.label == label and not p.in_prose)
        chosen = next(stand_ins, chosen)
    if chosen is None:
        return None, None
    higher = [p for p in prices if p.role == "regular" and p.amount > chosen.amount and _same_money(p, chosen)]
    return chosen, min(higher, key=lambda price: price.label != "struck", default=None)


def _same_money(one: Price, other: Price) -> bool:
    signs = {one.symbol, other.symbol} - {None}
    return len(signs) < 2 or any(sign and sign.isalpha() for sign in signs)


def _with_own_sign(number: Amount, line: PriceText, document: Document) -> Amount:
    """In an element that is called a price and holds nothing else, "11,33 Br" and "Q 120" have a sign."""
    text = line.text
    before = _WORD_BEFORE.search(text, max(number.start - 10, 0), number.start)
    after = _WORD_AFTER.match(text, number.end)
    if not (before and after) or bool(before[1]) == bool(after[1]):
        return number
    if (sign := (before[1] or after[1]).removesuffix(".")) not in LOCAL_SIGNS:
        return number
    node = common_ancestor(*(line.pieces[line.index_at(place)].node for place in (before.start(), after.end() - 1)))
    marks = marks_of(node)
    if not PRICE_MARK.search(marks) or _NOT_A_PRICE.search(marks) or len(text_of(node)) > after.end() - before.start():
        return number
    return with_local_sign(number, text, sign, document)._replace(start=before.start(1), end=after.end())


def _scaled(amount: Amount, text: str) -> Amount:
    """With the word that multiplies it: "$1.2M", "₹6.49 lakh". A letter on its own is a size."""
    if not (found := _MAGNITUDE.match(text, amount.end)) or amount.value >= 1000 or not text[amount.end - 1].isdigit():
        return amount
    factor = MAGNITUDES[found[1].lower()]
    is_name = amount.sign in ("$", "£", "€") and _CAPITAL.match(text, found.end())  # "$9 Million Dollar Baby"
    if is_name or (len(found[1]) == 1 and found[1].isascii() and (found[0] != found[1] or found[1] == "m")):
        return amount
    return amount._replace(value=Decimal(int(amount.value * factor)), end=found.end())


def _is_bare_price(number: Amount, line: PriceText, any_signed: bool) -> bool:
    """Whether a number with no sign fills an element that is struck through or called a price."""
    text = line.text
    if text[number.start - 1 : number.start] not in ("", SOFT, HARD):
        return _is_old_price(number, line)
    rest = _LINE_REST.match(text, number.end)
    if not rest or "%" in text[number.end : number.end + 2]:
        return False
    if rest[0].strip(" *") and label_after(rest[0], False) not in ("gross", "each"):  # "148.50 inc GST"
        return False
    piece = line.pieces[line.index_at(number.start)]
    if piece.struck:
        return True
    if piece.node.tag == "sup" or (any_signed and "." not in str(number.value)):
        return False
    marks, parent = marks_of(piece.node), piece.node.getparent()
    if parent is not None and (marks.isspace() or "." in str(number.value)):
        marks += marks_of(parent)
    return bool(PRICE_MARK.search(marks)) and not _NOT_A_PRICE.search(marks)


def _is_old_price(number: Amount, line: PriceText) -> bool:
    """Whether an element holds only a label and a sum with cents, as "statt 80.90" does."""
    index = line.index_at(number.start)
    if number.end + 1 < line.start_of(index + 1) or not _CENTS_END.search(line.text, number.start, number.end):
        return False
    return label_before(line.text[line.start_of(index) : number.start][-LABEL_REACH:]) in ("was", "list")


def _labelled(amounts: list[Amount], line: PriceText) -> list[Price]:
    """Each amount as a price, labelled by the words around it."""
    prices: list[Price] = []
    text, floor = line.text, 0
    for index, amount in enumerate(amounts):
        first, last = line.index_at(amount.start), line.index_at(amount.end - 1)
        ceiling = amounts[index + 1].start if index + 1 < len(amounts) else len(text)
        before = text[max(floor, amount.start - LABEL_REACH, _end_of_name(line, first)) : amount.start]
        if index and HARD in before and _closes_box(line, first, prices[-1].node):
            before = before[before.rindex(HARD) :]
        after, line_ends, _ = text[amount.end : min(ceiling, amount.end + LABEL_REACH)].partition(HARD)
        is_dash = index and before.strip(SOFT) == "-" and before != SOFT + "-"  # of a range, not a minus
        leading = label_before(before) if before and not is_dash and not _follows_separator(line, first) else None
        trailing = None
        if after and leading not in ("net", "gross"):
            trailing = label_after(after, not line_ends and index + 1 < len(amounts))
        # The words of a trailing label are used up, and do not label the next amount too.
        floor = amount.end + (len(_LABEL_PIECE.findall(after)[0]) if trailing and not after.endswith(":") else 0)
        if trailing and floor == ceiling and label_before(after) != trailing:
            floor = amount.end
        label = _weigh(leading, trailing, any(piece.struck for piece in line.pieces[first : last + 1]))
        if label == "unit" and leading != "unit" and "(" not in before[-3:]:
            label = "measure"  # goods sold by weight have no other price
        around = before.rpartition(SOFT)[2].rpartition(HARD)[2] + _before_stock(after.partition(SOFT)[0])
        symbol = None if amount.sign == ",-" else amount.sign
        node = common_ancestor(line.pieces[first].node, line.pieces[last].node)
        raw = text[amount.start : amount.end].replace(SOFT, "")
        in_prose = len(around) > 7 and _letters(around) > PROSE_LETTERS * (3 if label else 1)
        prices.append(Price(amount.value, symbol, node, raw, "current", label, in_prose, around, line.pieces[first]))
    return prices


def _before_stock(text: str) -> str:
    """The words after an amount, without a remark such as " – in stock", which does not make them a sentence."""
    remark = _REMARK.search(text)
    return text[: remark.start()] if remark and availability_of(text[remark.end() :]) else text


def _closes_box(line: PriceText, index: int, earlier: Node) -> bool:
    """Whether the text before a piece is in one box with the `earlier` amount, and so speaks of that."""
    piece = line.pieces[index]
    box = common_ancestor(earlier, line.pieces[index - 1].node)
    return piece.new_line and common_ancestor(box, piece.node) is not box


def _follows_separator(line: PriceText, index: int) -> bool:
    """Whether a dash before a piece only parts it from a name, as in "<a>Jug</a> - <b>$5</b>"."""
    if index < 2 or (dash := line.pieces[index - 1]).text.strip() not in ("-", "–", "—"):
        return False
    spaced = dash.spaced and line.pieces[index].spaced
    return spaced and not dash.new_line and common_ancestor(dash.node, line.pieces[index - 2].node) is dash.node


def _end_of_name(line: PriceText, index: int) -> int:
    """Where the text starts again after a heading or link just before a piece. A name is never a label."""
    if index:
        node = line.pieces[index - 1].node
        if _is_name(node) and common_ancestor(node, line.pieces[index].node) is not node:
            return line.start_of(index)
    return 0


def _is_name(node: Node) -> bool:
    return node.tag == "a" or node.tag in HEADING_TAGS


def _letters(text: str) -> int:
    """How much wording a text has. A Chinese, Japanese or Korean character says about as much as two letters."""
    return sum(1 + (letter >= "\u3040") for letter in text if letter.isalpha())


def _weigh(leading: str | None, trailing: str | None, struck: bool) -> str:
    labels = [label for label in (leading, trailing) if label and label != "plain"]
    for label in labels:
        if label not in ("sale", "gross", "each", "list", "was"):
            return "other" if struck and label in STAND_INS else label
    return "struck" if struck else next(iter(labels), "")


def _label_by_marks(prices: list[Price]) -> None:
    """Label by class names, on the elements around a price that hold no other amount."""
    if all(price.label not in _OPEN_LABELS for price in prices):
        return
    paths: list[list[Node]] = []
    held: dict[Node, set[Decimal]] = {}
    for price in prices:
        paths.append([price.node, *islice(price.node.iterancestors(), MARK_LEVELS + 3 * (len(prices) > 1))])
        for node in paths[-1]:
            held.setdefault(node, set()).add(price.amount)
    for price, path in zip(prices, paths, strict=True):
        if price.label not in _OPEN_LABELS:
            continue
        for level, node in enumerate(path[:MARK_LEVELS]):
            if len(held[node]) > 1 or has_more_children(node, 4):
                break
            marks = marks_of(node)
            label = "sale" if node.tag == "ins" else label_of_marks(marks)
            # With one amount in sight we cannot tell its own wrapper from the card or the page around it.
            if label and (not level or len(prices) > 1 or PRICE_MARK.search(marks)):
                price.label = price.label or label if label == "sale" else label
                break


def _label_by_captions(prices: list[Price], amounts: list[Amount], line: PriceText) -> None:
    """Of prices that stand together, label those whose own box names a condition, if another's names none."""
    groups: list[list[int]] = []
    for index in (index for index, price in enumerate(prices) if price.label in _RIVAL_LABELS and price.amount):
        if groups and _stand_together(amounts[groups[-1][-1]], amounts[index], line):
            groups[-1].append(index)
        else:
            groups.append([index])
    for group in (group for group in groups if len({prices[index].amount for index in group}) > 1):
        captions = [(prices[index], _caption(index, prices, amounts[index], line)) for index in group]
        said = [(price, meaning_of_caption(*texts), _letters("".join(texts))) for price, texts in captions]
        plain = [(price, letters) for price, meaning, letters in said if not meaning and not price.in_prose]
        paid = [price.amount for price, _ in plain if price.label != "list"]
        rivals = {
            "member": [price.amount for price, _ in plain],
            "lower": paid,
            "opening": [price.amount for price, letters in plain if not letters and price.label != "list"],
        }
        for price, meaning, _ in said:
            if paid and (meaning == "other" or (meaning == "higher" and price.amount > min(paid))):
                price.label = "other"
            elif meaning and price.amount < max(rivals.get(meaning, ()), default=0):
                price.label = price.label if meaning == "opening" and price.label else "member"


def _stand_together(first: Amount, second: Amount, line: PriceText) -> bool:
    between = line.pieces[line.index_at(first.end) + 1 : line.index_at(second.start)]
    return second.start - first.end <= 2 * LABEL_REACH and not any(_is_name(piece.node) for piece in between)


def _caption(index: int, prices: list[Price], amount: Amount, line: PriceText) -> tuple[str, str]:
    """The text before and after an amount in the largest box that has no other, but for its old or its unit price."""
    price, first, last = prices[index], line.index_at(amount.start), line.index_at(amount.end - 1)
    near = (one for one in prices[max(index - 3, 0) : index + 4] if one.amount not in (0, price.amount))
    shared = {node for one in near if one.label not in ("struck", "unit", "measure") for node in lineage(one.node)}
    if not (boxes := [node for node in lineage(price.node, MARK_LEVELS) if node not in shared]):
        return "", ""

    def is_inside(piece: Piece) -> bool:
        return not _is_name(piece.node) and boxes[-1] in lineage(piece.node, 2 * MARK_LEVELS)

    first -= len([*takewhile(is_inside, reversed(line.pieces[max(first - CAPTION_PIECES, 0) : first]))])
    last += len([*takewhile(is_inside, line.pieces[last + 1 : last + 1 + CAPTION_PIECES])])
    texts = line.text[line.start_of(first) : amount.start], line.text[amount.end : line.start_of(last + 1)]
    before, after = (text if len(text) <= LABEL_REACH else "" for text in texts)
    return before, after


def _label_neighbours(prices: list[Price], amounts: list[Amount], text: str) -> None:
    """Label by the next amount: the top of a range, or the higher of two prices that stand side by side."""
    for (left, first), (right, second) in pairwise(zip(prices, amounts, strict=True)):
        between = text[first.end : second.start]
        if len(between) > 20 or not left.amount or not right.amount:
            continue
        word = between.strip(f" {SOFT}{HARD}:").lower()
        if word in RANGE_WORDS and right.amount > left.amount and (right.label != "struck" or left.label == "struck"):
            right.label = "range"
        elif _is_marked_down(left, right, between):
            left.label = "higher"
        elif left.amount != right.amount and left.symbol == right.symbol and _are_of_one_kind(left, right):
            low, high = sorted((left, right), key=lambda price: price.amount)
            side_by_side = _ONLY_PUNCTUATION.fullmatch(between) and low.amount * 5 > high.amount
            # A line of its own, with words that we do not know, is some other sum.
            if HARD in between and high is right and _letters(high.wording) > 5 and high.wording != low.wording:
                continue
            is_announced = word in NEW_PRICE_WORDS or (not word and left.wording.strip(" :").lower() in OLD_PRICE_WORDS)
            if side_by_side and low.label == "list":  # "normal" may name the look of the price that is paid
                low.label, high.label = "", "higher"
            elif high.label in ("", "untaxed") and (
                side_by_side or (low is right and (is_announced or low.label == "sale"))
            ):
                high.label = "higher"


def _are_of_one_kind(left: Price, right: Price) -> bool:
    labels = {left.label, right.label}
    is_lower_listed = left.label == "list" and not (right.label or left.wording.strip()) and left.amount < right.amount
    return labels <= {"", "sale"} or labels == {"untaxed"} or is_lower_listed


def _is_marked_down(left: Price, right: Price, between: str) -> bool:
    """Whether the first of two labelled prices is the old one: "$10 $8/box", "Our price $10, Sale price $8"."""
    if not right.amount < left.amount < right.amount * MAX_MARKDOWN or left.symbol != right.symbol:
        return False
    if left.label == right.label == "sale":
        return _letters(left.wording) > 0 and _letters(right.wording) > 0 and left.wording != right.wording
    return (left.label, right.label) == ("", "each") and not between.strip(" " + SOFT)
