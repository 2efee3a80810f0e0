"""Facts that stand beside a label: "SKU: 1234", a definition list, a table of specifications."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from itertools import islice

from extractor.reading.detail.claims import Claim
from extractor.reading.detail.codes import clean_gtin, clean_sku
from extractor.reading.detail.outline import Piece, lineage
from extractor.reading.detail.scope import Scope
from extractor.reading.document import Node
from extractor.reading.text import text_of
from extractor.reading.words import products as words

MAX_LINE = 160

_CODE = re.compile(r"#?([^\W_](?:[\w./+-]*[^\W_])?(?: [A-Z\d][A-Z\d./-]*(?![\w:])){0,3})(?:$|[\s,;|)）\]】])")
_PARTS = re.compile(r" [|·•/–] |[(（【\[]|[,;] ")
_FILLER = " .:：#-–="


def labelled_facts(scope: Scope) -> Claim:
    """The first value of each kind, from the title on. "loose_sku" has a label that may mean something else."""
    claim = Claim("page")
    pieces = scope.outline.pieces
    start = max(scope.outline.spans[scope.title.node].start - 10, 0)
    own = [position for position in range(start, len(pieces)) if not scope.foreign[position]]
    for position in sorted(own, key=lambda position: pieces[position].hidden):
        piece = pieces[position]
        for part in _PARTS.split(piece.text) if len(piece.text) <= MAX_LINE else ():
            if (found := _labels().match(part)) and (name := found.lastgroup) and name not in claim.values:
                _read_value(claim, name, part[found.end() :], found[0], position, scope)
    return claim


def is_labelled_code(text: str) -> bool:
    """Whether a text is a label and a number, such as "Code: 1234"."""
    found = _labels().match(text.lstrip("(["))
    return bool(found and found.lastgroup != "brand" and (":" in text or "#" in text))


def _read_value(claim: Claim, name: str, rest: str, label: str, position: int, scope: Scope) -> None:
    pieces = scope.outline.pieces
    node: Node | None = pieces[position].node
    text = rest.lstrip(_FILLER)
    has_colon = any(mark in label + rest[:3] for mark in ":：#")
    if text and not has_colon and (name in ("brand", "loose_sku") or not any(map(str.isdigit, text.split()[0]))):
        return
    if not text:
        if name == "brand" and any(one.tag in ("a", "button") for one in lineage(pieces[position].node, 2)):
            return
        text, node = _beside(pieces, position)
        if (other := _labels().match(text)) and not text[other.end() :].strip(_FILLER):
            return
    claim.add(name, _READERS[name](text), text, node)


def _beside(pieces: list[Piece], position: int) -> tuple[str, Node | None]:
    """The value of a label that stands alone: the next text, or in a table of one row the cell below."""
    label = pieces[position]
    cell = next((node for node in lineage(label.node, 3) if node.tag in ("th", "td", "dt")), None)
    row = None if cell is None else cell.getparent()
    if cell is not None and row is not None and len(row) > 1 and all(one.tag == "th" for one in row):
        table = next(row.iterancestors("table"), row)
        rows = list(islice(table.iter("tr"), 3))
        below = rows[1][row.index(cell)] if len(rows) == 2 and len(rows[1]) == len(row) else None
        return ("", None) if below is None else (text_of(below), below)
    fills_cell = cell is not None and len(cell) < 5 and text_of(cell).strip(_FILLER) == label.text.strip(_FILLER)
    partner = cell.getnext() if cell is not None and fills_cell else None
    if partner is not None and len(partner) < 5 and (text := text_of(partner)) != ":":
        return text.lstrip(_FILLER), partner
    following = next((piece for piece in pieces[position + 1 : position + 3] if piece.text.strip(_FILLER)), None)
    if following is None or not set(lineage(following.node, 4)) & set(lineage(pieces[position].node, 3)):
        return "", None
    return following.text.lstrip(_FILLER), following.node


def _sku(text: str) -> str | None:
    found = _CODE.match(text)
    code = clean_sku(found[1]) if found else None
    is_code = code and (any(map(str.isdigit, code)) or (code == text and code.isupper()))
    return code if is_code else None


def _loose_sku(text: str) -> str | None:
    code = _sku(text)
    return code if code and len(code) >= 4 and code == text.strip("#) ") and any(map(str.isdigit, code)) else None


def _gtin(text: str) -> str | None:
    found = re.match(r"\d[\d -]{6,16}[\dX](?!\d)", text)
    return clean_gtin(text.partition(" ")[0].rstrip(",;)")) or clean_gtin(found[0] if found else None)


def _brand(text: str) -> str | None:
    return text if 1 < len(text) <= 50 and len(text.split()) <= 5 and ":" not in text else None


_READERS: dict[str, Callable[[str], str | None]] = {
    "gtin": _gtin,
    "sku": _sku,
    "loose_sku": _loose_sku,
    "brand": _brand,
}


@cache
def _labels() -> re.Pattern[str]:
    """Any label at the start of a text. Abbreviations are written with and without points, spaces and hyphens."""
    kinds = {
        "gtin": words.GTIN_LABELS,
        "sku": words.SKU_LABELS,
        "loose_sku": words.LOOSE_SKU_LABELS,
        "brand": words.BRAND_LABELS,
    }
    groups = []
    for name, labels in kinds.items():
        spellings = ("[ .-]{0,3}".join(map(re.escape, re.split("[ -]", label))) for label in labels)
        groups.append(f"(?P<{name}>{'|'.join(sorted(spellings, key=len, reverse=True))})")
    return re.compile(rf"(?:{'|'.join(groups)})(?:(?<=[#\u0e00-\ud7af])|(?![^\W_]|-\w))", re.IGNORECASE)
