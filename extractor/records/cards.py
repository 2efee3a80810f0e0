"""The Product fields of a grid's cards."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from extractor.dom.document import Document, Node
from extractor.dom.lines import lines_in
from extractor.dom.pairs import pairs_in
from extractor.dom.tables import Tables, is_row
from extractor.dom.text import HEADING_TAGS, Piece, fold, has_more_children, marks_of, pieces_of, text_of
from extractor.dom.urls import without_tracking
from extractor.extractors.result import Evidence, Record
from extractor.records.labels import (
    MAX_BRAND,
    Column,
    card_field,
    card_stock,
    card_word,
    column_field,
    column_of,
    field_value,
    labelled_value,
    maker_in,
)
from extractor.records.links import is_product_link, products_linked, scripted_link
from extractor.records.names import Text, choose_names, in_full, texts_of
from extractor.records.prices import label_by_place, own_prices
from extractor.records.shapes import Run
from extractor.records.survey import shows_price
from extractor.values.currency import currency_of
from extractor.values.images import has_backdrop, image_of
from extractor.values.money import Price, choose_prices, find_prices, prices_in
from extractor.values.price_roles import condition_of
from extractor.values.rating import Reviews
from extractor.values.stock import availability_in, marked_availability

MIN_IMAGE_SIDE = 40

_CODE = re.compile(r"[A-Za-z0-9][\w./-]{1,39}")
_ICON = re.compile(r"icon|badge|logo|swatch|rating|stars?[ ._-]|flag|sprite|wishlist|energy|sticker")
_SKU_ATTRIBUTES = ("data-sku", "data-product-sku", "data-product_sku")
_BRAND_ATTRIBUTES = ("data-brand", "data-product-brand", "data-vendor")


@dataclass(slots=True)
class Card:
    """A card's record, and what the grid needs to know in order to keep or drop it."""

    record: Record
    pieces: list[Piece]
    prices: list[Price]
    texts: list[Text]

    @property
    def words(self) -> set[str | None]:
        """The kinds of set phrase that the card shows, such as "sponsored"."""
        return {card_word(piece.text) for piece in self.pieces if " brand " not in marks_of(piece.node)}

    @property
    def explains_no_price(self) -> bool:
        return "availability" in self.record.values or "no price" in self.words

    def put(self, field: str, value: object, raw: str | None, node: Node) -> None:
        if value not in (None, "") and field not in self.record.values:
            self.record.values[field] = value
            self.record.evidence[field] = Evidence("page", raw, node)


def read_cards(runs: Sequence[Run], document: Document) -> list[Card]:
    """The cards that have a name."""
    tables = Tables(column_field)
    cards = [_start(run, document, tables) for run in runs if not _is_heading_row(run[0], tables)]
    label_by_place([card.prices for card in cards])
    products = len({_product_of(card) for card in cards})
    for card, name in zip(cards, choose_names([card.texts for card in cards], products), strict=True):
        if name is not None:
            _finish(card, name, document)
    cards = [card for card in cards if "name" in card.record.values]
    _brands_by_place(cards)
    return cards


def _product_of(card: Card) -> object:
    """What the cards for one product's sizes or colours share: their links, or else their headings."""
    headings = tuple(text.text for text in card.texts if text.node.tag in HEADING_TAGS)
    return products_linked(card.record.nodes) or headings or id(card)


def _start(run: Run, document: Document, tables: Tables) -> Card:
    card = Card(Record({}, nodes=list(run)), pieces_of(run, document), [], [])
    headed = list(tables.cells_of(run[0])) if len(run) == 1 else []
    if asides := _conditional_cells(headed):
        card.pieces = [piece for piece in card.pieces if piece.node not in asides]
    cells = [(column_of(heading), cell) for heading, cell in headed if cell not in asides]
    fields = {column.field for column, _ in cells}
    if not is_row(run[0]) and not {"name", "price"} <= fields:
        cells, fields = [], set()
    prices = _read_cells(card, cells, document)
    if "total" in fields:  # a cart or an invoice
        prices = []
    elif fields.isdisjoint(("price", "regular_price")):
        prices = prices_in(card.pieces, document)
    card.prices, card.texts = own_prices(prices, run), texts_of(run, card.pieces, prices)
    columns = {node: column.field for column, cell in cells for node in cell.iter("*")}
    for text in card.texts if cells else ():
        text.score += {"name": 8, "description": 2, None: 0}.get(field := columns.get(text.node), -8)
        text.role = "description" if field == "description" else text.role
    return card


def _conditional_cells(cells: list[tuple[str, Node]]) -> set[Node]:
    """The elements of the price cells under "Members" or "10+", in a row that has a price under another heading."""
    if not any(condition_of(heading) for heading, _ in cells):
        return set()
    priced = [(heading, cell) for heading, cell in cells if column_field(heading) != "name" and shows_price(cell)]
    plain = {column_field(heading) for heading, _ in priced if not condition_of(heading)} - {"other"}
    # A used copy beside a list price is still what the shop sells.
    kept = (None,) if plain - {"regular_price"} else (None, "lower", "net", "unit", "quantity")
    return {node for heading, cell in priced if plain and condition_of(heading) not in kept for node in cell.iter()}


def _read_cells(card: Card, cells: list[tuple[Column, Node]], document: Document) -> list[Price]:
    """Put the labelled cells of a table's row into the card, and return the prices in its columns for them."""
    prices: list[Price] = []
    has_price = any(column.field == "price" for column, _ in cells)
    for column, cell in cells:
        if column.field in ("price", "regular_price"):
            prices += (_in_column(price, column, has_price) for price in find_prices([cell], document, bare=True))
        elif column.field:
            lines = [line.text for line in lines_in([cell], document)]
            if column.field == "sku" and len(lines) > 1:  # under "Name / code", the line with a digit and no space
                lines = [line for line in lines if " " not in line and any(map(str.isdigit, line))][:1]
            text = " ".join(lines)
            is_whole = column.field in ("sku", "brand") and text.strip("-–—") and len(text) <= MAX_BRAND
            card.put(column.field, text if is_whole else field_value(column.field, text), text, cell)
    return prices


def _in_column(price: Price, column: Column, has_price_column: bool) -> Price:
    price = replace(price, symbol=price.symbol or column.sign)
    if price.role == "current" and column.field == "regular_price" and has_price_column:
        return replace(price, role="regular", label="list")
    return replace(price, role="other", label="net") if price.role == "current" and column.net else price


def _is_heading_row(row: Node, tables: Tables) -> bool:
    cells = (text_of(cell) for heading, cell in tables.cells_of(row) if column_field(heading) == "price")
    return any(
        column_field(text) == "price" and not (re.search(r"\d", text) or card_word(text) == "no price")
        for text in cells
    )


def _finish(card: Card, shown: Text, document: Document) -> None:
    run, record = card.record.nodes, card.record
    name = in_full(shown, run, card.pieces)
    card.put("name", name.text, name.text, name.node)
    in_name = set(shown.node.iter("*")) if shown.role != "label" else set()
    _put_prices(card, shown, in_name, document)
    rest = [piece for piece in card.pieces if piece.node not in in_name or piece.text not in shown.text]
    reviews = Reviews(run, document, rest)
    stock = availability_in(rest) or marked_availability(run, document) or _stock_line(rest)
    for field, found in (("availability", stock), ("rating", reviews.rating()), ("review_count", reviews.count())):
        if found and field not in record.values:
            record.values[field], record.evidence[field] = found
    _put_url(card, name, document)
    _put_image(card, document)
    _put_labelled(card, rest)
    _put_marked(card, shown)


def _stock_line(pieces: Sequence[Piece]) -> tuple[str, Evidence] | None:
    for piece in pieces:
        if state := card_stock(piece.text):
            return state, Evidence("page", piece.text, piece.node)
    return None


def _put_prices(card: Card, name: Text, in_name: set[Node], document: Document) -> None:
    outside = [price for price in card.prices if price.node not in in_name or price.raw not in name.text]
    price, regular = choose_prices(outside)
    if price:
        card.put("price", price.amount, price.raw, price.node)
        card.put("currency", currency_of(price.symbol, document), price.symbol or price.raw, price.node)
    if regular:
        card.put("regular_price", regular.amount, regular.raw, regular.node)


def _put_url(card: Card, name: Text, document: Document) -> None:
    """The name's link, else the one that the card repeats most, else a URL kept for a script."""
    run = card.record.nodes
    link, href = name.link, None
    if link is None:
        links = [node for root in run for node in root.iter("a") if is_product_link(node.get("href", ""))]
        side = {text.link for text in card.texts if text.role in ("brand", "extra")}
        links = [node for node in links if node not in side]
        counts = Counter(node.get("href") for node in links)
        link = max(links, key=lambda node: counts[node.get("href")], default=None)
    if link is None:
        link, href = run[0], scripted_link(run[0])
    if url := document.resolve(href := href or link.get("href")):
        card.put("url", without_tracking(url), href, link)


def _put_image(card: Card, document: Document) -> None:
    run = card.record.nodes
    images = [node for root in run for node in root.iter("img", "picture") if not _is_icon(node)]
    for node in images or (
        node for root in run for node in root.iter("div", "a", "span", "figure") if has_backdrop(node)
    ):
        if url := image_of(node, document):
            card.put("image", url, url, node)
            return


def _is_icon(image: Node) -> bool:
    width, source, parent = image.get("width", ""), image.get("src", ""), image.getparent()
    if width.isdecimal() and len(width) < 3 and 1 < int(width) < MIN_IMAGE_SIDE:
        return True
    if _ICON.search(marks_of(image)) or (
        parent is not None and not has_more_children(parent, 2) and _ICON.search(marks_of(parent))
    ):
        return True
    return bool(re.search("/(?:icons?|badges?|flags?)/", source[:200])) or bool(card_word(image.get("alt", "")))


def _put_labelled(card: Card, pieces: Sequence[Piece]) -> None:
    """Values that follow their label: "SKU: A-12", or a <dt> and its <dd>."""
    for pair in pairs_in(pieces, card_field):
        if pair.form != "column" and (field := card_field(pair.label)):
            card.put(field, labelled_value(field, pair), pair.value, pair.node)


def _put_marked(card: Card, name: Text) -> None:
    """Values that class names or data attributes point out."""
    for text in card.texts:
        if text is name or text.text == name.text:
            continue
        if text.role == "brand" and len(text.text) <= MAX_BRAND and not _has_label(text):
            card.put("brand", maker_in(text.text), text.text, text.node)
        elif text.role == "sku" and _CODE.fullmatch(text.text) and not _has_label(text):
            card.put("sku", text.text, text.text, text.node)
        elif text.role == "description":
            card.put("description", text.text, text.text, text.node)
    root = card.record.nodes[0]
    for node in (root, *root[:3], *root.iter("a", "button")):
        if any(key.startswith("data-") for key in node.attrib):
            for field, attributes in (("sku", _SKU_ATTRIBUTES), ("brand", _BRAND_ATTRIBUTES)):
                for attribute in attributes:
                    card.put(field, fold(node.get(attribute, "")), node.get(attribute), node)


def _has_label(text: Text) -> bool:
    return bool(card_field(text.text) or pairs_in([Piece(text.text, text.node)], card_field))


def _repeats(line: str, name: str) -> bool:
    """Whether a line of several parts is only the name again, whole or cut short: "Trail Boots - Women's"."""
    return maker_in(line) != line and name.startswith(line.lower().rstrip(".…"))


def _brands_by_place(cards: Sequence[Card]) -> None:
    """A short line with no telling class is the brand if, in nearly every card, the name starts with it."""
    opening: Counter[tuple[str, ...]] = Counter()
    for card in cards:
        name = card.record.values["name"].lower()
        plain = (text for text in card.texts if text.role in ("", "sku") and not _repeats(text.text, name))
        opening.update({text.slot for text in plain if name.startswith(maker_in(text.text).lower() + " ")})
    for slot, count in opening.most_common(1):
        if count >= 0.8 * len(cards):
            for card in cards:
                for text in card.texts:
                    brand = maker_in(text.text) if text.slot == slot else ""
                    if len(brand) <= MAX_BRAND and brand != card.record.values["name"]:
                        card.put("brand", brand, text.text, text.node)
