"""What the page shows about its own product's stock, weighed against what its markup claims."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from extractor.dom.document import Node
from extractor.dom.text import BLOCK_TAGS, Piece, has_mark, is_enabled, is_hidden, mark_pattern
from extractor.dom.tree import lineage
from extractor.extractors.product.claims import Claim, note_conflict, take_first
from extractor.extractors.product.neighbours import is_choice
from extractor.extractors.product.scope import Scope
from extractor.extractors.result import Evidence, Record
from extractor.locales import products as words
from extractor.locales.matching import is_one_of, says
from extractor.locales.stock import STOCK
from extractor.records.labels import answered_stock
from extractor.schemas.builtin import Availability
from extractor.values.phrases import Phrases, tokens_of
from extractor.values.stock import availability_of, composed_state, is_about_part

REACH_BEFORE, REACH_AFTER = 12, 60
LABELLED_REACH = 120
BUTTON_REACH = 100
MAX_LINE = 120
MAX_OTHER_WORDS = 7

_BUTTONS = ("submit", "button")
_PHRASES = Phrases(STOCK)
_CLAUSE_END = re.compile(r"[,.;!] | [-–—(]|[、。，（]")
_STOCK_MARK = mark_pattern("stock", "instock", "outofstock", "availability", "inventory", "soldout", "sold out")
_STORE_MARK = mark_pattern("(?:delivery|shipping|store) availability", "pick ?up", "collect", "in store", "stores")
_STOCK_CLASSES: dict[str, Availability] = {"instock": "InStock", "outofstock": "OutOfStock"}
_BADGE_MARK = mark_pattern("badges?", "ribbon", "sticker", "notify", "notification", "tooltip")


@dataclass(frozen=True, slots=True)
class Statement:
    """`is_plain` when it is labelled, or has no word that could make it about something else."""

    state: Availability
    evidence: Evidence
    is_plain: bool


def shown_stock(scope: Scope) -> list[Statement]:
    """The statements around the title, likeliest first. Words about one size or one branch are not the product's."""
    can_buy = any(is_enabled(button) and scope.distance(button) <= BUTTON_REACH for button in scope.buttons)
    # A row such as "In stock | No" or "Stock: 12".
    answers = {pair.position: pair for pair in scope.labels("availability") if pair.form != "bare"}
    statements: list[Statement] = []
    for position, piece in scope.around(LABELLED_REACH // 2, LABELLED_REACH):
        if len(piece.text) > MAX_LINE:
            continue
        if (pair := answers.get(position)) and (state := answered_stock(pair.value)):
            statements.append(Statement(state, Evidence("page", f"{pair.label}: {pair.value}", piece.node), True))
        elif not can_buy and _is_sold_badge(position, scope):
            statements.append(Statement("OutOfStock", Evidence("page", piece.text, piece.node), is_plain=True))
        elif _state_of(piece.text, can_buy) and (statement := _statement(position, scope, can_buy)):
            statements.append(statement)
            if len(statements) == 1 and says(piece.text, words.CANNOT_BUY):
                break  # What follows is where else to get it.
    statements += _in_attributes(scope, can_buy)
    statements += _in_classes(scope)
    # Where a page holds every message and a script shows one, a working button tells which.
    return sorted(statements, key=lambda statement: can_buy and statement.state == "OutOfStock")


def _in_attributes(scope: Scope, can_buy: bool) -> Iterator[Statement]:
    """A button that is an <input> has its words in an attribute, and older shops say it with an image."""
    buttons = (node for node in scope.elements_near(REACH_BEFORE, REACH_AFTER, "input") if node.get("type") in _BUTTONS)
    icons = () if can_buy else scope.elements_near(2, REACH_AFTER // 3, "img")
    for node in (*buttons, *(icon for icon in icons if not any(map(is_choice, lineage(icon, 4))))):
        text = node.get("value" if node.tag == "input" else "alt", "")[:MAX_LINE]
        if (state := availability_of(text)) and not _other_words(text) and not is_hidden(node, scope.document):
            yield Statement(state, Evidence("page", text, node), is_plain=node.tag == "input")


def _is_sold_badge(position: int, scope: Scope) -> bool:
    """ "Sold" on its own by the title; not "12 sold", "Sold: 12" or "Sold by"."""
    pieces = scope.outline.pieces
    piece = pieces[position]
    if not is_one_of(piece.text, words.SOLD) or piece.text[-1] in ":：" or abs(scope.distance_to(position)) > 4:
        return False
    is_counted = any(one.text.rstrip("+").isdecimal() for one in pieces[max(position - 1, 0) : position + 2])
    return piece.text[0] == piece.text[0].upper() and not is_counted and len(scope.outline.span(piece.node)) == 1


def _in_classes(scope: Scope) -> Iterator[Statement]:
    """WooCommerce gives the product's element a class for its stock, whatever the theme shows."""
    for node in scope.title.node.iterancestors():
        names = node.get("class", "").split()
        for name in _STOCK_CLASSES.keys() & names if "type-product" in names else ():
            yield Statement(_STOCK_CLASSES[name], Evidence("page", name, node), is_plain=False)


def _statement(position: int, scope: Scope, can_buy: bool) -> Statement | None:
    piece = scope.outline.pieces[position]
    above = [one for one in lineage(piece.node, 4) if len(scope.outline.span(one)) < 30 and not scope.holds_title(one)]
    is_labelled = _is_stock_line(above[:2]) or scope.is_labelled(position, words.STOCK_LABELS)
    text = _line_of(piece, scope)
    state = _state_of(text, can_buy)
    if not state or _is_about_something_else(above, is_labelled=is_labelled):
        return None
    is_doubted = can_buy and state != "InStock"
    # One branch's shelf, or one way of delivery, while the product can be bought.
    label = scope.outline.pieces[position - 1].text[:40] if position else ""
    label = text.partition(":")[0] if ":" in text[:40] else label
    is_one_way = says(label, words.BRANCHES) or (len(label) < 25 and says(label, words.DELIVERY) and not is_labelled)
    is_one_way = is_one_way or (state == "OutOfStock" and is_about_part(text))
    if is_doubted and (is_one_way or _may_be_idle_badge(above, scope) or _is_in_named_button(above, scope)):
        return None
    others = 0 if says(text, words.CANNOT_BUY) else _other_words(text)
    allowed = 2 * MAX_OTHER_WORDS if is_labelled else 0 if is_doubted and state == "OutOfStock" else MAX_OTHER_WORDS
    reach = REACH_AFTER // 3 if others else REACH_AFTER
    is_near = -REACH_BEFORE <= scope.distance(piece.node) <= reach and not _is_menu_link(above)
    if others > allowed or not (is_labelled or is_near):
        return None
    return Statement(state, Evidence("page", text, piece.node), is_plain=is_labelled or not others)


def _is_in_named_button(above: list[Node], scope: Scope) -> bool:
    """The button for one size: "M, sold out"."""
    return any(node.tag == "button" and len(scope.outline.span(node)) > 1 for node in above[:2])


def _may_be_idle_badge(above: list[Node], scope: Scope) -> bool:
    """Themes ship every badge and hide the false ones in a style sheet, which only a rendered page has applied."""
    return any(has_mark(one, _BADGE_MARK) for one in above[:2]) and "data-extractor-hidden" not in scope.document.html


@lru_cache(maxsize=4096)
def _state_of(text: str, can_buy: bool) -> Availability | None:
    if says(text, words.CANNOT_BUY):  # "Tell me when it is in stock" never says that it is
        return "OutOfStock" if not can_buy or availability_of(text) == "OutOfStock" else None
    return availability_of(text)


def _line_of(piece: Piece, scope: Scope) -> str:
    """The piece with the few words around it, which may turn it round: "<b>Not</b> in stock"."""
    span = scope.outline.span(piece.node)
    if 1 < len(span) <= 3 and not any(child.tag in BLOCK_TAGS for child in piece.node):
        line = " ".join(one.text for one in scope.outline.pieces[span.start : span.stop] if not one.hidden)
        return line if availability_of(line) != availability_of(piece.text) else piece.text
    return piece.text


def _other_words(text: str) -> int:
    """How many words are not about stock. "Chat is unavailable" has one. Later clauses only add to it."""
    ends = (found.start() for found in _CLAUSE_END.finditer(text))
    clause = next((text[:end] for end in ends if availability_of(text[:end])), text)
    tokens = () if composed_state(clause) else tokens_of(clause)
    for hit in reversed(_PHRASES.find(tokens)):
        tokens = tokens[: hit.start] + tokens[hit.end :]
    return sum(token.isalpha() and token not in words.STOCK_FILLERS for token in tokens)


def _is_stock_line(nodes: list[Node]) -> bool:
    return any(has_mark(node, _STOCK_MARK) for node in nodes) and all(node.tag != "a" for node in nodes)


def _is_menu_link(above: list[Node]) -> bool:
    """Shops have a "Pre-order" or an "In stock" category."""
    return [node.tag for node in above if node.tag in ("a", "li")] == ["a", "li"]


def _is_about_something_else(above: list[Node], *, is_labelled: bool) -> bool:
    """One size among several, one branch's shelf, or a filter's tick box."""
    if any(has_mark(node, _STORE_MARK) for node in above) or any(node.tag == "label" for node in above[:2]):
        return True
    in_list = any(node.tag == "li" for node in above[:3])
    return any(map(is_choice, above[:3])) and (in_list or not is_labelled)


def settle_stock(record: Record, claim: Claim, statements: list[Statement]) -> None:
    """A plain statement on the page beats the markup, unless the page also says what the markup says."""
    claimed = claim.values.get("availability")
    plain = [statement for statement in statements if statement.is_plain]
    agreeing = next((one.evidence for one in plain or statements if one.state == claimed), None)
    deciding = next(iter(plain if claimed else plain or statements), None)
    if agreeing:
        source = claim.evidence["availability"].source
        record.values["availability"] = claimed
        record.evidence["availability"] = Evidence(source, agreeing.raw, agreeing.node)
    elif deciding:
        record.values["availability"], record.evidence["availability"] = deciding.state, deciding.evidence
        note_conflict(record, claim, "availability", f"shows {deciding.state}")
    else:
        take_first(record, "availability", claim)
