"""The Product fields of a grid's cards."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from extractor.dom.document import Document, Node
from extractor.dom.text import HEADING_TAGS, Piece, fold, has_more_children, marks_of, pieces_of
from extractor.dom.urls import without_tracking
from extractor.extractors.result import Evidence, Record
from extractor.locales.products import BY
from extractor.records.labels import FIELD_WORDS, card_stock, card_word, is_product_link
from extractor.records.names import Text, choose_names, in_full, texts_of
from extractor.records.prices import label_by_place, own_prices
from extractor.records.shapes import Run
from extractor.records.survey import products_linked, scripted_link
from extractor.records.tables import Tables, cell_value, read_cells
from extractor.values.currency import currency_of
from extractor.values.images import has_backdrop, image_of
from extractor.values.money import Price, choose_prices, prices_in
from extractor.values.rating import Reviews
from extractor.values.stock import availability_in, marked_availability

MAX_BRAND = 40
MIN_IMAGE_SIDE = 40

_LABELLED = re.compile(r"([^\d:：#]{2,24}?)(?:\s?[:：#]\s?|\.? (?=\S*\d))(.*)")
_BETWEEN_FACTS = re.compile(
    r"[·•|｜]|\s[/–—-]\s"
    r"|[,;]\s(?=[^:,;]{2,24}:|\D{2,24}\s\S*\d)|[(（](?=[^\d()]{2,24}[:： ]\S*\s?\S*\d)|(?<=\d)[)）]"
    r"|(?<=\d)\s(?=(?:EAN|GTIN|UPC|JAN|ISBN)\b)"
)
_CODE = re.compile(r"[A-Za-z0-9][\w./-]{1,39}")
_ICON = re.compile(r"icon|badge|logo|swatch|rating|stars?[ ._-]|flag|sprite|wishlist|energy|sticker")
# Fields whose bare value ("4.5", "yes") means something only after a term or a colon.
_TERMS = ("rating", "review_count", "availability")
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
        return {card_word(piece.text) for piece in self.pieces}

    @property
    def explains_no_price(self) -> bool:
        return "availability" in self.record.values or "no price" in self.words

    def put(self, field: str, value: object, raw: str | None, node: Node) -> None:
        if value and field not in self.record.values:
            self.record.values[field] = value
            self.record.evidence[field] = Evidence("page", raw, node)


def read_cards(runs: Sequence[Run], document: Document) -> list[Card]:
    """The cards that have a name."""
    tables = Tables()
    cards = [_start(run, document, tables) for run in runs if not tables.is_heading_row(run[0])]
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
    pieces = pieces_of(run, document)
    cells = tables.cells_of(run[0]) if len(run) == 1 else []
    record = Record({}, nodes=list(run))
    prices = read_cells(cells, record, document) if cells else None
    prices = prices_in(pieces, document) if prices is None else prices
    own = own_prices(prices, run)
    texts = texts_of(run, pieces, prices)
    if cells:
        fields = {node: column.field for column, cell in cells for node in cell.iter("*")}
        for text in texts:
            field = fields.get(text.node)
            text.score += {"name": 8, "description": 2, None: 0}.get(field, -8)
            text.role = "description" if field == "description" else text.role
    return Card(record, pieces, own, texts)


def _finish(card: Card, shown: Text, document: Document) -> None:
    run, record = card.record.nodes, card.record
    name = in_full(shown, run, card.pieces)
    card.put("name", name.text, name.text, name.node)
    in_name = set(shown.node.iter("*")) if shown.role != "label" else set()
    _put_prices(card, shown, in_name, document)
    rest = [piece for piece in card.pieces if piece.node not in in_name or fold(piece.text) not in shown.text]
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
            return state, Evidence("page", fold(piece.text), piece.node)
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
    """The name's link, else the one that the card repeats most, else an address kept for a script."""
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


@lru_cache(maxsize=4096)
def _label_and_value(text: str) -> tuple[str | None, str]:
    text = fold(text.replace("】", ":").replace("【", ""))
    if len(text) > 70:
        return None, ""
    found = _LABELLED.fullmatch(text)
    if found and (field := FIELD_WORDS.whole(found[1] + " #" * ("#" in text))):
        return field, found[2].strip(" :#")
    return (None if any(map(str.isdigit, text)) else FIELD_WORDS.whole(text)), ""


def _parts_of(text: str) -> list[str]:
    """The facts of a line such as "Ansa · SKU A-12"."""
    return [part for part in _BETWEEN_FACTS.split(text) if part.strip()]


def _put_labelled(card: Card, pieces: Sequence[Piece]) -> None:
    """Values that follow their label: "SKU: A-12", or a <dt> and its <dd>."""
    pieces = [piece._replace(text=part) for piece in pieces for part in _parts_of(piece.text)]
    for index, piece in enumerate(pieces):
        field, value = _label_and_value(piece.text)
        if field not in ("sku", "brand", "gtin") and not (field in _TERMS and _is_term(piece)):
            continue
        if not value and index + 1 < len(pieces):
            piece = pieces[index + 1]
            value = fold(piece.text).strip(" :")
        if field in _TERMS:
            card.put(field, cell_value(field, value), value, piece.node)
            continue
        if field == "gtin":
            value = value.replace("-", "")
            valid = value.isdecimal() and len(value) in (8, 12, 13, 14)
        else:
            valid = len(value) <= MAX_BRAND if field == "brand" else bool(_CODE.fullmatch(value))
        if valid:
            card.put(field, value, fold(piece.text), piece.node)


def _is_term(label: Piece) -> bool:
    return label.node.tag in ("dt", "th") or ":" in label.text or "：" in label.text


def _put_marked(card: Card, name: Text) -> None:
    """Values that class names or data attributes point out."""
    for text in card.texts:
        if text is name or text.text == name.text:
            continue
        if text.role == "brand" and len(text.text) <= MAX_BRAND and not _label_and_value(text.text)[0]:
            card.put("brand", _maker_in(text.text), text.text, text.node)
        elif text.role == "sku" and _CODE.fullmatch(text.text) and not _label_and_value(text.text)[0]:
            card.put("sku", text.text, text.text, text.node)
        elif text.role == "description":
            card.put("description", text.text, text.text, text.node)
    root = card.record.nodes[0]
    for node in (root, *root[:3], *root.iter("a", "button")):
        if any(key.startswith("data-") for key in node.attrib):
            for field, attributes in (("sku", _SKU_ATTRIBUTES), ("brand", _BRAND_ATTRIBUTES)):
                for attribute in attributes:
                    card.put(field, fold(node.get(attribute, "")), node.get(attribute), node)


def _maker_in(line: str) -> str:
    """The name in "by Ansa · A-12". "De Buyer" and "Van Dal" keep their capitalised first word."""
    line = _BETWEEN_FACTS.split(line)[0].strip(" []【】")
    first, _, rest = line.partition(" ")
    return rest if rest and (first in BY or first == "By" or FIELD_WORDS.whole(first) == "brand") else line


def _repeats(line: str, name: str) -> bool:
    """Whether a line of several parts is only the name again, whole or cut short: "Trail Boots - Women's"."""
    return bool(_BETWEEN_FACTS.search(line)) and name.startswith(line.lower().rstrip(".…"))


def _brands_by_place(cards: Sequence[Card]) -> None:
    """A short line with no telling class is the brand if, in nearly every card, the name starts with it."""
    opening: Counter[tuple[str, ...]] = Counter()
    for card in cards:
        name = card.record.values["name"].lower()
        plain = (text for text in card.texts if text.role in ("", "sku") and not _repeats(text.text, name))
        opening.update({text.slot for text in plain if name.startswith(_maker_in(text.text).lower() + " ")})
    for slot, count in opening.most_common(1):
        if count >= 0.8 * len(cards):
            for card in cards:
                for text in card.texts:
                    brand = _maker_in(text.text) if text.slot == slot else ""
                    if len(brand) <= MAX_BRAND and brand != card.record.values["name"]:
                        card.put("brand", brand, text.text, text.node)
