"""The text of a page as a visitor sees it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from extractor.dom.document import Document, Node
from extractor.dom.styles import Styles, declared, styles_of
from extractor.locales.lists import word_set

NO_TEXT_TAGS = word_set("script style template noscript head svg iframe object canvas datalist")
BLOCK_TAGS = word_set(
    """address article aside blockquote br button caption center dd details dialog div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section select summary
    table tbody td textarea tfoot th thead tr ul"""
)
HEADING_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_OTHER_MARKS = frozenset({"itemprop", "data-testid", "data-test", "data-hook"})
_STRUCK_TAGS = frozenset({"s", "del", "strike"})

_HIDING_CLASSES = word_set(
    """hidden hide d-none is-hidden u-hidden invisible ng-hide aok-hidden uk-hidden tw-hidden w-condition-invisible
    displaynone display-none unvisible w-hidden-main"""
)
_SHOWN_ON_DESKTOP = re.compile(
    r"(?:xs|sm|md|lg|xl|tablet|laptop|desktop|min-\[\d{3}px\]):(?:tw-)?(?:block|flex|grid|inline|table|contents)"
    r"|d-(?:sm|md|lg|xl)-(?!none)"
)
_HIDDEN_ON_DESKTOP = re.compile(
    r"(?:md|lg|xl):(?:tw-)?hidden|d-(?:md|lg|xl)-none|hidden-lg|visible-xs|(?:medium|large)-up--?hide"
    r"|hidden-(?:lap|tablet)-and-up|price[\w-]{0,30}--hidden"
)
_SPOKEN_CLASS = re.compile(
    r"sr-?only|visually-?_?hidden|screen-?_?reader|off-?screen|show-for-sr|assistive|a11y-hid|^clipped$"
)
_STRUCK_CLASS = re.compile(r"line-?_?through|strike|striked|crossed|barr[eé]d?(?![a-z])|tachado|durchgestrichen")
_NEGATED_CLASS = re.compile(r"(?:^|[-_])(?:no|not|has|with|without)[-_]|:")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")


class Piece(NamedTuple):
    """One text node."""

    text: str
    node: Node
    """The element that holds the text directly."""
    new_line: bool
    struck: bool
    spoken: bool
    """Meant for screen readers only."""


def fold(text: str) -> str:
    """`text` with single spaces and without characters that have no width."""
    return " ".join((text if text.isascii() else _INVISIBLE.sub("", text)).split())


def text_of(node: Node, document: Document | None = None) -> str:
    """The visible text inside `node`. With `document`, what the page's <style> hides is left out too."""
    if not len(node):
        return "" if node.tag in NO_TEXT_TAGS else fold(node.text or "")
    return join(pieces_of([node], document))


def join(pieces: Sequence[Piece]) -> str:
    """Pieces as one line. Text for screen readers counts only where there is no other."""
    shown = [piece for piece in pieces if not piece.spoken] or pieces
    return fold("".join(" " + piece.text if piece.new_line else piece.text for piece in shown))


def pieces_of(nodes: Sequence[Node], document: Document | None = None) -> list[Piece]:
    """The text nodes inside `nodes` that are not blank or hidden, in order. `nodes` themselves count as shown."""
    styles = styles_of(document) if document else None
    pieces: list[Piece] = []
    new_line = space = False

    def add(text: str, node: Node, struck: bool, spoken: bool) -> None:
        nonlocal new_line, space
        if text.isspace():
            space = True
        else:
            pieces.append(Piece(" " + text if space else text, node, new_line, struck, spoken))
            new_line = space = False

    for root in nodes:
        if root.tag in NO_TEXT_TAGS:
            continue
        new_line = new_line or root.tag in BLOCK_TAGS
        struck = is_struck(root, document) if document else root.tag in _STRUCK_TAGS
        if root.text:
            add(root.text, root, struck, False)
        # A stack, because pages nest deeper than Python recurses.
        stack: list[tuple[Node, Iterator[Node], bool, bool]] = [(root, iter(root), struck, False)]
        while stack:
            parent, children, struck, spoken = stack[-1]
            for node in children:
                hidden, strikes, speaks = look_of(node, styles)
                if not hidden:
                    new_line = new_line or node.tag in BLOCK_TAGS
                    if text := node.text:
                        add(text, node, struck or strikes, spoken or speaks)
                    if len(node):
                        stack.append((node, iter(node), struck or strikes, spoken or speaks))
                        break
                    new_line = new_line or node.tag in BLOCK_TAGS
                if tail := node.tail:
                    add(tail, parent, struck, spoken)
            else:
                stack.pop()
                new_line = new_line or parent.tag in BLOCK_TAGS
                if (tail := parent.tail) and (stack or parent is not nodes[-1]):
                    outer = stack[-1] if stack else (parent, None, False, False)
                    if stack or parent.getnext() in nodes:
                        add(tail, outer[0], outer[2], outer[3])
    return pieces


def lines_of(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """Pieces grouped by the block that shows them."""
    lines: list[list[Piece]] = []
    for piece in pieces:
        if piece.new_line or not lines:
            lines.append([])
        lines[-1].append(piece)
    return lines


def look_of(node: Node, styles: Styles | None = None) -> tuple[bool, bool, bool]:
    """Whether the element itself, its ancestors aside, is hidden, struck through, and for screen readers only."""
    tag = node.tag
    if tag in NO_TEXT_TAGS or not isinstance(tag, str):
        return True, False, False
    hidden = spoken = False
    struck = tag in _STRUCK_TAGS
    names = node.keys()
    classes = node.get("class") if "class" in names else None
    if styles and styles.may_apply(tag, classes, names):
        hidden, struck = styles.hidden.is_on(node), struck or styles.struck.is_on(node)
    if names:
        if classes:
            hides, strikes, spoken = _class_look(classes)
            hidden, struck = (hidden or hides) and not spoken, struck or strikes
        if "style" in names:
            inline_hides, inline_strikes = declared(node.get("style", ""))
            hidden = hidden if inline_hides is None else inline_hides
            struck = struck if inline_strikes is None else inline_strikes
        hidden = hidden or "hidden" in names or "data-extractor-hidden" in names
        struck = struck or "data-extractor-struck" in names or "data-a-strike" in names
    # A hidden <body> is only waiting for its scripts.
    return hidden and tag not in ("html", "body"), struck, spoken


def is_hidden(node: Node, document: Document) -> bool:
    """Whether `node` or an ancestor is hidden, by an attribute, a well-known class or a style."""
    return _inherited_look(node, document)[0]


def is_struck(node: Node, document: Document) -> bool:
    """Whether `node` or an ancestor is struck through, by its tag, a class or a style."""
    return _inherited_look(node, document)[1]


def has_more_children(node: Node, count: int) -> bool:
    """`len(node) > count`, without counting every child of a long list."""
    return next(islice(node, count, None), None) is not None


def marks_of(node: Node) -> str:
    """What an element's attributes call it, as lower-case words between spaces: " product card price old "."""
    get, names = node.get, node.keys()
    if _OTHER_MARKS.isdisjoint(names):  # nearly always, and each look-up is slow
        return _words(get("class") if "class" in names else None)
    return _words(get("class"), get("itemprop"), get("data-testid") or get("data-test") or get("data-hook"))


@lru_cache(maxsize=8192)
def _words(*values: str | None) -> str:
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", " ".join(value[:500] for value in values if value))
    return f" {' '.join(re.findall('[a-z]+|[0-9]+', text.lower()))} "


@lru_cache(maxsize=8192)
def _class_look(classes: str) -> tuple[bool, bool, bool]:
    names = classes.lower().split()
    hidden = not _HIDING_CLASSES.isdisjoint(names) and not any(map(_SHOWN_ON_DESKTOP.match, names))
    plain = [name for name in names if not _NEGATED_CLASS.search(name)]
    return (
        hidden or any(map(_HIDDEN_ON_DESKTOP.fullmatch, names)),
        any(map(_STRUCK_CLASS.search, plain)),
        any(map(_SPOKEN_CLASS.search, plain)),
    )


def _known_looks(_: Document) -> dict[Node, tuple[bool, bool]]:
    return {}


def _inherited_look(node: Node, document: Document) -> tuple[bool, bool]:
    known = document.memo(_known_looks)
    path = []
    current: Node | None = node
    while current is not None and current not in known:
        path.append(current)
        current = current.getparent()
    look = (False, False) if current is None else known[current]
    if path:
        styles = styles_of(document)
        for element in reversed(path):
            hidden, struck, _ = look_of(element, styles)
            known[element] = look = (look[0] or hidden, look[1] or struck)
    return look
