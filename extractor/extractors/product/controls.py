"""The control that buys the page's own product."""

from __future__ import annotations

import re
from collections.abc import Iterator

from extractor.dom.document import Node
from extractor.dom.text import has_mark, is_hidden, mark_pattern
from extractor.dom.tree import lineage
from extractor.extractors.product.scope import Scope
from extractor.locales import products as words
from extractor.locales.matching import is_one_of, says

REACH_BEFORE, REACH_AFTER = 80, 150

_BUY_MARK = re.compile(r" add ?(?:to ?)?(?:cart|basket|bag) | buy ?(?:now|button|btn) ")
_DISABLED = mark_pattern("disabled")


def buy_controls(scope: Scope) -> list[Node]:
    """The visible buy buttons near the title, nearest first."""
    found = [
        piece.node
        for _, piece in scope.around(REACH_BEFORE, REACH_AFTER)
        if len(piece.text) < 50 and _says_buy(piece.text, piece.node)
    ]
    return sorted([*found, *_textless(scope)], key=lambda node: abs(scope.distance(node)))


def is_enabled(control: Node) -> bool:
    """Whether the control can be pressed."""
    return not any(
        node.get("disabled") is not None or node.get("aria-disabled") == "true" or _has_disabled_class(node)
        for node in lineage(control, 3)
    )


def _has_disabled_class(node: Node) -> bool:
    # "disabled:opacity-50" only says how it would look.
    return "disabled:" not in node.get("class", "") and has_mark(node, _DISABLED)


def _says_buy(text: str, node: Node) -> bool:
    if says(text, words.BUY):
        return True
    return is_one_of(text, words.BUY_ALONE) and any(one.tag in ("a", "button") for one in lineage(node, 3))


def _textless(scope: Scope) -> Iterator[Node]:
    for node in scope.document.root.iter("input", "button", "img"):
        span = scope.outline.spans.get(node)
        if span is None or not -REACH_BEFORE <= scope.distance_to(span.start) <= REACH_AFTER:
            continue
        if scope.owns(node) and _is_textless_buy(node, scope) and not is_hidden(node, scope.document):
            yield node


def _is_textless_buy(node: Node, scope: Scope) -> bool:
    if node.tag == "input" and node.get("type") not in ("submit", "button", "image"):
        return False
    label = node.get("value") or node.get("alt") or node.get("aria-label") or ""
    if 0 < len(label) < 50 and (says(label, words.BUY) or is_one_of(label, words.BUY_ALONE)):
        return True
    return not label and not scope.outline.spans[node] and has_mark(node, _BUY_MARK)
