"""Which of the numbers that a page gives for its product is the shop's own."""

from __future__ import annotations

import re
from collections.abc import Iterator

from extractor.dom.text import mark_pattern
from extractor.dom.urls import split
from extractor.extractors.product.neighbours import is_choice
from extractor.extractors.product.scope import Scope
from extractor.extractors.product.sources import Sources
from extractor.extractors.result import Evidence, Record
from extractor.records.labels import LOOSE_SKU, clean_sku, labelled_value
from extractor.scoring import Features, Scorer
from extractor.structured.typed import bare

REACH = 40
MAX_LABELLED = 3

SKU = Scorer("sku", margin=0.05)
_MARK = mark_pattern("sku", "product code", "article number", "item number")
_ID_FIELD = re.compile(
    r"(?:^|\W)(?:sku|asin|(?:product|item|article|goods|ad|listing)[-_]?(?:id|no|code|number))\W?$", re.I
)
_CODE = re.compile(r"#?(?=.*\d)[\w./-]{3,}")
_SKU_ATTRIBUTES = frozenset({"data-sku", "data-product-sku"})
_MARKED = "the markup's sku"
_LABELLED = "labelled as the article number"

Mention = tuple[str, str | None, Evidence]
"""A kind of place, and the number that stands there."""


def settle_sku(record: Record, sources: Sources) -> None:
    """Set the SKU. The best place that gives a number speaks for it, and so does its being shown or in the URL."""
    found: dict[str, tuple[str, Evidence, set[str]]] = {}
    for kind, code, evidence in _mentions(sources):
        if code:
            found.setdefault(bare(code), (code, evidence, set()))[2].add(kind)
    scope, url = sources.scope, bare(sources.document.url.partition("://")[2].partition("/")[2])
    text = "\n".join(piece.text for piece in scope.outline.pieces) if scope and len(found) > 1 else ""

    def features(key: str, code: str, kinds: set[str]) -> Features:
        return {
            max(sorted(kinds), key=SKU.weights.__getitem__): True,
            "given in other places too": min(len(kinds) - 1, 2),
            "the page shows it": code in text,
            "in the URL": len(key) >= 5 and key in url,
            "short, or without a digit": len(key) < 4 or not any(map(str.isdigit, key)),
        }

    ranked = SKU.rank(((code, proof), features(key, code, kinds)) for key, (code, proof, kinds) in found.items())
    if SKU.is_clear(ranked, lambda one: one[0]):
        record.values["sku"], record.evidence["sku"] = code, _ = ranked[0].candidate
        marked = next((one.candidate for one in ranked[1:] if _MARKED in one.features), None)
        if marked and _LABELLED in ranked[0].features and _MARKED not in ranked[0].features:
            record.conflicts.append(f"sku: {marked[1].source} says {marked[0]}, the page shows {code}")


def _mentions(sources: Sources) -> Iterator[Mention]:
    """Where one number stands in several places, the first gives its spelling and its evidence."""
    offer, markup, state = sources.offer, sources.markup, sources.embedded.product
    is_only = len({one.values.get("sku") for one in sources.variants} - {None}) <= 1
    is_shown = offer.values.get("sku") == sources.labelled.values.get("sku")
    claims = [
        ("that of the selected variant", offer, "sku" if sources.is_selected else ""),
        (_MARKED, markup, "sku"),
        (_MARKED, offer, "sku" if (is_only or is_shown) and offer.source != state.source else ""),
        (_LABELLED, sources.labelled, "sku"),
        ("the markup's product id", markup, "other_id"),
        ("the state's sku", state, "sku"),
        ("that of the likeliest variant", offer, "sku"),
        ("the state's product id", state, "other_id"),
        ("in a meta tag", sources.meta, "sku"),
        ("the maker's number", markup, "mpn"),
    ]
    yield from ((kind, claim.values[key], claim.evidence[key]) for kind, claim, key in claims if key in claim.values)
    if scope := sources.scope:
        for field, kind in (("sku", "labelled so further down"), (LOOSE_SKU, "labelled as a code or a model")):
            pairs = [(one, code) for one in scope.labels(field) if isinstance(code := labelled_value(field, one), str)]
            for pair, code in pairs[field == "sku" : MAX_LABELLED]:
                yield kind, code, Evidence("page", pair.value, pair.node)
        yield from _named(scope)
        yield from _from_url(scope)


def _named(scope: Scope) -> Iterator[Mention]:
    """The first text and the first attribute by the title that the markup calls the SKU."""
    codes = (piece for _, piece in scope.around(5, REACH) if len(piece.text) <= 40 and _CODE.fullmatch(piece.text))
    if piece := next((piece for piece in codes if scope.is_called(piece, _MARK)), None):
        evidence = Evidence("page", piece.text, piece.node)
        yield "its element is called the sku", clean_sku(piece.text.lstrip("#")), evidence
    for node in (node for node in scope.elements if not _SKU_ATTRIBUTES.isdisjoint(node.keys())):
        code = clean_sku(node.get("data-sku") or node.get("data-product-sku"))
        if code and abs(scope.distance(node)) <= REACH and not is_choice(node):
            yield "in a data-sku attribute", code, Evidence("page", code, node)
            break


def _from_url(scope: Scope) -> Iterator[Mention]:
    """A number of the URL by which the page knows the product too, under a label in any language or in a form."""
    _, _, path, query, _ = split(scope.document.url)
    parts = re.split(r"[\W_]", f"{path}?{query}")
    # Digits, or a code in capitals; not a word of the product's name such as "13ftx17ft".
    numbers = {part for part in parts if len(part) >= 5 and re.search(r"\d", part) and part[1:] == part[1:].upper()}
    numbers |= {number[1:] for number in numbers if number[0].islower() and number[1:].isdecimal()}  # "/p1234567"
    if not numbers:
        return
    pieces = scope.outline.pieces
    for position in sorted({at for number in numbers for at, piece in enumerate(pieces) if number in piece.text}):
        piece = pieces[position]
        line = pieces[position - 1].text + piece.text if piece.text in numbers else piece.text[:80]
        label, _, value = line.replace("：", ":").replace("#", ":").rpartition(":")
        if 0 < len(label) < 25 and value.strip() in numbers and not scope.others[position]:
            yield "the URL's number, under any label", value.strip(), Evidence("page", piece.text, piece.node)
    for node in scope.document.root.iter("input", "form", "button", "meta", "div"):
        for name, value in () if numbers.isdisjoint(node.values()) else node.items():
            field = (node.get("name") or node.get("id") or "") if name in ("value", "content") else str(name)
            if value in numbers and _ID_FIELD.search(field[-60:]):
                yield "the URL's number, in an id field", str(value), Evidence("page", str(value), node)
                return
