"""Whether an item can be bought, from the page's words and markup."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from extractor.dom.document import Document, Node
from extractor.dom.text import HEADING_TAGS, Piece, fold, is_hidden, lines_of, marks_of, pieces_of
from extractor.extractors.result import Evidence
from extractor.locales.stock import DELIVERY, LATER, NEGATIONS, SHORT_TIMES, STOCK, STOCK_PARTS, SUBJECTS
from extractor.schemas.builtin import Availability
from extractor.values.dates import names_a_day
from extractor.values.phrases import MAX_TEXT, Phrases, tokens_of

MAX_OTHER_WORDS = 9
MAX_COMPOSED = 16

_PHRASES = Phrases(STOCK)
_PARTS = Phrases(STOCK | STOCK_PARTS)
_TENSES = Phrases(STOCK | LATER | {"delivery": DELIVERY})
_SUBJECTS = Phrases(SUBJECTS)
_PRESENT = ("InStock", "Available")
# The first one said wins: "sold out" beside a leftover "in stock" is sold out.
_STATES: tuple[Availability, ...] = ("OutOfStock", "PreOrder", "InStock")
_SEPARATOR = re.compile(r"[·•|]|(?<=\d)[^\d,]{0,5}\s[-–—]\s(?=\D)")
_CLAUSE_END = re.compile(r"[,;!] | [-–—(]|[、，（]")
_STATEMENT_END = re.compile(r"[;!|·•()（）、，。]|, (?!\d{4})| [-–—] |(?<=[^\W\d]{4})\. ")
_ZERO = re.compile(r"\D*0\D*")
_NONE_LEFT = re.compile(r"(?<![\d.,])0 (?:in stock|left|available|auf lager|en stock)|in stock: ?(?:0|no)\b", re.I)
_SCHEMA_TERMS: dict[str, Availability] = {"backorder": "PreOrder", "madetoorder": "InStock", "reserved": "OutOfStock"}
_MARKS: tuple[tuple[re.Pattern[str], Availability], ...] = (
    (re.compile(r" (?:outofstock|out of stock|sold ?out) "), "OutOfStock"),
    (re.compile(r" (?:instock|in stock) "), "InStock"),
)
_CHOICE_MARK = re.compile(r"swatch|variant|option| sizes? ")


@lru_cache(maxsize=4096)
def availability_of(text: str) -> Availability | None:
    """What a short phrase or a schema.org term says."""
    if "schema.org/" in text:
        text = text.rstrip("/ ").rpartition("/")[2]
        if text.lower() in _SCHEMA_TERMS:
            return _SCHEMA_TERMS[text.lower()]
    return _said(text)[0]


def find_availability(nodes: Sequence[Node], document: Document) -> tuple[Availability, Evidence] | None:
    """What `nodes` show about stock, or else what their markup says. A buy button alone says nothing."""
    return availability_in(pieces_of(nodes, document)) or marked_availability(nodes, document)


def availability_in(pieces: Sequence[Piece]) -> tuple[Availability, Evidence] | None:
    """What the text says, apart from sentences and the choices of size or colour."""
    found: dict[Availability, Evidence] = {}
    for line in lines_of(pieces):
        said = [(piece.text, piece) for piece in line if _said(piece.text)[0]]
        if len(line) > 1 and len(line) < 5:
            # The whole line decides where markup splits a phrase: "<b>Not</b> in stock".
            whole = fold(" ".join(piece.text for piece in line))
            if _said(whole)[0] or (said and (_PHRASES.within(whole) == "Unknown" or is_promised(whole))):
                said = [(text, piece) for text, piece in said if _said(text)[0] == _said(whole)[0] or _is_denial(text)]
                said = said or [(whole, line[-1])]
        for text, piece in said:
            state, others = _said(text)
            if (
                state
                and others <= (0 if piece.node.tag in HEADING_TAGS else MAX_OTHER_WORDS)
                and not _is_choice(piece.node)
                and not (state == "OutOfStock" and others and is_about_part(text))
            ):
                found.setdefault(state, Evidence("page", fold(text), piece.node))
    return next(((state, found[state]) for state in _STATES if state in found), None)


def is_about_part(text: str) -> bool:
    """Whether a line on stock speaks of one branch, one size or the like."""
    return {hit.meaning for hit in _SUBJECTS.find(tokens_of(text))} == {"other"}


def marked_availability(nodes: Sequence[Node], document: Document) -> tuple[Availability, Evidence] | None:
    """Stock from microdata, an icon's label, or the item's own attributes (WooCommerce writes it as a class)."""
    for root in nodes:
        for node in root.iter("link", "meta", "img", "span", "i", "input", "svg", "div"):
            if node.get("itemprop") == "availability":
                text, source = node.get("href") or node.get("content") or "", "microdata"
            else:
                text, source = _icon_label(node), "page"
                if not text or not (_PHRASES.whole(text) or composed_state(text)):
                    continue
                if _is_unseen(node, document) or _is_choice(node):
                    continue
            if state := availability_of(text):
                return state, Evidence(source, text, node)
        if (text := root.get("data-availability") or root.get("data-stock") or "") and (state := availability_of(text)):
            return state, Evidence("page", text, root)
        for pattern, state in _MARKS:
            if found := pattern.search(marks_of(root)):
                return state, Evidence("page", found[0].strip(), root)
    return None


def _is_unseen(icon: Node, document: Document) -> bool:
    """An <svg> has no text and so always counts as hidden; its parent tells."""
    holder = icon.getparent() if icon.tag == "svg" else icon
    return holder is None or is_hidden(holder, document)


def _icon_label(node: Node) -> str:
    if node.tag == "input":
        return node.get("value", "") if node.get("type") in ("submit", "button") else ""
    return node.get("alt") or node.get("title") or node.get("aria-label") or ""


@lru_cache(maxsize=4096)
def _said(text: str) -> tuple[Availability | None, int]:
    """The state that `text` names, and how many other words it has. What is yet to come is not in stock."""
    state, others = _named(text)
    if state == "InStock" and (promise := _promise(text)):
        return "OutOfStock" if promise == "again" else None, others
    return state, others


def is_promised(text: str) -> bool:
    """Whether a text speaks of stock only as yet to come: "Expected in stock 12 March"."""
    return _promise(text) is not None


@lru_cache(maxsize=4096)
def _promise(text: str) -> str | None:
    """ "again" for what is to come back, and so is sold out; "later" for what may be on order or not yet released."""
    found = None
    for clause in _STATEMENT_END.split(text[:MAX_TEXT]):
        tokens = tokens_of(clause)
        hits = _TENSES.find(tokens)
        meanings = {hit.meaning for hit in hits}
        if (said := next((hit for hit in hits if hit.meaning in _PRESENT), None)) is None:
            continue
        # "Available in 3 days" is a time of delivery; "in stock in 3 days" is not.
        is_waiting = said.meaning == "InStock" and any(hit[:2] == ("within", said.end) for hit in hits)
        is_timed = is_waiting or ("again" in meanings and "within" in meanings)
        if "delivery" in meanings or not ("later" in meanings or is_timed or names_a_day(clause)):
            return None
        found = "again" if "again" in meanings else found or "later"
    return found


def _named(text: str) -> tuple[Availability | None, int]:
    if not _PARTS.find(tokens := tokens_of(text)):
        return None, 0
    if composed := composed_state(text):
        return composed, 0
    if len(parts := _SEPARATOR.split(text[:MAX_TEXT])) > 1:  # "$5 · Available · 4 stars"
        said = dict(map(_said, parts))
        return next(((state, said[state]) for state in _STATES if state in said), (None, 0))
    hits = _PHRASES.find(tokens)
    if all(hit.meaning in ("Available", "InStock") for hit in hits) and not _NONE_LEFT.search(text[:MAX_TEXT]):
        # "Only 3 left, ships tomorrow". A bare "available" may be taken back by what follows.
        opening, *rest = _CLAUSE_END.split(text[:MAX_TEXT], maxsplit=1)
        if rest and len(tokens_of(opening)) > 1 and (composed := composed_state(opening)):
            return composed, len(tokens_of(rest[0]))
    if not hits:
        return ("InStock", 0) if _is_ready_shortly(tokens) else (None, 0)
    others = len(tokens) - sum(hit.end - hit.start for hit in hits)
    meanings = {hit.meaning for hit in hits}
    if meanings <= {"InStock", "Available"} and others < 4 and _is_negated(tokens, hits[0].start):
        return "OutOfStock", others
    if "0" in text or ":" in text:
        meanings |= {"OutOfStock"} if _NONE_LEFT.search(text) else set()
    # "Available", "12 available" and "lieferbar in 2-3 Tagen" speak of stock; "5 finishes available" does not.
    if meanings == {"Available"} and others <= 1 + (0 if hits[0].start else 2 * tokens.count("#")):
        meanings.add("InStock")
    if meanings == {"Available"} and not hits[0].start and _names_short_time(tokens):
        meanings.add("InStock")
    return next((state for state in _STATES if state in meanings), None), others


@lru_cache(maxsize=4096)
def composed_state(text: str) -> Availability | None:
    """What a line says that has only words about stock: "not" and "on the shelf", or "only", a number and "left"."""
    tokens = tokens_of(text)
    if len(tokens) > MAX_COMPOSED or not _PARTS.whole(text):
        return None
    parts = {hit.meaning for hit in _PARTS.find(tokens)} - {"filler"}
    if not parts.isdisjoint(("OutOfStock", "PreOrder", "Unknown")):
        return next((state for state in _STATES if parts - {"stock", "Available"} == {state}), None)
    is_counted, is_there = "#" in tokens, not parts.isdisjoint(("InStock", "Available", "ready"))
    if "not" in parts:
        # In "No. 5 in stock" the word numbers something.
        return "OutOfStock" if not is_counted and (is_there or parts & {"stock", "left"}) else None
    is_quantity = "stock" in parts or "left" in parts or {"few", "pieces"} <= parts
    if is_there or (is_quantity and ("few" in parts or (is_counted and parts != {"stock"}))):
        return "OutOfStock" if _ZERO.fullmatch(text) else "InStock"
    return None


def _names_short_time(tokens: tuple[str, ...]) -> bool:
    return any(one == "#" and other in SHORT_TIMES for one, other in pairwise(tokens[:MAX_OTHER_WORDS]))


def _is_ready_shortly(tokens: tuple[str, ...]) -> bool:
    """As in "Versandfertig in 1-2 Tagen"."""
    is_timed = len(tokens) <= MAX_OTHER_WORDS and _names_short_time(tokens)
    return is_timed and any(hit.meaning == "ready" and not hit.start for hit in _PARTS.find(tokens))


def _is_denial(text: str) -> bool:
    """Whether a text says by its own "not" that there is none, which no word around it can undo."""
    return composed_state(text) == "OutOfStock" and any(hit.meaning == "not" for hit in _PARTS.find(tokens_of(text)))


def _is_negated(tokens: tuple[str, ...], start: int) -> bool:
    """Whether "not" stands just before a phrase. In "No. 5 in stock" it numbers something."""
    before = tokens[max(0, start - 2) : start]
    return "#" not in before and not NEGATIONS.isdisjoint(before)


def _is_choice(node: Node) -> bool:
    parent = node.getparent()
    if node.tag in ("option", "label") or (parent is not None and parent.tag == "label"):
        return True
    if parent is not None and parent.tag == "li" and (sizes := parent.getparent()) is not None:
        return bool(_CHOICE_MARK.search(marks_of(node) + marks_of(parent)) or " sizes " in marks_of(sizes))
    return bool(_CHOICE_MARK.search(marks_of(node) + ("" if parent is None else marks_of(parent))))
