"""Pages that should have given an item and did not, told by their structure and not by their words."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.utils.datatypes import LocalCache

from extractor.components import shared
from extractor.dom.document import Document
from extractor.dom.regions import titles_of
from extractor.dom.text import text_of
from extractor.dom.urls import same_site, site_of, split, template_of
from extractor.extraction.hints import text_size
from extractor.extraction.result import PageResult
from extractor.extractors.product.title import page_names, same_thing
from extractor.extractors.result import Record
from extractor.navigation.urls import folders_of, is_home, kind_of_page
from extractor.pagination.extent import empty_notice
from extractor.records.links import canonical_link, is_product_url, page_key
from extractor.state.frontier import Frontier
from extractor.state.job import Job

_THIN = 400
_WORD = re.compile(r"[^\W\d_]{2,}")
_NUMBER = re.compile(r"\d+")
_KNOWN_TEMPLATES = 10_000


class ItemTemplates:
    """Which shapes of URL have held one item, and which a list. It is kept for a resume and for all workers."""

    def __init__(self, frontier: Frontier) -> None:
        self._frontier = frontier
        self._noted: LocalCache[str, bool] = LocalCache(_KNOWN_TEMPLATES)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(shared(crawler, Job).frontier)

    def note(self, url: str, *, is_list: bool) -> None:
        if (name := _fact(url, is_list=is_list)) not in self._noted:
            self._noted[name] = True
            self._frontier.put(name, True)

    def holds_items(self, url: str) -> bool:
        """A bare word below the root may be an item's as well as "/about"."""
        shape = template_of(url).removeprefix(site_of(url))
        if shape.count("/") < 2 and "{id}" not in shape and "?" not in shape:
            return False
        return bool(self._frontier.get(_fact(url, is_list=False))) and not self._frontier.get(_fact(url, is_list=True))


def _fact(url: str, *, is_list: bool) -> str:
    return f"{'lists' if is_list else 'items'} at {template_of(url)}"


def lacks_its_item(
    url: str, document: Document, templates: ItemTemplates, *, wants_products: bool, is_list: bool
) -> bool:
    """For a page that a sitemap or a link named, and that has no item or `is_list`. Many such pages never had any."""
    if (wants_products and is_product_url(url)) or templates.holds_items(url):
        return not empty_notice(document)
    if is_list:  # A section's page is headed as its URL says. The index that comes in an item's place is not.
        return _has_slug(url) and not names_itself(url, document)
    if text_size(document) >= _THIN or names_itself(url, document) or empty_notice(document):
        return False
    links = (document.resolve(node.get("href")) for node in document.root.iter("a"))
    is_in_the_site = any(link and same_site(link, url) for link in links)
    return not (is_in_the_site and (is_home(url) or kind_of_page(url) or not _has_slug(url)))


def _has_slug(url: str) -> bool:
    """Whether the URL ends as an item's does: in a number, or in several words."""
    last = "".join(folders_of(url)[-1:])
    return bool(_NUMBER.search(last)) or len(_WORD.findall(last)) > 1


def names_itself(url: str, document: Document) -> bool:
    """Whether the page's heading or title has a word of its URL's end, as a page that stands in for it has not."""
    own = {word[:5] for word in _WORD.findall("".join(folders_of(url)[-1:]))}
    return any(word[:5] in own for line in _headlines(document) for word in _WORD.findall(line.lower()))


def shows_name(name: Any, document: Document) -> bool:
    return bool(name) and any(same_thing(str(name), line) for line in _headlines(document))


def _headlines(document: Document) -> list[str]:
    return [*map(text_of, titles_of(document)), *page_names(document)]


def is_another_item(url: str, card: dict[str, Any], result: PageResult, name_field: str) -> bool:
    """Whether the page that a card leads to shows something else. A card's name alone may be misread."""
    document, values = result.document, result.reading.records[0].values
    name, shown = card.get(name_field), values.get(name_field)
    if not name or not shown or same_thing(str(name), str(shown)) or shows_name(name, document):
        return False
    prices = {Decimal(str(one["price"])) for one in (card, values) if one.get("price") is not None}
    if len(prices) > 1 or page_key(canonical_link(document) or document.url) != page_key(url):
        return True
    # A list that came in the page's place shows the card again.
    links = (link for link in document.root.iter("a") if same_thing(str(name), text_of(link)))
    return any(page_key(document.resolve(link.get("href")) or "") == page_key(url) for link in links)


def was_replaced(asked: str, landed: str, record: Record, name_field: str) -> bool:
    """Whether an item's URL has led to a different item, and not to a new URL of the same."""
    old, new = folders_of(asked), folders_of(landed)
    if len(old) != len(new) or not old or page_key(asked) == page_key(landed):
        return False
    name = str(record.values.get(name_field) or "").lower()
    was, now = f"{old[-1]} {split(page_key(asked))[3]}", f"{new[-1]} {split(page_key(landed))[3]}"
    if old[-1] == new[-1]:
        was, now = (page_key(url).partition("?")[2] for url in (asked, landed))
    known = f"{landed.lower()} {name} " + " ".join(str(record.values.get(one)) for one in ("sku", "gtin", "mpn"))
    numbers, own = set(_NUMBER.findall(was)), set(_NUMBER.findall(now))
    kept = numbers & set(_NUMBER.findall(known))
    if any(len(number) > 2 for number in kept):
        return False
    is_renumbered = bool(numbers - kept) and bool(own - numbers)
    words = set(_WORD.findall(was)) if old[-1] != new[-1] else set()
    has_other_words = 2 * sum(word in known for word in words) <= len(words)
    if old[:-1] != new[:-1]:  # as in a move to another language
        return is_renumbered and bool(words) and has_other_words
    is_other_model = is_renumbered and not (own - numbers).isdisjoint(_NUMBER.findall(name))
    is_named = len(words) > 1 or (bool(words) and is_product_url(asked))  # and not a short link
    return (is_renumbered or is_named) and (has_other_words or is_other_model)
