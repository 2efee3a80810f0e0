"""What a page is to a crawl of its site: the home page, a page that leads to categories, a list, or an item."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from extractor.dom.document import Document, Node
from extractor.dom.text import marks_of, text_of
from extractor.dom.urls import canonical
from extractor.extractors.result import Reading
from extractor.navigation import urls
from extractor.navigation.breadcrumbs import breadcrumbs
from extractor.navigation.links import SiteLink, Topic, site_links

Role = Literal["home", "hub", "list", "item", "other"]

MIN_CATEGORIES = 3
"""A home page with fewer may have a menu that a script draws."""
MAX_FEATURED = 12

_MENU_MOUNT = re.compile(r"menu|nav|categor|department", re.IGNORECASE)
_FEATURED = re.compile(r" (?:featured|best ?sellers?|trending|popular|highlights?|widget|carousel|slider|swiper) ")


@dataclass(frozen=True, slots=True)
class SitePage:
    """A hub leads to categories. Whatever items it or a home page shows are only put forward, unless it `is_list`."""

    role: Role
    links: list[SiteLink]
    is_list: bool = False
    has_tiles_for_cards: bool = False
    """What was read as the page's items are links to categories."""

    @property
    def categories(self) -> list[SiteLink]:
        return [link for link in self.links if link.is_category]


def survey_page(document: Document, reading: Reading, topic: Topic = "product", *, is_paged: bool = False) -> SitePage:
    """`is_paged` says that the page's list has a pager, a button that loads more, or a stated total."""
    links = site_links(document, reading, topic)
    has_tiles_for_cards = _are_tiles(reading, links)
    if has_tiles_for_cards:
        reading = Reading("other")
        links = site_links(document, reading, topic)
    has_cards = reading.kind in ("listing", "index") and reading.count > 0
    role: Role = "list" if has_cards else "item" if reading.count else "other"
    if urls.is_home(document.url):
        role = "home"
    elif _leads_to_categories(links) and (role == "other" or (has_cards and not is_paged and _is_featured(reading))):
        role = "hub"
    return SitePage(role, links, has_cards and (role == "list" or is_paged), has_tiles_for_cards)


def may_draw_menu(document: Document, page: SitePage) -> bool:
    """Whether a browser may show categories that the HTML lacks: it runs scripts, and a menu is empty or short."""
    scripts = (node.get("type") or "" for node in document.root.iter("script"))
    if all("json" in kind or "template" in kind for kind in scripts):
        return False
    if sum(link.place == "menu" for link in page.categories) < MIN_CATEGORIES and not page.is_list:
        return True
    return any(map(_is_empty_menu, document.root.iter("nav", "header", "div", "ul")))


def is_under(document: Document, top: str) -> bool | None:
    """Whether a page is in the category at `top`, by its URL or its breadcrumbs. None if neither tells."""
    if urls.is_below(document.url, top):
        return True
    trail = [canonical(step.url) for step in breadcrumbs(document) if step.url]
    return canonical(top) in trail if trail else None


def _are_tiles(reading: Reading, links: list[SiteLink]) -> bool:
    """Cards that the menu names too, even with a price ("from $9"), or that have none and a category's URL."""
    menu = {canonical(link.url) for link in links if link.place == "menu"}
    cards = [(record.values.get("url"), "price" in record.values) for record in reading.records]
    cards = (cards if reading.kind == "listing" else []) + [(url, False) for url in reading.entries]
    tiles = [
        url
        for url, is_priced in cards
        if url
        and not urls.item_name(url)[1]
        and (canonical(url) in menu or (reading.kind == "listing" and not is_priced and urls.names_category(url)))
    ]
    return 2 * len(tiles) > len(cards)


def _leads_to_categories(links: list[SiteLink]) -> bool:
    """The site's menu is on every page, an error page too, so only the page's own links count."""
    own = [link for link in links if link.place in ("tile", "content") and link.is_category]
    return len(own) > 1 or any(link.is_child for link in own)


def _is_featured(reading: Reading) -> bool:
    first = next((node for record in reading.records for node in record.nodes), None)
    if first is None or reading.count > MAX_FEATURED:
        return False
    return not reading.confident or any(_FEATURED.search(marks_of(node)) for node in islice(first.iterancestors(), 5))


def _is_empty_menu(node: Node) -> bool:
    if len(node) > 2 or node.find(".//a") is not None or node.find(".//*[@class]/*") is not None:
        return False
    parent = node.getparent()
    is_named = node.tag == "nav" or (parent is not None and parent.tag == "nav" and "id" in node.attrib)
    return (is_named or bool(_MENU_MOUNT.search(node.get("id", "")))) and len(text_of(node)) < 20
