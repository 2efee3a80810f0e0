"""What the small texts of a listing are: buttons, badges, field labels and table headings."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from extractor.dom.document import Node
from extractor.dom.text import text_of
from extractor.locales.listings import CARD_STOCK, CARD_WORDS, FIELD_LABELS
from extractor.locales.products import BRAND_LABELS, GTIN_LABELS, SKU_LABELS
from extractor.locales.stock import STOCK
from extractor.values.amounts import is_sign
from extractor.values.phrases import Phrases, tokens_of
from extractor.values.price_roles import is_net, label_before

MAX_LABEL = 60
MAX_COLUMNS = 60
MAX_DRAWN_COLUMNS = 12

_CARD_WORDS = Phrases(CARD_WORDS | STOCK)
_CARD_STOCK = Phrases(CARD_STOCK)
_ON_PRODUCT_PAGES = {"sku": SKU_LABELS, "gtin": GTIN_LABELS, "brand": BRAND_LABELS}
FIELD_WORDS = Phrases(
    {field: "|".join((labels, *_ON_PRODUCT_PAGES.get(field, ()))) for field, labels in FIELD_LABELS.items()}
)
_ACTION_LINK = re.compile(
    r"^(?:#(?![/!])|javascript:|mailto:|tel:|$)|add[-_]?to[-_]?(?:cart|basket|bag|wish)|[?&](?:add|buy|buy_now)="
    r"|action=(?:add|buy)|cart/add",
    re.I,
)
_SERVICE_LINK = re.compile(
    r"(?:^|/)(?:cart|basket|warenkorb|panier|checkout|wishlist|(?:product_)?compare|login)(?:\.\w+)?(?:[/?]|$)", re.I
)


class Column(NamedTuple):
    """A table column: the field that its heading names, and the currency sign in the heading."""

    field: str | None
    sign: str | None = None
    net: bool = False


@lru_cache(maxsize=4096)
def card_word(text: str) -> str | None:
    """What a text is if it is only a button's or badge's wording: a key of CARD_WORDS or of STOCK."""
    return _CARD_WORDS.whole(text) if len(text.strip()) <= MAX_LABEL else None


@lru_cache(maxsize=4096)
def card_stock(text: str) -> str | None:
    """The stock that a whole line of a card implies. "120 sold" counts sales."""
    tokens = tokens_of(text) if len(text) <= MAX_LABEL else ()
    hits = _CARD_STOCK.find(tokens)
    return hits[0].meaning if hits and hits[0].end - hits[0].start == len(tokens) else None


@lru_cache(maxsize=1024)
def is_page_link(href: str) -> bool:
    """Whether a link leads to a page, and does not run a script or buy something."""
    return not _ACTION_LINK.search(href.strip()[:500])


@lru_cache(maxsize=1024)
def is_product_link(href: str) -> bool:
    """Whether a link could be a product's, with no name on it to say so: not the cart's or a wish list's."""
    return is_page_link(href) and not _SERVICE_LINK.search(href[:500])


def is_row(node: Node) -> bool:
    return node.tag == "tr" or node.get("role") == "row"


def table_of(row: Node) -> Node | None:
    """The table around a row, be it a <table> or an element in that role."""
    if row.tag == "tr":
        return next(row.iterancestors("table"), None)
    return next((node for node in islice(row.iterancestors(), 3) if node.get("role") in ("table", "grid")), None)


def columns_of(table: Node) -> list[Column]:
    """The table's columns by their headings; empty if its first rows hold no headings."""
    for row in islice(filter(is_row, table.iter("*")), 3):
        if 1 < len(row) <= MAX_COLUMNS and table_of(row) is table:
            if any(next(cell.iter("table"), None) is not None for cell in row):
                break
            columns = [column for cell in row for column in [_column(text_of(cell))] * span_of(cell)]
            named = sum(column.field is not None for column in columns)
            if named > 1 or (named and all(cell.tag == "th" for cell in row)):
                return columns
    return _columns_in_cells(table)


def _columns_in_cells(table: Node) -> list[Column]:
    """Tables made for narrow screens repeat each heading in an attribute of its cells, and may have no others."""
    row = next(table.iter("tr"), ())
    labels = [cell.get("data-label") or cell.get("data-th") or cell.get("data-title") or "" for cell in row]
    columns = list(map(_column, labels[:MAX_COLUMNS]))
    return columns if any(column.field == "price" for column in columns) else []


def columns_over(parent: Node) -> list[Column]:
    """The columns of a table drawn with plain elements, from the line of headings over the children of `parent`."""
    for row in (parent[0], parent.getprevious()):
        if row is not None and 2 < len(row) <= MAX_DRAWN_COLUMNS and not any(len(cell) > 1 for cell in row):
            texts = [text_of(cell) for cell in row]
            columns = [] if re.search(r"\d", "".join(texts)) else list(map(_column, texts))
            if {"price", "name"} <= {column.field for column in columns}:
                return columns
    return []


def is_price_heading(cell: Node) -> bool:
    text = text_of(cell)
    return not re.search(r"\d", text) and card_word(text) != "no price" and _column(text).field == "price"


def span_of(cell: Node) -> int:
    span = cell.get("colspan", "1")
    return min(int(span), MAX_COLUMNS) if span.isdecimal() and len(span) < 4 else 1


@lru_cache(maxsize=1024)
def _column(heading: str) -> Column:
    tokens = tokens_of(heading)
    hits = FIELD_WORDS.find(tokens) if len(heading) <= MAX_LABEL and not re.search(r"\d\d", heading) else []
    sign = next(filter(is_sign, re.split(r"[\s()\[\],/（）]+", heading[:MAX_LABEL])), None)
    if not hits:
        return Column("price" if sign and len(tokens) < 3 else None, sign)
    # In "Product price" or "Item weight" the other word is the one that tells.
    field = next((hit.meaning for hit in hits if hit.meaning != "name"), "name")
    if field == "price" and label_before(heading) in ("was", "list"):
        field = "regular_price"
    if field == "name" and len(tokens) > sum(hit.end - hit.start for hit in hits):
        return Column(None)
    return Column(field, sign, is_net(heading))
