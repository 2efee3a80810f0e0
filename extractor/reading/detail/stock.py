"""What the page shows about its own product's stock, weighed against what its markup claims."""

from __future__ import annotations

from collections.abc import Iterator

from extractor.reading.detail.claims import Claim, take_first
from extractor.reading.detail.controls import is_enabled
from extractor.reading.detail.outline import has_mark, lineage, mark_pattern
from extractor.reading.detail.phrases import is_one_of, says
from extractor.reading.detail.scope import Scope
from extractor.reading.document import Node
from extractor.reading.result import Evidence, Record
from extractor.reading.text import pieces_of
from extractor.reading.values.stock import availability_in, availability_of
from extractor.reading.words import products as words
from extractor.schemas.builtin import Availability

REACH_BEFORE, REACH_AFTER = 6, 60
LABELLED_REACH = 200

Statement = tuple[Availability, Evidence]

_STOCK_MARK = mark_pattern("stock", "instock", "outofstock", "availability", "inventory", "soldout", "sold-out")
_CHOICE_MARK = mark_pattern("swatch", "swatches", "sizes?", "variants?", "options?", "colou?rs?")
_STORE_MARK = mark_pattern("pickup", "pick-up", "collect", "store-availability", "in-store", "stores", "branch")
_BADGE_MARK = mark_pattern("badge", "badges", "ribbon", "sticker", "notify", "notification", "alert", "tooltip")


def shown_stock(scope: Scope, controls: list[Node]) -> list[Statement]:
    """The statements around the title, nearest first. Words about one size or one branch are not the product's."""
    can_buy = any(map(is_enabled, controls))
    statements = []
    for state, evidence in _statements(scope, can_buy):
        above = lineage(evidence.node, 4) if evidence.node is not None else []
        above = [node for node in above if len(scope.outline.span(node)) < 30 and not scope.holds_title(node)]
        is_choice = any(has_mark(node, _CHOICE_MARK) for node in above[:3]) and not _is_stock_line(above)
        # Themes ship every badge and leave it to a style sheet, which we do not have, to hide the false ones.
        is_idle_badge = can_buy and state != "InStock" and any(has_mark(node, _BADGE_MARK) for node in above[:2])
        if not (is_choice or is_idle_badge or any(has_mark(node, _STORE_MARK) for node in above)):
            statements.append((state, evidence))
    return statements


def _is_stock_line(nodes: list[Node]) -> bool:
    return any(has_mark(node, _STOCK_MARK) for node in nodes[:2]) and all(node.tag != "li" for node in nodes)


def _statements(scope: Scope, can_buy: bool) -> Iterator[Statement]:
    pieces = scope.outline.pieces
    for position, piece in scope.around(REACH_BEFORE, LABELLED_REACH):
        if len(piece.text) > 120:
            continue
        if not can_buy and says(piece.text, words.CANNOT_BUY) and scope.distance(piece.node) <= REACH_AFTER:
            yield "OutOfStock", Evidence("page", piece.text, piece.node)
        elif availability_of(piece.text):
            is_labelled = is_one_of(pieces[position - 1].text, words.STOCK_LABELS)
            if is_labelled or scope.distance(piece.node) <= REACH_AFTER or _is_stock_line(lineage(piece.node, 2)):
                yield from _in_its_line(piece.node, piece.text, scope)


def _in_its_line(node: Node, text: str, scope: Scope) -> Iterator[Statement]:
    """Read with the few words around it, which may turn it round: "<b>Not</b> in stock"."""
    is_small = len(scope.outline.span(node)) <= 4
    if found := availability_in(pieces_of([node], scope.document)) if is_small else None:
        yield found
    elif not is_small and len(text) < 40 and (state := availability_of(text)):
        yield state, Evidence("page", text, node)


def settle_stock(record: Record, claim: Claim, statements: list[Statement]) -> None:
    """The page beats the markup, unless it also says what the markup says."""
    claimed = claim.values.get("availability")
    agreeing = next((evidence for state, evidence in statements if state == claimed), None)
    if agreeing:
        source = claim.evidence["availability"].source
        record.values["availability"] = claimed
        record.evidence["availability"] = Evidence(source, agreeing.raw, agreeing.node)
    elif statements:
        record.values["availability"], record.evidence["availability"] = state, _ = statements[0]
        if claimed:
            source = claim.evidence["availability"].source
            record.conflicts.append(f"availability: {source} says {claimed}, the page shows {state}")
    else:
        take_first(record, "availability", claim)
