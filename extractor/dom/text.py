"""The text of a page as a visitor sees it."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from lxml import etree

from extractor.dom.document import Document, Node
from extractor.dom.styles import Styles, declared, styles_of
from extractor.dom.tree import holds, lineage, up_to, with_ancestors
from extractor.locales.lists import word_set

Look = tuple[bool, bool, bool]
"""Hidden, struck through, and for screen readers only."""

CODE_TAGS = word_set("script style template noscript")
NO_TEXT_TAGS = CODE_TAGS | word_set("head svg iframe object canvas datalist")
BLOCK_TAGS = word_set(
    """address article aside blockquote br button caption center dd details dialog div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section select summary
    table tbody td textarea tfoot th thead tr ul"""
)
HEADING_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_PLAIN: Look = (False, False, False)
_NOWHERE = range(0)
_MENU_LINKS = 20
_LINK_COUNT = etree.XPath("count(descendant::a)")
_AMOUNT = re.compile(r"[$€£¥₩₽円元원]|\d[.,]\d\d|\d\d ?[^\W\d]{2,4}\b|\d{3}")
_OTHER_MARKS = frozenset({"itemprop", "data-testid", "data-test", "data-hook"})
_MORE_THAN_CLASSES = _OTHER_MARKS | {"id"}
_NO_WORDS = "  "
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
_WORD = re.compile(r"[^\W\d_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")


class Piece(NamedTuple):
    """One text node that is not blank. `text` is folded."""

    text: str
    node: Node
    """The element that holds the text directly."""
    new_line: bool = False
    spaced: bool = False
    """White space stands between it and the piece before."""
    struck: bool = False
    spoken: bool = False
    """Meant for screen readers only."""
    hidden: bool = False
    after: Node | None = None
    """The element whose tail it is."""


@dataclass(slots=True)
class Outline:
    """A part of a page as a row of pieces, so that "near the title" and "after this label" are simple questions."""

    pieces: list[Piece] = field(default_factory=list)
    spans: dict[Node, range] = field(default_factory=dict)
    """The positions of the pieces inside each element, in document order."""
    partial: dict[Node, None] = field(default_factory=dict)
    """The elements with visible text that is not among the pieces."""

    def span(self, node: Node) -> range:
        """The positions of an element's pieces; for one that was not entered, those of its nearest ancestor."""
        step: Node | None = node
        while step is not None and step not in self.spans:
            step = step.getparent()
        return _NOWHERE if step is None else self.spans[step]

    def within(self, node: Node) -> list[Piece]:
        """An element's pieces, hidden ones too."""
        span = self.span(node)
        return self.pieces[span.start : span.stop]


def fold(text: str) -> str:
    """`text` with single spaces and without characters that have no width."""
    return " ".join((text if text.isascii() else _INVISIBLE.sub("", text)).split())


def text_of(node: Node, document: Document | None = None) -> str:
    """The visible text inside `node`. With `document`, what the page's <style> hides is left out too."""
    if not len(node):
        return "" if node.tag in NO_TEXT_TAGS else fold(node.text or "")
    return join(pieces_of([node], document))


def join(pieces: Sequence[Piece], seam: str = "") -> str:
    """Pieces as one line, with `seam` where two touch. Text for screen readers counts only where there is no other."""
    parts: list[str] = []
    gap = False
    has_shown = not all(piece.spoken for piece in pieces)
    for piece in pieces:
        gap = gap or piece.new_line or piece.spaced
        if not (piece.spoken and has_shown):
            parts += (" " if gap else seam, piece.text)
            gap = False
    return "".join(parts[1:])


def pieces_of(nodes: Sequence[Node], document: Document | None = None) -> list[Piece]:
    """The visible pieces inside `nodes`, in order. `nodes` themselves count as shown."""
    page = document.recall(_read_page) if document and len(nodes) == 1 else None
    if document and page and nodes[0] in page.spans and nodes[0] not in page.partial:
        shown = [piece for piece in page.within(nodes[0]) if not piece.hidden]
        if shown and not shown[0].spoken:
            return shown
    return walk(nodes, document).pieces


def outline_of(document: Document) -> Outline:
    """The whole page, walked once. Hidden text is kept and flagged: a closed tab still holds the article number."""
    return document.memo(_read_page)


def _read_page(document: Document) -> Outline:
    """Large menus, which are most of many a page, and the options of forms are not entered."""
    closed = [*_menus(document.root), *document.root.iter("select", "textarea", "title")]
    outline = walk([document.root], document, hidden=True, closed={*NO_TEXT_TAGS, *closed})
    outline.partial = with_ancestors(node for node in closed if node in outline.spans)
    return outline


def walk(
    nodes: Sequence[Node], document: Document | None, *, hidden: bool = False, closed: Container[object] = CODE_TAGS
) -> Outline:
    """The pieces inside `nodes`, with the hidden ones if `hidden`. `closed` tags and elements are not entered."""
    outline, styles = Outline(), styles_of(document) if document else None
    pieces, spans = outline.pieces, outline.spans
    # What stands before the next piece. Hidden elements make a gap only before hidden text.
    new_line = hidden_line = space = hidden_space = False

    def add(text: str, node: Node, look: Look, after: Node | None) -> None:
        nonlocal new_line, hidden_line, space, hidden_space
        words = "" if text.isspace() else fold(text)
        if look[0]:
            if words:
                spaced = hidden_space or text[0].isspace()
                pieces.append(Piece(words, node, hidden_line, spaced, look[1], look[2], True, after))
                hidden_line = False
            hidden_space = text[-1].isspace()
        elif words:
            pieces.append(Piece(words, node, new_line, space or text[0].isspace(), look[1], look[2], False, after))
            new_line = hidden_line = False
            space = hidden_space = text[-1].isspace()
        else:
            space = hidden_space = space or any(map(str.isspace, text))

    for place, root in enumerate(nodes):
        if root.tag in (CODE_TAGS if hidden else NO_TEXT_TAGS):
            continue
        look = (False, is_struck(root, document) if document else root.tag in _STRUCK_TAGS, False)
        # A stack, because pages nest deeper than Python recurses.
        stack: list[tuple[Node, Iterator[Node], int, Look]] = []
        parent, children, start, look = root, iter(root), len(pieces), _PLAIN if look == _PLAIN else look
        spans[root] = _NOWHERE
        if root.tag in BLOCK_TAGS:
            new_line = hidden_line = True
        if root.text:
            add(root.text, root, look, None)
        while True:
            for node in children:
                tag, text, first = node.tag, node.text, len(pieces)
                is_open = (text or len(node)) and tag not in closed and node not in closed
                own = look_of(node, styles) if is_open or tag in BLOCK_TAGS else _PLAIN
                if look is not _PLAIN:
                    own = (look[0] or own[0], look[1] or own[1], look[2] or own[2])
                if tag in BLOCK_TAGS:
                    new_line, hidden_line = new_line or not own[0], True
                if is_open and (hidden or not own[0]):
                    stack.append((parent, children, start, look))
                    parent, children, start, look = node, iter(node), first, _PLAIN if own == _PLAIN else own
                    spans[node] = _NOWHERE
                    if text:
                        add(text, node, look, None)
                    break
                spans[node] = range(first, first)
                if tail := node.tail:
                    add(tail, parent, look, node)
            else:
                node, spans[parent] = parent, range(start, len(pieces))
                if node.tag in BLOCK_TAGS:
                    new_line, hidden_line = new_line or not look[0], True
                if not stack:
                    break
                parent, children, start, look = stack.pop()
                if tail := node.tail:
                    add(tail, parent, look, node)
        if root.tail and place + 1 < len(nodes) and root.getnext() is nodes[place + 1]:
            add(root.tail, root, _PLAIN, root)  # loose text in a run of siblings
    return outline


def _menus(root: Node) -> set[Node]:
    """The outermost lists of many short links that hold no title and hardly a price."""
    found: set[Node] = set()
    inner: set[Node] = set()
    for node in root.iter("nav", "ul"):
        if node in inner:
            continue
        inner.update(node.iter("nav", "ul"))
        links = int(_LINK_COUNT(node))
        if links >= _MENU_LINKS and not holds(node, "h1"):
            words = etree.tostring(node, method="text", encoding="unicode", with_tail=False).split()
            if len(words) < 6 * links and 10 * len(_AMOUNT.findall(" ".join(words))) < links:
                found.add(node)
    return found


def lines_of(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """Pieces grouped by the block that shows them."""
    lines: list[list[Piece]] = []
    for piece in pieces:
        if piece.new_line or not lines:
            lines.append([])
        lines[-1].append(piece)
    return lines


def look_of(node: Node, styles: Styles | None = None) -> Look:
    """Whether the element itself, its ancestors aside, is hidden, struck through, and for screen readers only."""
    tag = node.tag
    if tag in NO_TEXT_TAGS or not isinstance(tag, str):
        return True, False, False
    hidden = spoken = False
    struck = tag in _STRUCK_TAGS
    names = node.keys()
    classes = node.get("class") if "class" in names else None
    if styles:
        hidden, strikes = styles.look(node, tag, classes, names)
        struck = struck or strikes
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
    return hidden and not _is_whole_page(node), struck, spoken


def _is_whole_page(node: Node) -> bool:
    """A hidden <body>, or the only <main>, is just waiting for its scripts."""
    tag = node.tag
    return tag in ("html", "body") or (tag == "main" and [*islice(node.getroottree().iter("main"), 2)] == [node])


def is_hidden(node: Node, document: Document, within: Node | None = None) -> bool:
    """Whether `node` or an ancestor is hidden, by an attribute, a well-known class or a style.

    With `within`, only what lies below that element counts: a page may hide all of itself until a script runs.
    """
    if within is None:
        return _inherited_look(node, document)[0]
    return _inherited_look(node, document)[0] and any(hides(one, document) for one in up_to(node, within))


def hides(node: Node, document: Document) -> bool:
    """Whether the element is hidden on its own account."""
    return look_of(node, styles_of(document))[0]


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


def names_of(node: Node) -> str:
    """As `marks_of`, with the words of the id. For the parts of a page, not for records, whose ids all differ."""
    if not (names := node.keys()):
        return _NO_WORDS
    if _MORE_THAN_CLASSES.isdisjoint(names):
        return _words(node.get("class")) if "class" in names else _NO_WORDS
    return marks_of(node) + _words(name)[1:] if (name := node.get("id")) else marks_of(node)


def mark_pattern(*words: str) -> re.Pattern[str]:
    """A pattern that finds any of `words` in an element's marks."""
    return re.compile(f" (?:{'|'.join(words)}) ")


def has_mark(node: Node, pattern: re.Pattern[str]) -> bool:
    """Whether the element's names, its id among them, hold one of the words of a `mark_pattern`."""
    names = names_of(node)
    return names is not _NO_WORDS and pattern.search(names) is not None


def words_of(text: str) -> list[str]:
    """The lower-case words of a name or a sentence."""
    return _WORD.findall(_CAMEL_HUMP.sub(" ", text).lower())


@lru_cache(maxsize=8192)
def _words(*values: str | None) -> str:
    text = _CAMEL_HUMP.sub(" ", " ".join(value[:500] for value in values if value))
    return f" {' '.join(re.findall('[a-z]+|[0-9]+', text.lower()))} "


@lru_cache(maxsize=8192)
def _class_look(classes: str) -> Look:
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


def is_enabled(button: Node) -> bool:
    """Whether a button can be pressed."""
    for node in lineage(button, 3):
        # "disabled:opacity-50" only says how it would look.
        is_named = "disabled:" not in node.get("class", "") and " disabled " in marks_of(node)
        if is_named or node.get("disabled") is not None or node.get("aria-disabled") == "true":
            return False
    return True
