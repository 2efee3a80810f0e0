"""Whether a grid that was read is a shop's list of products, and whether that is beyond doubt."""

from __future__ import annotations

import re
from statistics import median

from extractor.dom.document import Document, Node
from extractor.dom.text import has_more_children, lines_of, mark_pattern, marks_of, outline_of
from extractor.dom.tree import holds, is_inside
from extractor.dom.urls import same_site, split
from extractor.records import placement
from extractor.records.cards import Card
from extractor.records.finder import Group
from extractor.records.grids import grid_finder
from extractor.records.labels import FIELD_WORDS
from extractor.records.links import is_later_page, is_product_url, links_of
from extractor.records.lone import is_labelled_row
from extractor.structured import of_type
from extractor.values.money import Price, choose_prices, find_prices
from extractor.values.price_roles import PRICE_MARK, is_starting_price

FEW_CARDS = 3
MANY_CARDS = 12
SAMPLE = 20
# Lengths of text, in characters.
SHORT_LINE = 80
PARAGRAPH = 250
PROSE_CARD = 600
SHOP_BLURB = 1000
# A strip this long, on a page with no other grid, is the main grid under a misleading name.
FEWEST = {placement.CAROUSEL: 13, placement.STRIP: 21, placement.SIDE: 4, placement.HIDDEN: 4}
MAX_LETTERS_BESIDE = 5
_LETTER = re.compile(r"[^\W\d_]")
_PRODUCT_MARK = re.compile("product|produ[ki]t|artikel| item | card | tile | goods ")
_REVIEW = mark_pattern("review", "comment", "testimonial")
_COLLECTION_PATH = re.compile(r"/(?:collections|product-category|product-tag)/[^/]+")


def fewest_cards(grid: Group, document: Document) -> int:
    """How long a grid must be to count, where it stands. Some categories are laid out as sliders alone."""
    if grid.weight == placement.CAROUSEL and grid.linked and grid.with_image and _is_collection(document):
        return FEW_CARDS + 1
    return FEWEST.get(grid.weight, 1)


def is_catalogue(cards: list[Card], grid: Group, document: Document) -> bool:
    """False for what only has a grid's form: teasers and comments that mention money, fees in an article."""
    if len(cards) < fewest_cards(grid, document) or not _states_prices(cards, grid):
        return False
    if (not grid.linked and _is_bill(cards, grid)) or (not grid.with_image and _are_reviews(cards)):
        return False
    sample = cards[:SAMPLE]
    on_site = sum(same_site(card.record.values.get("url", ""), document.url) for card in sample)
    own = grid.linked and 2 * on_site > len(sample)
    length = median(map(_length, sample))
    if len(cards) > FEW_CARDS and own and grid.with_image and grid.weight >= placement.SIDE and len(grid.runs[0]) == 1:
        return length < 5 * PROSE_CARD
    if length > PROSE_CARD or (len(cards) == 1 and not _is_lone_product(cards[0], document)):
        return False
    if not own and median(map(_longest_line, sample)) > PARAGRAPH:
        return False
    return (own and grid.with_image and _is_collection(document)) or _outweighs_prose(cards, own, document)


def is_beyond_doubt(cards: list[Card], grid: Group, document: Document) -> bool:
    explained = sum("price" in card.record.values or card.explains_no_price for card in cards)
    unpriced = not any("price" in card.record.values for card in cards)
    least = placement.SIDE if len(cards) >= MANY_CARDS else placement.PROMOTED
    if unpriced or grid.weight < least or explained < 0.7 * len(cards):
        return False
    if len(cards) > FEW_CARDS:
        return grid.linked or grid.with_image or grid.headed or grid.runs[0][0].tag == "tr"
    return grid.weight == placement.MAIN and grid.linked and (len(cards) > 1 or is_later_page(document.url))


def has_own_price(title: Node | None, loose: list[Node], grid: Group, document: Document) -> bool:
    """Whether one of the `loose` prices stands between the page's title and the grid, as on a product's own page."""
    if title is None:
        return False
    outline, around = outline_of(document), set(grid.first.iterancestors())
    between = range(outline.span(title).start, outline.span(grid.first).start)
    spots = (node for node in loose if node not in around and outline.span(node).start in between)
    return any(_is_plain_price(node, grid, document) for node in spots)


def prose_of(document: Document, apart: set[Node]) -> int:
    """The length of the page's running text, without the elements `apart`."""
    main = next(document.root.iter("main"), document.root)
    total = 0
    for line in lines_of(
        [piece for piece in outline_of(document).within(main) if not (piece.hidden or piece.node in apart)]
    ):
        lengths = [len(piece.text) for piece in line]
        total += sum(lengths) if sum(lengths) > SHORT_LINE and max(lengths) > SHORT_LINE * 0.6 else 0
    return total


def _states_prices(cards: list[Card], grid: Group) -> bool:
    """Whether most prices stand alone, and not in sentences. A sold-out card needs none."""
    priced = stated = 0
    for card in cards:
        if price := choose_prices(card.prices)[0]:
            priced += 1
            stated += not (price.in_prose or _is_sentence(price)) or (not grid.linked and _length(card) < SHORT_LINE)
        else:
            stated += card.explains_no_price
    # Makers show a price on the few things that they sell themselves.
    share = 6 if grid.linked and grid.with_image and priced >= FEW_CARDS else 3
    return stated * share > len(cards) and stated >= 0.6 * priced


def _is_sentence(price: Price) -> bool:
    return price.wording.rstrip().endswith((".", "!")) and _is_slogan(price)


def _are_reviews(cards: list[Card]) -> bool:
    """Customers name prices too."""
    roots = [card.record.nodes[0] for card in cards[:SAMPLE]]
    return all(_REVIEW.search(marks_of(root)) and not _PRODUCT_MARK.search(marks_of(root)) for root in roots)


def _is_bill(cards: list[Card], grid: Group) -> bool:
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


def _is_plain_price(node: Node, grid: Group, document: Document) -> bool:
    """Whether `node` shows a price, and not a filter's range or a sentence about one."""
    if node.tag in ("a", "label") or is_inside(node, "a", "label", "li"):
        return False
    parent = node.getparent()
    whole = parent is None or has_more_children(parent, 4) or any(map(str.isdigit, node.text or ""))
    prices = find_prices([node if whole or parent is None else parent], document)
    price = choose_prices(prices)[0]
    if price and grid.weight == placement.MAIN and grid.linked and is_starting_price(price.wording):
        return is_product_url(document.url)
    return price is not None and not price.in_prose and all(one.label != "range" for one in prices)


def _length(card: Card) -> int:
    return sum(len(piece.text) for piece in card.pieces)


def _longest_line(card: Card) -> int:
    return max((sum(len(piece.text) for piece in line) for line in lines_of(card.pieces)), default=0)


def _is_lone_product(card: Card, document: Document) -> bool:
    """Whether a single card is a product in a list, and not a teaser, a banner or a wrapper of several things."""
    values, node = card.record.values, card.record.nodes[0]
    if holds(node, "time"):
        return False
    if is_labelled_row(node, grid_finder(document).survey):
        return True
    amounts = {price.amount for price in card.prices if not price.label and not price.in_prose}
    is_one_entry = is_later_page(document.url) and (len(amounts) <= 2 or len(set(links_of(card.record.nodes))) == 1)
    if len(amounts) > 1 and not is_one_entry:
        return False
    url = values.get("url", "")
    if not same_site(url, document.url) or url.partition("#")[0] == document.url.partition("#")[0]:
        return False
    leaves_list = is_product_url(url) and not is_product_url(document.url)
    if leaves_list or is_later_page(document.url) or _PRODUCT_MARK.search(marks_of(node)):
        return True
    is_slogan = bool(card.prices) and all(map(_is_slogan, card.prices))
    return (node.tag in ("li", "tr", "article") or "image" in values) and not is_slogan


def _is_slogan(price: Price) -> bool:
    """Whether an amount is part of a phrase, as in "$10 shopping coupon", and nothing calls it a price."""
    is_called = price.label or is_starting_price(price.wording) or PRICE_MARK.search(marks_of(price.node))
    return not is_called and len(_LETTER.findall(price.wording)) > MAX_LETTERS_BESIDE


def _is_collection(document: Document) -> bool:
    """Whether the page says that it is a shop's category, by a platform's URL for one."""
    path = split(document.url)[2]
    return bool(_COLLECTION_PATH.search(path)) and "/products/" not in path and not of_type(document, "BlogPosting")
