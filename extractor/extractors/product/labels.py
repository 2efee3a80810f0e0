"""Facts that stand beside a label: "SKU: 1234", a definition list, a table of specifications."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice

from extractor.dom.document import Node
from extractor.dom.text import Piece, text_of
from extractor.dom.tree import lineage
from extractor.extractors.product.claims import Claim
from extractor.extractors.product.codes import clean_gtin, clean_sku
from extractor.extractors.product.scope import Scope
from extractor.locales import products as words

MAX_LINE = 160
MAX_LABELS = 100
REACH_BEFORE = 25

_CODE = re.compile(r"#?([^\W_](?:[\w./+-]*[^\W_])?(?: [A-Z\d][A-Z\d./-]*(?![\w:])){0,3})(?:$|[\s,;|)）\]】])")
_SPACED_CODE = re.compile(r"[A-Z]{1,6} \d[\w./-]{1,20}")
_PARTS = re.compile(r" [|·•/–] |[(（【〈《「\[]|[,;] |(?<=\d)\s(?=(?:EAN|GTIN|UPC|JAN|ISBN)\b)")
_FILLER = " .:：#-–=】"


def labelled_facts(scope: Scope) -> Claim:
    """The first value of each kind from the title on. "loose_sku" has a label that may mean something else."""
    pieces, title = scope.outline.pieces, scope.outline.spans[scope.title.node].start
    own = [position for position in range(max(title - REACH_BEFORE, 0), len(pieces)) if not scope.foreign[position]]
    own.sort(key=lambda position: (pieces[position].hidden, position < title - 3))
    found = islice((fact for position in own for fact in _facts_at(position, scope)), MAX_LABELS)
    claim = Claim("page")
    # Of the maker's reference and the shop's number, the shop's is the one in the address.
    in_address = set(re.findall(r"\w{5,}", scope.document.url))
    for name, value, raw, node in sorted(found, key=lambda fact: not (fact[0] == "sku" and fact[1] in in_address)):
        claim.add(name, value, raw, node)
    return claim


def _facts_at(position: int, scope: Scope) -> Iterator[tuple[str, str | None, str, Node | None]]:
    text = scope.outline.pieces[position].text
    for part in _PARTS.split(text) if len(text) <= MAX_LINE else ():
        if (label := _labels().match(part)) and (name := label.lastgroup):
            raw, node = _written_value(name, label[0], part[label.end() :], position, scope.outline.pieces)
            yield name, _READERS[name](raw), raw, node


def is_labelled_code(text: str) -> bool:
    """Whether a text is a label and a number, such as "Code: 1234"."""
    found = _labels().match(text.lstrip("(["))
    return bool(found and found.lastgroup != "brand" and (":" in text or "#" in text))


def _written_value(name: str, label: str, rest: str, position: int, pieces: list[Piece]) -> tuple[str, Node | None]:
    """The text that a label introduces; empty where the label's word only opens a sentence or names a link."""
    node = pieces[position].node
    if text := rest.lstrip(_FILLER).rstrip("〉》」"):
        has_colon = any(mark in label + rest[:3] for mark in ":：#】")
        is_number = (name in ("sku", "gtin") or (name == "loose_sku" and _is_code_alone(rest))) and any(
            map(str.isdigit, text.partition(" ")[0])
        )
        return text if has_colon or is_number else "", node
    if name == "brand" and any(one.tag in ("a", "button") for one in lineage(node, 2)):
        return "", None
    text, holder = _beside(pieces, position)
    other = _labels().match(text)
    return "" if other and not text[other.end() :].strip(_FILLER) else text, holder


def _is_code_alone(rest: str) -> bool:
    """ "Cod. 2041" and "Code KT-2041" give a number; "Code SAVE10" and "Item 2041 of" do not."""
    return rest.startswith(".") or re.fullmatch(r" [A-Z]{1,5}-\d[\w-]*", rest) is not None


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
    if _SPACED_CODE.fullmatch(text):
        return text
    found = _CODE.match(text)
    code = clean_sku(found[1]) if found else None
    is_code = code and (any(map(str.isdigit, code)) or (code == text and (code.isupper() or "-" in code)))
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
