"""Cutting elements into lines, each about one value long, with hints at what the markup calls them."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from extractor.dom.document import Document, Node
from extractor.dom.text import HEADING_TAGS, Piece, fold, is_hidden, marks_of, pieces_of, text_of
from extractor.schemas import FieldSpec

STRUCK = "struck out"

_MAX_LABEL = 40
_NEAR = 3
"""How many levels up an element still says something about the text inside it."""
_WORDS = re.compile(r"[^\W\d_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


@dataclass(frozen=True, slots=True)
class Line:
    """`nodes` hold its text, each from the matching offset in `starts`."""

    text: str
    starts: tuple[int, ...]
    nodes: tuple[Node, ...]
    hint: str = ""
    is_label: bool = False
    is_heading: bool = False

    @property
    def shown(self) -> str:
        """As the model sees it. A label shares a line with what follows."""
        if self.is_label:
            return self.text.rstrip(":： ") + ": "
        return f"{self.hint}: {self.text}\n" if self.hint else f"{'# ' * self.is_heading}{self.text}\n"

    @property
    def node(self) -> Node:
        return common_ancestor(self.nodes[0], self.nodes[-1])

    def node_at(self, offset: int) -> Node:
        return self.nodes[max(bisect_right(self.starts, offset) - 1, 0)]


def lines_in(nodes: Sequence[Node], document: Document, fields: Sequence[FieldSpec] = ()) -> list[Line]:
    """The visible lines of `nodes`, then what their icons stand for. A class named like a field becomes a hint."""
    pieces = pieces_of(nodes, document)
    names = {f" {' '.join(words_of(spec.key))} ": spec.key for spec in fields}
    lines: list[Line] = []
    for run in _runs(pieces):
        line = _line(run)
        if any(character.isalnum() or unicodedata.category(character)[0] == "S" for character in line.text.strip("|")):
            after_label = bool(lines) and lines[-1].is_label
            hint = "" if after_label else _column(line.node, document) or _field_named(line.node, nodes, names)
            lines.append(replace(line, hint=STRUCK if run[0].struck else hint))
    if lines and _is_headed_by_term(nodes):
        lines[0] = replace(lines[0], is_label=_is_label(lines[0].text))
    if lines and lines[-1].is_label:
        lines[-1] = replace(lines[-1], is_label=False)
    return lines + list(_icons(nodes, document, {line.text for line in lines}))


def _is_headed_by_term(nodes: Sequence[Node]) -> bool:
    """In a list whose records each have one <dt>, that is the record's name and no label."""
    return len(nodes) > 1 and [node.tag for node in nodes].count("dt") == 1 and nodes[0].tag == "dt"


def words_of(text: str) -> list[str]:
    """The lower-case words of a name or a sentence."""
    return _WORDS.findall(_CAMEL_HUMP.sub(" ", text).lower())


def common_ancestor(first: Node, last: Node) -> Node:
    """The smallest element that holds both."""
    if first is last:
        return first
    above = {first, *first.iterancestors()}
    return next((node for node in (last, *last.iterancestors()) if node in above), first)


def upward(node: Node, levels: int = _NEAR) -> list[Node]:
    """The element and its nearest ancestors."""
    return [node, *islice(node.iterancestors(), levels - 1)]


def _runs(pieces: Sequence[Piece]) -> list[list[Piece]]:
    runs: list[list[Piece]] = []
    has_words = {piece.node for piece in pieces if any(map(str.isalnum, piece.text))}
    for piece in pieces:
        if not runs or piece.new_line or _ends_before(runs[-1], piece, has_words):
            runs.append([])
        runs[-1].append(piece)
    return runs


def _ends_before(run: list[Piece], piece: Piece, has_words: set[Node]) -> bool:
    """Inline elements side by side are separate values, unless they are parts of a sentence, a title or a price."""
    last = run[-1]
    if (last.struck, last.spoken) != (piece.struck, piece.spoken):
        return True
    if last.node is piece.node or _in_heading(piece.node):
        return False
    if len(run) <= 2 and _is_label(fold("".join(part.text for part in run))):
        return True
    if piece.node.tag in ("sup", "sub") or _is_sign(last.text) or _is_sign(piece.text):
        return False
    return common_ancestor(last.node, piece.node) not in has_words


def _is_sign(text: str) -> bool:
    """A currency sign, a decimal mark or the cents of a price; or the colon of a label."""
    text = text.strip()
    return bool(re.fullmatch(r"[.,:]|[.,]\d\d\W*", text)) or (len(text) == 1 and unicodedata.category(text) == "Sc")


def _is_label(text: str) -> bool:
    return text.endswith((":", "：")) and 1 < len(text) <= _MAX_LABEL


def _in_heading(node: Node) -> bool:
    return any(above.tag in HEADING_TAGS for above in upward(node))


def _line(run: list[Piece]) -> Line:
    text, starts, space = "", [], False
    for piece in run:
        cents = piece.node.tag == "sup" and text[-1:].isdigit() and re.fullmatch(r"\d\d", piece.text)
        text += "." if cents else " " * bool(text and (space or piece.text[0].isspace()))
        starts.append(len(text))
        text += fold(piece.text)
        space = piece.text[-1].isspace()
    node = run[0].node
    is_label = _is_label(text) or (len(text) <= _MAX_LABEL and any(map(_heads_a_value, upward(node, 2))))
    nodes = tuple(piece.node for piece in run)
    return Line(text, tuple(starts), nodes, is_label=is_label, is_heading=_in_heading(node))


def _heads_a_value(node: Node) -> bool:
    """A term with one definition, or the heading of a row with one cell."""
    value = node.getnext()
    if value is None or (node.tag, value.tag) not in (("dt", "dd"), ("th", "td")):
        return False
    return node.tag == "dt" or value.getnext() is None


def _column(node: Node, document: Document) -> str:
    """The heading of the table column that the node stands in."""
    cell = next((above for above in upward(node) if above.tag in ("td", "th")), None)
    row = None if cell is None else cell.getparent()
    if cell is None or row is None or (table := next(row.iterancestors("table"), None)) is None:
        return ""
    head = next(table.iter("tr"), row)
    if head is row or len(head) != len(row) or not (head[-1].tag == "th" or upward(head, 2)[-1].tag == "thead"):
        return ""
    return text_of(head[row.index(cell)], document)[:_MAX_LABEL]


def _field_named(node: Node, roots: Sequence[Node], names: dict[str, str]) -> str:
    for above in upward(node, 2):
        if above in roots or (above is not node and len(above) > 1):
            break
        marks = marks_of(above)
        if named := [words for words in names if marks.endswith(words)]:
            return names[max(named, key=len)]
    return ""


def _icons(nodes: Sequence[Node], document: Document, known: set[str]) -> Iterator[Line]:
    """Stars, flags and badges often have their only words in an attribute."""
    for root in nodes:
        for node in root.iter("span", "div", "i", "p", "img", "time"):
            name = "alt" if node.tag == "img" else "datetime" if node.tag == "time" else "aria-label"
            text = fold(node.get(name) or node.get("title") or "")
            if text and text not in known and len(text) <= 2 * _MAX_LABEL and not is_hidden(node, document):
                own = text_of(node)
                if not any(map(str.isalnum, own)) or (node.tag == "time" and not re.search(r"\d{4}", own)):
                    known.add(text)
                    yield Line(text, (0,), (node,), hint="picture" if node.tag == "img" else "")
