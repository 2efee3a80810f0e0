"""Small lists that look like one product's page, and product pages that look like a list of one."""

from __future__ import annotations

import re
from itertools import takewhile

from extractor.dom.document import Node
from extractor.dom.text import HEADING_TAGS
from extractor.dom.tree import lineage
from extractor.extractors.product.entries import Entry
from extractor.extractors.product.sources import Sources
from extractor.extractors.result import Reading, Record
from extractor.records.addresses import agreement, is_product_address, slug_of
from extractor.records.lone import is_later_page
from extractor.values.price_roles import is_starting_price

MAX_MAKER_WORDS = 3


def cards_of(listing: Reading) -> set[Node]:
    """The elements that the records are made of."""
    return {node for record in listing.records for node in record.nodes}


def has_banner_price(sources: Sources) -> bool:
    """Whether the price at the title may be a category's "Starting at $20"."""
    shown = sources.shown
    return shown is not None and is_starting_price(shown.price.wording) and not is_product_address(sources.document.url)


def is_under_banner(sources: Sources, listing: Reading) -> bool:
    """Whether the price at the title only says where those of the cards start, and the cards have all else."""
    scope, shown = sources.scope, sources.shown
    if scope is None or shown is None or not has_banner_price(sources):
        return False
    cards = cards_of(listing)
    numbers = (sources.labelled.evidence[name].node for name in ("sku", "gtin") if name in sources.labelled.values)
    if any(node is not None and cards.isdisjoint(lineage(node, 12)) for node in (*sources.controls, *numbers)):
        return False
    prices = [record.values["price"] for record in listing.records if "price" in record.values]
    return bool(prices) and shown.price.amount <= min(prices) and not sources.markup.values.keys() & {"sku", "gtin"}


def is_priced_by_entry(sources: Sources, listing: Reading) -> bool:
    """Whether the price at the title is that of one of the list's entries, which links to its own page."""
    shown = sources.shown
    if shown is None or sources.entities or is_product_address(sources.document.url):
        return False
    around = set(lineage(shown.price.node, 8))
    entry = next((record for record in listing.records if not around.isdisjoint(record.nodes)), None)
    if entry is None or not (url := entry.values.get("url")):
        return False
    return is_product_address(url) or (len(listing.records) > 2 and listing.sure)


def leaves_list(entry: Entry, url: str) -> bool:
    """Whether an entry leads from an address that is no product's to one that is."""
    return is_product_address(entry.url) and not is_product_address(url)


def is_linked_like_card(record: Record, page_url: str) -> bool:
    """Whether a lone record leads on as a card does, and not as a buy box does to its size chart."""
    name, url = record.evidence["name"].node, record.values.get("url", "")
    if name is None or not url or is_later_page(page_url) or is_product_address(url):
        return True
    if any(node.tag in HEADING_TAGS for node in (*lineage(name, 3), *name)):
        return True
    return _opens_with_linked_picture(record) or agreement(record.values["name"], slug_of(url)) > 0.5


def _opens_with_linked_picture(record: Record) -> bool:
    link, price = (record.evidence[name].node if name in record.evidence else None for name in ("url", "price"))
    before = takewhile(lambda node: node is not price, (inner for node in record.nodes for inner in node.iter()))
    links = (node for node in before if node.tag == "a" and (link is None or node.get("href") == link.get("href")))
    return any(node.find(".//img") is not None for node in links)


def is_maker_link(sources: Sources, listing: Reading) -> bool:
    """Whether the only card is the page's own buy box, named after the link to its brand."""
    scope, url = sources.scope, sources.document.url
    if scope is None or sources.shown is None or len(listing.records) != 1 or is_later_page(url):
        return False
    (record,) = listing.records
    name, node = record.values["name"], record.evidence["name"].node
    if node is None or is_product_address(record.values.get("url", "")):
        return False
    if scope.title.text.startswith(f"{name} "):
        return True
    is_heading = any(one.tag in HEADING_TAGS for one in lineage(node, 2))
    is_short = len(name.split()) <= MAX_MAKER_WORDS and not re.search(r"\d", name)
    return is_short and not is_heading and is_product_address(url)
