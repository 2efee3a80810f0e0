"""Whether a grid that was read is a shop's list of products, and whether that is beyond doubt."""

from __future__ import annotations

from statistics import median

from extractor.dom.document import Document, Node
from extractor.dom.text import has_more_children, lines_of, pieces_of
from extractor.dom.urls import same_site
from extractor.records import zones
from extractor.records.addresses import is_product_address
from extractor.records.cards import Card
from extractor.records.furniture import is_collection
from extractor.records.groups import Grid
from extractor.records.labels import FIELD_WORDS
from extractor.records.lone import is_later_page, is_lone_product
from extractor.structured import of_type
from extractor.values.money import choose_prices, find_prices
from extractor.values.price_roles import is_starting_price

FEW_CARDS = 3
MANY_CARDS = 12
SAMPLE = 20
# Lengths of text, in characters.
SHORT_LINE = 80
PARAGRAPH = 250
PROSE_CARD = 600
SHOP_BLURB = 1000
# A strip this long, on a page with no other grid, is the main grid under a misleading name.
FEWEST = {zones.CAROUSEL: 13, zones.STRIP: 21, zones.SIDE: 4, zones.HIDDEN: 4}


def fewest_cards(grid: Grid, document: Document) -> int:
    """How long a grid must be to count, where it stands. Some categories are laid out as sliders alone."""
    if grid.weight == zones.CAROUSEL and grid.linked and grid.pictured and is_collection(document):
        return FEW_CARDS + 1
    return FEWEST.get(grid.weight, 1)


def is_catalogue(cards: list[Card], grid: Grid, document: Document) -> bool:
    """False for what only has a grid's form: teasers and comments that mention money, fees in an article."""
    if len(cards) < fewest_cards(grid, document) or not _states_prices(cards, grid):
        return False
    if not grid.linked and _is_bill(cards, grid):
        return False
    sample = cards[:SAMPLE]
    on_site = sum(same_site(card.record.values.get("url", ""), document.url) for card in sample)
    own = grid.linked and 2 * on_site > len(sample)
    length = median(map(_length, sample))
    if len(cards) > FEW_CARDS and own and grid.pictured and grid.weight >= zones.SIDE and len(grid.runs[0]) == 1:
        return length < 5 * PROSE_CARD
    if length > PROSE_CARD or (len(cards) == 1 and not is_lone_product(cards[0], document)):
        return False
    if not own and median(map(_longest_line, sample)) > PARAGRAPH:
        return False
    return (own and grid.pictured and is_collection(document)) or _outweighs_prose(cards, own, document)


def is_beyond_doubt(cards: list[Card], grid: Grid, document: Document) -> bool:
    explained = sum("price" in card.record.values or card.explains_no_price for card in cards)
    unpriced = not any("price" in card.record.values for card in cards)
    least = zones.SIDE if len(cards) >= MANY_CARDS else zones.PROMOTED
    if unpriced or grid.weight < least or explained < 0.7 * len(cards):
        return False
    if len(cards) > FEW_CARDS:
        return grid.linked or grid.pictured or grid.headed or grid.runs[0][0].tag == "tr"
    return grid.weight == zones.MAIN and grid.linked and (len(cards) > 1 or is_later_page(document.url))


def has_own_price(title: Node | None, loose: list[Node], grid: Grid, document: Document) -> bool:
    """Whether one of the `loose` prices stands between the page's title and the grid, as on a product's own page."""
    first = grid.runs[0][0]
    outside = set(loose) - set(first.iterancestors())
    after_title = False
    for node in document.root.iter("*") if outside and title is not None else ():
        after_title = after_title or node is title
        if node is first:
            break
        if after_title and node in outside and _is_plain_price(node, grid, document):
            return True
    return False


def prose_of(document: Document, apart: set[Node]) -> int:
    """The length of the page's running text, without the elements `apart`."""
    main = next(document.root.iter("main"), document.root)
    total = 0
    for line in lines_of([piece for piece in pieces_of([main]) if piece.node not in apart]):
        lengths = [len(piece.text.strip()) for piece in line]
        total += sum(lengths) if sum(lengths) > SHORT_LINE and max(lengths) > SHORT_LINE * 0.6 else 0
    return total


def _states_prices(cards: list[Card], grid: Grid) -> bool:
    """Whether most prices stand alone, and not in sentences. A sold-out card needs none."""
    priced = stated = 0
    for card in cards:
        if price := choose_prices(card.prices)[0]:
            priced += 1
            stated += not price.in_prose or (not grid.linked and _length(card) < SHORT_LINE)
        else:
            stated += card.explains_no_price
    # Makers show a price on the few things that they sell themselves.
    share = 6 if grid.linked and grid.pictured and priced >= FEW_CARDS else 3
    return stated * share > len(cards) and stated >= 0.6 * priced


def _is_bill(cards: list[Card], grid: Grid) -> bool:
    """Whether the cards say the same over and over, or their names are words such as "Shipping" and "Total"."""
    names = [card.record.values["name"] for card in cards]
    # The sizes of several products repeat their names too, but under a heading, and with a size beside each.
    said = {tuple(text.text for text in card.texts) for card in cards} if grid.headed else set(names)
    return 2 * len(said) <= len(names) or any(map(FIELD_WORDS.whole, names[:FEW_CARDS] + names[-1:]))


def _outweighs_prose(cards: list[Card], own: bool, document: Document) -> bool:
    """Thin evidence counts only where the cards are much of what the page has to say."""
    prose = prose_of(document, {piece.node for card in cards for piece in card.pieces})
    if prose > SHOP_BLURB // 3 and of_type(document, "NewsArticle", *(() if own else ("Article", "BlogPosting"))):
        return False
    said = sum(min(_length(card), PARAGRAPH) for card in cards)
    return prose < (8 * said + SHOP_BLURB if own else said + PARAGRAPH)


def _is_plain_price(node: Node, grid: Grid, document: Document) -> bool:
    """Whether `node` shows a price, and not a filter's range or a sentence about one."""
    if node.tag in ("a", "label") or next(node.iterancestors("a", "label", "li"), None) is not None:
        return False
    parent = node.getparent()
    whole = parent is None or has_more_children(parent, 4) or any(map(str.isdigit, node.text or ""))
    prices = find_prices([node if whole or parent is None else parent], document)
    price = choose_prices(prices)[0]
    if price and grid.weight == zones.MAIN and grid.linked and is_starting_price(price.wording):
        return is_product_address(document.url)
    return price is not None and not price.in_prose and all(one.label != "range" for one in prices)


def _length(card: Card) -> int:
    return sum(len(piece.text.strip()) for piece in card.pieces)


def _longest_line(card: Card) -> int:
    return max((sum(len(piece.text.strip()) for piece in line) for line in lines_of(card.pieces)), default=0)
