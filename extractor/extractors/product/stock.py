"""What the page shows about its own product's stock, weighed against what its markup claims."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from extractor.dom.document import Node
from extractor.dom.text import BLOCK_TAGS, Piece, has_mark, is_hidden, mark_pattern
from extractor.dom.tree import lineage
from extractor.extractors.product.claims import Claim, take_first
from extractor.extractors.product.controls import is_enabled
from extractor.extractors.product.names import is_choice
from extractor.extractors.product.scope import Scope
from extractor.extractors.result import Evidence, Record
from extractor.locales import products as words
from extractor.locales.matching import is_one_of, says
from extractor.locales.stock import STOCK
from extractor.schemas.builtin import Availability
from extractor.values.phrases import Phrases, tokens_of
from extractor.values.stock import availability_of, composed_state

REACH_BEFORE, REACH_AFTER = 12, 60
LABELLED_REACH = 120
MAX_LINE = 120
MAX_OTHER_WORDS = 7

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


def shown_stock(scope: Scope, controls: list[Node]) -> list[Statement]:
    """The statements around the title, likeliest first. Words about one size or one branch are not the product's."""
    can_buy = any(map(is_enabled, controls))
    statements: list[Statement] = []
    for position, piece in scope.around(LABELLED_REACH // 2, LABELLED_REACH):
        if len(piece.text) > MAX_LINE:
            continue
        if answer := _answered_label(position, scope):
            statements.append(answer)
        elif not can_buy and _is_sold_badge(position, scope):
            statements.append(Statement("OutOfStock", Evidence("page", piece.text, piece.node), is_plain=True))
        elif _state_of(piece.text, can_buy) and (statement := _statement(position, scope, can_buy)):
            statements.append(statement)
            if len(statements) == 1 and says(piece.text, words.CANNOT_BUY):
                break  # What follows is where else to get it.
    statements += _on_inputs(scope)
    statements += [] if can_buy else _on_icons(scope)
    statements += _in_classes(scope)
    # Where a page holds every message and a script shows one, a working button tells which.
    return sorted(statements, key=lambda statement: can_buy and statement.state == "OutOfStock")


def _is_sold_badge(position: int, scope: Scope) -> bool:
    """ "Sold" on its own by the title; not "12 sold", "Sold: 12" or "Sold by"."""
    pieces = scope.outline.pieces
    piece = pieces[position]
    if not is_one_of(piece.text, words.SOLD) or piece.text[-1] in ":：" or abs(scope.distance_to(position)) > 4:
        return False
    is_counted = any(one.text.rstrip("+").isdecimal() for one in pieces[max(position - 1, 0) : position + 2])
    return piece.text[0] == piece.text[0].upper() and not is_counted and len(scope.outline.span(piece.node)) == 1


def _answered_label(position: int, scope: Scope) -> Statement | None:
    """A row such as "In stock | No" or "Stock: 12"."""
    piece, *following = scope.outline.pieces[position : position + 2]
    label, colon, answer = piece.text.replace("：", ":").partition(":")
    if not answer and following and (colon or piece.node.tag in ("th", "dt", "td")):
        answer = following[0].text
    answer = answer.strip().lower()
    if not (answer.isdecimal() or answer in words.YES or answer in words.NO):
        return None
    if not is_one_of(label, words.STOCK_LABELS) and (availability_of(label) != "InStock" or _other_words(label)):
        return None
    state: Availability = "OutOfStock" if answer in words.NO or not answer.strip("0") else "InStock"
    return Statement(state, Evidence("page", f"{label}: {answer}", piece.node), is_plain=True)


def _on_inputs(scope: Scope) -> Iterator[Statement]:
    """A button that is an <input> has its words in an attribute."""
    for node in scope.document.root.iter("input"):
        text = node.get("value", "") if node.get("type") in ("submit", "button") else ""
        if (state := availability_of(text[:MAX_LINE])) and not _other_words(text) and scope.owns(node):
            is_near = -REACH_BEFORE <= scope.distance(node) <= REACH_AFTER
            if is_near and not is_hidden(node, scope.document):
                yield Statement(state, Evidence("page", text, node), is_plain=True)


def _on_icons(scope: Scope) -> Iterator[Statement]:
    """Older shops say it with a picture."""
    for node in scope.document.root.iter("img"):
        text = node.get("alt", "")
        if 0 < len(text) < 25 and (state := availability_of(text)) and not _other_words(text) and scope.owns(node):
            is_near = node in scope.outline.spans and -2 <= scope.distance(node) <= REACH_AFTER // 3
            if is_near and not is_hidden(node, scope.document) and not any(map(is_choice, lineage(node, 4))):
                yield Statement(state, Evidence("page", text, node), is_plain=False)


def _in_classes(scope: Scope) -> Iterator[Statement]:
    """WooCommerce gives the product's element a class for its stock, whatever the theme shows."""
    for node in scope.title.node.iterancestors():
        names = node.get("class", "").split()
        for name in _STOCK_CLASSES.keys() & names if "type-product" in names else ():
            yield Statement(_STOCK_CLASSES[name], Evidence("page", name, node), is_plain=False)


def _statement(position: int, scope: Scope, can_buy: bool) -> Statement | None:
    piece = scope.outline.pieces[position]
    above = [one for one in lineage(piece.node, 4) if len(scope.outline.span(one)) < 30 and not scope.holds_title(one)]
    is_labelled = _is_stock_line(above[:2]) or _follows_label(position, scope)
    text = _line_of(piece, scope)
    state = _state_of(text, can_buy)
    if not state or _is_about_something_else(above, is_labelled=is_labelled):
        return None
    is_doubted = can_buy and state != "InStock"
    if is_doubted and position and says(scope.outline.pieces[position - 1].text[:40], words.BRANCHES):
        return None
    if is_doubted and (_may_be_idle_badge(above, scope) or _is_in_named_button(above, scope)):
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


def _state_of(text: str, can_buy: bool) -> Availability | None:
    return "OutOfStock" if not can_buy and says(text, words.CANNOT_BUY) else availability_of(text)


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


def _follows_label(position: int, scope: Scope) -> bool:
    before = scope.outline.pieces[max(position - 1, 0) : position + 1]
    return any(is_one_of(piece.text.replace("：", ":").partition(":")[0], words.STOCK_LABELS) for piece in before)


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
        if claimed:
            source = claim.evidence["availability"].source
            record.conflicts.append(f"availability: {source} says {claimed}, the page shows {deciding.state}")
    else:
        take_first(record, "availability", claim)
