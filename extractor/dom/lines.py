"""Pieces put together as lines: one for each block, or one for each value."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from extractor.dom.document import Document, Node
from extractor.dom.pairs import MAX_LABEL
from extractor.dom.tables import Tables
from extractor.dom.text import (
    BLOCK_TAGS,
    HEADING_TAGS,
    Piece,
    fold,
    is_hidden,
    join,
    lines_of,
    marks_of,
    pieces_of,
    text_of,
    words_of,
)
from extractor.dom.tree import common_ancestor, lineage

STRUCK = "struck out"
_SENTENCE = 60
_WIDE = re.compile("[^\0-\u303f]")


@dataclass(frozen=True)
class Line:
    """`hint` is what the markup calls the line: its column, its class, "picture" or STRUCK."""

    text: str
    pieces: list[Piece]
    hint: str = ""
    is_label: bool = False

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        return tuple(piece.node for piece in self.pieces)

    @property
    def node(self) -> Node:
        """The smallest element that holds the line."""
        return common_ancestor(self.nodes[0], self.nodes[-1])

    @cached_property
    def block(self) -> Node:
        return next((one for one in lineage(self.nodes[0], 7) if one.tag in BLOCK_TAGS), self.nodes[0])

    @cached_property
    def linked(self) -> bool:
        """Most of it is the text of links."""
        in_links = (piece for piece in self.pieces if any(one.tag == "a" for one in lineage(piece.node, 5)))
        return 2 * sum(len(piece.text) for piece in in_links) > len(self.text)

    @cached_property
    def is_heading(self) -> bool:
        return _in_heading(self.nodes[0])

    @property
    def is_prose(self) -> bool:
        return weight(self.text) >= _SENTENCE and not self.linked and self.block.tag not in HEADING_TAGS

    def node_at(self, offset: int) -> Node:
        """The element that holds a character of the text."""
        return self.nodes[max(bisect_right(self.starts, offset) - 1, 0)]

    @cached_property
    def starts(self) -> list[int]:
        """Where each piece stands in the text."""
        starts, end = [], 0
        for piece in self.pieces:
            is_there = (start := self.text.find(piece.text, end, end + len(piece.text) + 1)) >= 0
            starts.append(start if is_there else end)
            end = start + len(piece.text) if is_there else end
        return starts


def weight(text: str) -> int:
    """Length in Latin letters: a Chinese, Japanese or Korean character says about as much as three."""
    return len(text) if text.isascii() else len(text) + 2 * len(_WIDE.findall(text))


def lines_in(nodes: Sequence[Node], document: Document) -> list[Line]:
    """The visible lines in `nodes`, one for each block."""
    return lines_from(pieces_of(nodes, document))


def lines_from(pieces: Sequence[Piece], without: Collection[Node] = ()) -> list[Line]:
    kept = ([piece for piece in line if piece.node not in without] for line in lines_of(pieces))
    return [Line(join(line), line) for line in kept if line]


def value_lines(nodes: Sequence[Node], document: Document, fields: Collection[str] = ()) -> list[Line]:
    """Lines of about one value each, then what icons stand for. A class named like one of `fields` becomes a hint."""
    names, tables = {f" {' '.join(words_of(name))} ": name for name in fields}, Tables()
    lines: list[Line] = []
    for run in _runs(pieces_of(nodes, document)):
        line = _line(run)
        if any(character.isalnum() or unicodedata.category(character)[0] == "S" for character in line.text.strip("|")):
            cell = next((one for one in lineage(line.node, 3) if one.tag in ("td", "th")), None)
            column = "" if cell is None else tables.heading_of(cell)[:MAX_LABEL]
            hint = "" if lines and lines[-1].is_label else column or _field_named(line.node, nodes, names)
            lines.append(replace(line, hint=STRUCK if run[0].struck else hint))
    # In a list whose records each have one <dt>, that is the record's name and no label.
    if lines and len(nodes) > 1 and [node.tag for node in nodes].count("dt") == 1 and nodes[0].tag == "dt":
        lines[0] = replace(lines[0], is_label=_is_label(lines[0].text))
    if lines and lines[-1].is_label:
        lines[-1] = replace(lines[-1], is_label=False)
    return lines + list(_icons(nodes, document, {line.text for line in lines}))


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
    if len(run) <= 2 and _is_label(join(run)):
        return True
    if piece.node.tag in ("sup", "sub") or _is_sign(last.text) or _is_sign(piece.text):
        return False
    return common_ancestor(last.node, piece.node) not in has_words


def _is_sign(text: str) -> bool:
    """A currency sign, a decimal mark or the cents of a price; or the colon of a label."""
    return bool(re.fullmatch(r"[.,:]|[.,]\d\d\W*", text)) or (len(text) == 1 and unicodedata.category(text) == "Sc")


def _is_label(text: str) -> bool:
    return text.endswith((":", "：")) and 1 < len(text) <= MAX_LABEL


def _in_heading(node: Node) -> bool:
    return any(above.tag in HEADING_TAGS for above in lineage(node, 3))


def _line(run: list[Piece]) -> Line:
    text = ""
    for piece in run:
        cents = piece.node.tag == "sup" and text[-1:].isdigit() and re.fullmatch(r"\d\d", piece.text)
        text += ("." if cents else " " * bool(text and piece.spaced)) + piece.text
    is_term = len(text) <= MAX_LABEL and any(map(_heads_a_value, lineage(run[0].node, 2)))
    return Line(text, run, is_label=is_term or _is_label(text))


def _heads_a_value(node: Node) -> bool:
    """A term with one definition, or the heading of a row with one cell."""
    value = node.getnext()
    if value is None or (node.tag, value.tag) not in (("dt", "dd"), ("th", "td")):
        return False
    return node.tag == "dt" or value.getnext() is None


def _field_named(node: Node, roots: Sequence[Node], names: Mapping[str, str]) -> str:
    for above in lineage(node, 2):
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
            if text and text not in known and len(text) <= 2 * MAX_LABEL and not is_hidden(node, document):
                own = text_of(node)
                if not any(map(str.isalnum, own)) or (node.tag == "time" and not re.search(r"\d{4}", own)):
                    known.add(text)
                    yield Line(text, [Piece(text, node)], hint="picture" if node.tag == "img" else "")
