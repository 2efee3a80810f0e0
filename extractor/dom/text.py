"""The text of a page as a visitor sees it."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from lxml import etree

from extractor.dom.document import Document, Node
from extractor.dom.looks import CODE_TAGS, NO_TEXT_TAGS, SPOKEN, STRUCK_TAGS, look_of
from extractor.dom.styles import HIDDEN, STRUCK, Styles, styles_of
from extractor.dom.tree import holds, lineage, up_to, with_ancestors
from extractor.locales.lists import word_set

BLOCK_TAGS = word_set(
    """address article aside blockquote br button caption center dd details dialog div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section select summary
    table tbody td textarea tfoot th thead tr ul"""
)
HEADING_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_NOWHERE = range(0)
_MENU_LINKS = 20
_LINK_COUNT = etree.XPath("count(descendant::a)")
_AMOUNT = re.compile(r"[$€£¥₩₽円元원]|\d[.,]\d\d|\d\d ?[^\W\d]{2,4}\b|\d{3}")
_OTHER_MARKS = frozenset({"itemprop", "data-testid", "data-test", "data-hook"})
_MORE_THAN_CLASSES = _OTHER_MARKS | {"id"}
_NO_WORDS = "  "
_WORD = re.compile(r"[^\W\d_]+")
_MARK = re.compile("[a-z]+|[0-9]+")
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
    if len(pieces) == 1:
        return pieces[0].text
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
    walker = _Walker(styles_of(document) if document else None, hidden, closed)
    for place, root in enumerate(nodes):
        if root.tag in (CODE_TAGS if hidden else NO_TEXT_TAGS):
            continue
        struck = is_struck(root, document) if document else root.tag in STRUCK_TAGS
        walker.enter(root, root.text, STRUCK * struck)
        if root.tail and place + 1 < len(nodes) and root.getnext() is nodes[place + 1]:
            walker.add(root.tail, root, 0, root)  # loose text in a run of siblings
    return Outline(walker.pieces, walker.spans)


class _Walker:
    """The hottest code of all. It takes one frame for each level of a page, which MAX_DEPTH leaves room for."""

    def __init__(self, styles: Styles | None, hidden: bool, closed: Container[object]) -> None:
        self.styles, self.skipped, self.closed = styles, 0 if hidden else HIDDEN, closed
        self.pieces: list[Piece] = []
        self.spans: dict[Node, range] = {}
        # What stands before the next piece. Hidden elements make a gap only before hidden text.
        self.new_line = self.hidden_line = self.space = self.hidden_space = False

    def enter(self, parent: Node, text: str | None, look: int) -> None:
        pieces, spans, closed = self.pieces, self.spans, self.closed
        start, is_block = len(pieces), parent.tag in BLOCK_TAGS
        spans[parent] = _NOWHERE
        if is_block:
            self.new_line, self.hidden_line = self.new_line or not look & HIDDEN, True
        if text:
            self.add(text, parent, look, None)
        for node in parent[:]:  # a slice is made faster than an iterator
            tag, text = node.tag, node.text
            is_open = (text or len(node)) and tag not in closed and node not in closed
            own = look | look_of(node, self.styles) if is_open or tag in BLOCK_TAGS else look
            if is_open and not own & self.skipped:
                self.enter(node, text, own)
            else:
                spans[node] = range(len(pieces), len(pieces))
                if tag in BLOCK_TAGS:
                    self.new_line, self.hidden_line = self.new_line or not own & HIDDEN, True
            if tail := node.tail:
                self.add(tail, parent, look, node)
        spans[parent] = range(start, len(pieces))
        if is_block:
            self.new_line, self.hidden_line = self.new_line or not look & HIDDEN, True

    def add(self, text: str, node: Node, look: int, after: Node | None) -> None:
        if text.isspace():
            self.space, self.hidden_space = self.space or not look & HIDDEN, True
        elif words := fold(text):
            hidden = look & HIDDEN != 0
            new_line, space = (self.hidden_line, self.hidden_space) if hidden else (self.new_line, self.space)
            spaced = space or text[0].isspace()
            fields = words, node, new_line, spaced, look & STRUCK != 0, look & SPOKEN != 0, hidden, after
            self.pieces.append(tuple.__new__(Piece, fields))  # twice as fast as Piece()
            self.hidden_line, self.hidden_space = False, text[-1].isspace()
            if not hidden:
                self.new_line, self.space = False, self.hidden_space
        elif look & HIDDEN:
            self.hidden_space = text[-1].isspace()
        else:
            self.space = self.hidden_space = self.space or any(map(str.isspace, text))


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


def is_hidden(node: Node, document: Document, within: Node | None = None) -> bool:
    """Whether `node` or an ancestor is hidden, by an attribute, a well-known class or a style.

    With `within`, only what lies below that element counts: a page may hide all of itself until a script runs.
    """
    if not _inherited_look(node, document) & HIDDEN:
        return False
    return within is None or any(hides(one, document) for one in up_to(node, within))


def hides(node: Node, document: Document | None = None) -> bool:
    """Whether the element is hidden on its own account. With `document`, the page's <style> counts too."""
    return bool(look_of(node, styles_of(document) if document else None) & HIDDEN)


def is_struck(node: Node, document: Document) -> bool:
    """Whether `node` or an ancestor is struck through, by its tag, a class or a style."""
    return bool(_inherited_look(node, document) & STRUCK)


def has_more_children(node: Node, count: int) -> bool:
    """`len(node) > count`, without counting every child of a long list."""
    return next(islice(node, count, None), None) is not None


def marks_of(node: Node) -> str:
    """What an element's attributes call it, as lower-case words between spaces: " product card price old "."""
    if _OTHER_MARKS.isdisjoint(names := node.keys()):  # nearly always, and each look-up is slow
        return _words(node.get("class")) if "class" in names else _NO_WORDS
    get = node.get
    return _words(get("class"), get("itemprop"), get("data-testid") or get("data-test") or get("data-hook"))


def names_of(node: Node) -> str:
    """As `marks_of`, with the words of the id. For the parts of a page, not for records, whose ids all differ."""
    if _MORE_THAN_CLASSES.isdisjoint(names := node.keys()):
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
    return _WORD.findall(_lower(text))


@lru_cache(maxsize=8192)
def _words(*values: str | None) -> str:
    text = _lower(" ".join([value[:500] for value in values if value]))
    return f" {' '.join(_MARK.findall(text))} "


def _lower(text: str) -> str:
    """In lower case, with a space at each hump of camelCase."""
    return text if text.islower() else _CAMEL_HUMP.sub(" ", text).lower()


def _known_looks(_: Document) -> dict[Node | None, int]:
    return {None: 0}


def _inherited_look(node: Node, document: Document) -> int:
    known = document.memo(_known_looks)
    if node not in known:
        path = [node, *takewhile(lambda above: above not in known, node.iterancestors())]
        look, styles = known[path[-1].getparent()], styles_of(document)
        for element in reversed(path):
            known[element] = look = look | look_of(element, styles)
    return known[node]


def is_enabled(button: Node) -> bool:
    """Whether a button can be pressed."""
    for node in lineage(button, 3):
        # "disabled:opacity-50" only says how it would look.
        is_named = "disabled:" not in node.get("class", "") and " disabled " in marks_of(node)
        if is_named or node.get("disabled") is not None or node.get("aria-disabled") == "true":
            return False
    return True
