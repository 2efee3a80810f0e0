"""Labels and their values: "SKU: A-12", a term and its definition, two cells of a row, a cell under its heading."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from extractor.dom.document import Node
from extractor.dom.tables import Known, Tables, table_of
from extractor.dom.text import HEADING_TAGS, Piece, join
from extractor.dom.tree import lineage

MAX_LABEL = 40
MAX_LINE = 300
MAX_VALUE_PIECES = 40

_CELLS = frozenset({"td", "th", "dt"})
_FILLER = " .:：#=】"
_COLON = re.compile("[:：】]")
# These two look ahead for what they need, which most texts lack, before they try each length of label.
_LABELLED = re.compile(
    rf"(?=[^:：】#]*+.)[(\[【]?([^:：】]{{1,{MAX_LABEL}}}?) ?(?:[:：】](?!//)(?!(?<=\d:)\d\d\b)|(?=#))[ :：]*(.*)"
)
_BEFORE_NUMBER = re.compile(r"(?=\D*+\d)[(\[]?(\D{2,30}?(?:[ -]?1[03](?= ))?)(\.? |\.|(?<=[\u0e00-\ud7af]))(\S*\d.*)")
# Where one fact ends for certain, and where it does if a label follows.
_HARD_BREAK = re.compile(r" ?[·•|｜] ?")
_SOFT_BREAK = re.compile(r"( [/–—-] |[,;] | ?[(（【〈《「\[](?!e?s\))|(?<=\d) (?=(?:EAN|GTIN|UPC|JAN|ISBN)\b))")
_MAY_BREAK = re.compile(r"[·•|｜/–—,;(（【〈《「\[-]|\d [EGUJI]")
_CLOSING = {"(": ")", "（": "）", "[": "]", "〈": "〉", "《": "》", "「": "」", "【": "】"}

Form = Literal["colon", "cells", "column", "bare"]


@dataclass(frozen=True, slots=True)
class Pair:
    """`form` tells what makes the label one. A "bare" label has neither colon nor cell: the caller knew its words."""

    label: str
    value: str
    node: Node
    """The element that holds the value."""
    label_node: Node
    form: Form
    position: int
    """Of the label among the pieces; for a column, of the value."""


def pairs_in(pieces: Sequence[Piece], known: Known | None = None) -> list[Pair]:
    """The pairs among `pieces`, in order; with `known`, those whose label it knows.

    A column's heading labels a cell only if the pieces hold one row of that table: a record, or a table of one row.
    """
    cells = [_cell_of(piece.node) for piece in pieces]
    columns, headed = _columns(pieces, cells, known)
    found: list[Pair] = []
    for position, piece in enumerate(pieces):
        if position in columns:
            found.append(columns[position])
        if len(piece.text) > MAX_LINE or cells[position] in headed:
            continue
        if known is None and cells[position] is None and not _has_colon_near(position, pieces):
            continue
        for label, value, form in _facts(piece.text, known):
            if value:
                found.append(Pair(label, value, piece.node, piece.node, form, position))
            elif pair := _with_next(label, form, position, pieces, cells, known):
                found.append(pair)
    return found


def _has_colon_near(position: int, pieces: Sequence[Piece]) -> bool:
    """Outside a cell, only a colon makes a label of words that are not known."""
    return any(_COLON.search(piece.text[:MAX_LINE]) for piece in pieces[position : position + 4])


def _cell_of(node: Node) -> Node | None:
    for _ in range(3):
        if node.tag in _CELLS:
            return node
        if (parent := node.getparent()) is None:
            break
        node = parent
    return None


def _columns(
    pieces: Sequence[Piece], cells: list[Node | None], known: Known | None
) -> tuple[dict[int, Pair], set[Node]]:
    """The pairs that columns make, by their position; and the cells that are headings, which label no neighbour."""
    firsts: dict[Node, int] = {}
    for place, cell in enumerate(cells):
        if cell is not None and cell.tag != "dt":
            firsts.setdefault(cell, place)
    if not firsts:
        return {}, set()
    tables, rows = Tables(known), {row for cell in firsts if (row := cell.getparent()) is not None}
    headings = {row for row in rows if tables.is_heading_row(row) and _has_row_below(row)}
    counts = Counter(map(table_of, rows - headings))
    pairs = {}
    for row in (row for row in rows - headings if counts[table_of(row)] == 1 and not tables.is_heading_row(row)):
        for heading, cell in tables.cells_of(row):
            if heading and cell in firsts and (known is None or known(heading)):
                value = join(_filling(cell, firsts[cell], pieces))
                pairs[firsts[cell]] = Pair(heading.strip(_FILLER), value, cell, cell, "column", firsts[cell])
    return pairs, {cell for row in headings for cell in row if cell.tag == "th" or row[0].tag == row[1].tag == "th"}


def _has_row_below(row: Node) -> bool:
    return any(node.getnext() is not None for node in lineage(row, 2))


@lru_cache(maxsize=8192)
def _facts(text: str, known: Known | None) -> list[tuple[str, str, Form]]:
    """The labels in one text, each with the value that follows it there. Only the last may still lack its value."""
    if not _MAY_BREAK.search(text):
        return [fact] if (fact := _fact(text, known)) else []
    facts: list[tuple[str, str, Form]] = []
    for part in _HARD_BREAK.split(text):
        facts = [fact for fact in facts if fact[1]]
        if not _SOFT_BREAK.search(part) or ((whole := _fact(part, known)) and _is_one_fact(part, whole, known)):
            facts += filter(None, [_fact(part, known)])
            continue
        segments, is_open = ["", *_SOFT_BREAK.split(part)], False
        for gap, segment in zip(segments[::2], segments[1::2], strict=True):
            closing = _CLOSING.get(gap.strip())
            inner = segment if closing in (None, "】") else segment.partition(closing or "")[0]
            if (fact := _fact(inner, known)) and (fact[1] or fact[2] == "colon"):
                facts.append((fact[0], fact[1].removesuffix("】"), fact[2]))
                is_open = closing is None
            elif is_open and not _LABELLED.fullmatch(segment):
                facts[-1] = (facts[-1][0], facts[-1][1] + gap + segment, facts[-1][2])
            else:
                is_open = False
    return facts


def _is_one_fact(text: str, fact: tuple[str, str, Form], known: Known | None) -> bool:
    """Whether the breaks in a text are all inside its label, as in "Weight (kg): 2"."""
    last = _SOFT_BREAK.split(fact[0])[-1]
    is_label = known is not None or fact[2] == "bare" or last[-1:] in (")", "）", "]") or last == fact[0]
    return is_label and not _SOFT_BREAK.search(fact[1]) and text[0] not in _CLOSING


def _fact(text: str, known: Known | None) -> tuple[str, str, Form] | None:
    if found := _LABELLED.fullmatch(text):
        label, value = found[1].strip(), found[2]
        if value[:1] == "#":
            label = next((one for one in (f"{label} #", label) if known and known(one)), "")
            return (label, value.lstrip(_FILLER), "colon") if label else None
        return (label, value, "colon") if any(map(str.isalpha, label)) and (not known or known(label)) else None
    if known and (found := _BEFORE_NUMBER.fullmatch(text)) and known(found[1]):
        return found[1], found[3], "colon" if "." in found[2] else "bare"
    is_label = 0 < len(text) <= MAX_LABEL and (known(text) if known else any(map(str.isalpha, text)))
    return (text, "", "bare") if is_label else None


def _with_next(
    label: str, form: Form, position: int, pieces: Sequence[Piece], cells: list[Node | None], known: Known | None
) -> Pair | None:
    """A label that ends its piece, with what follows: the next cell, or the next text in a block around both."""
    node, cell, start = pieces[position].node, cells[position], position + 1
    while start < min(len(pieces), position + 3) and not pieces[start].text.strip(_FILLER):
        form, start = "colon" if ":" in pieces[start].text else form, start + 1
    if start == len(pieces):
        return None
    first = pieces[start]
    form = "colon" if first.text[0] in ":：" else form
    partner = next((one for one in lineage(first.node, 6) if one.tag in ("td", "dd")), None)
    fills_cell = cell is not None and cells[start] is not cell and (not position or cells[position - 1] is not cell)
    if cell is not None and fills_cell and partner is not None and partner.getparent() is cell.getparent():
        if not (known or form == "colon" or _heads_value(cell)):
            return None
        value, holder, form = _filling(partner, start, pieces), partner, "cells"
    elif (known or form == "colon") and _are_close(node, first):
        value, holder = _rest_of_line(start, pieces), first.node
    else:
        return None
    text = join(value).lstrip(_FILLER) if form == "cells" else _HARD_BREAK.split(join(value).lstrip(_FILLER))[0]
    is_label = text[-1:] in (":", "：") or (known is not None and not any(map(str.isdigit, text)) and known(text))
    return Pair(label, text.strip(" ,"), holder, node, form, position) if text and not is_label else None


def _are_close(label: Node, value: Piece) -> bool:
    """A bare number is no sentence that happens to follow, so it may stand in more wrappers."""
    more = 2 * value.text.isdecimal()
    return not {*lineage(value.node, 4 + more)}.isdisjoint(lineage(label, 3 + more))


def _heads_value(cell: Node) -> bool:
    """A term, a row's heading, or the first of two cells in a row of two or of four."""
    row = cell.getparent()
    if cell.tag == "dt" or row is None:
        return True
    return len(row) in (2, 4) and row.index(cell) % 2 == 0 and (len(row) == 2 or row[0].tag == row[2].tag == "th")


def _filling(cell: Node, start: int, pieces: Sequence[Piece]) -> list[Piece]:
    inside = set(cell.iter())
    return [piece for piece in pieces[start : start + MAX_VALUE_PIECES] if piece.node in inside]


def _rest_of_line(start: int, pieces: Sequence[Piece]) -> list[Piece]:
    """The piece at `start` and those that go on with it: parts of its element, or members of a list with commas."""
    return [pieces[start], *_going_on(pieces[start : start + MAX_VALUE_PIECES])]


def _going_on(pieces: Sequence[Piece]) -> Iterator[Piece]:
    holder = pieces[0].node
    for before, piece in pairwise(pieces):
        is_listed = before.text[-1] in ",&/" or piece.text in (",", "&", "/")
        is_part = holder in lineage(piece.node, 2) and holder.tag not in HEADING_TAGS
        if piece.new_line or piece.hidden != before.hidden or ":" in piece.text or not (is_listed or is_part):
            return
        yield piece
