"""A page's links to the other parts of its site: where each stands, and whether it is worth following."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, get_args

from pydantic import BaseModel

from extractor.dom.document import Document, Node
from extractor.dom.text import HEADING_TAGS, fold, marks_of, names_of, text_of
from extractor.dom.tree import holds, is_inside, lineage, with_ancestors
from extractor.dom.urls import canonical, same_site, site_of, without_tracking
from extractor.extractors.registry import type_of
from extractor.extractors.result import Reading
from extractor.locales import currencies
from extractor.locales import site_links as words
from extractor.navigation import urls
from extractor.navigation.boxes import CATEGORY, box_of, position_of_box
from extractor.navigation.breadcrumbs import trail_node
from extractor.navigation.targets import menu_in_state, menu_in_templates, targets
from extractor.pagination.steps import place_of, without_anchor
from extractor.values.phrases import Phrases

Topic = Literal["product", "article", "job", "other"]
Place = Literal["menu", "trail", "tile", "content", "side", "filter", "footer"]

MAX_NAME = 48
"""Characters in a category's name. A longer text is a headline or a sentence."""
MAX_TILE_TEXT = 240

_FILTERS = Phrases({"filter": words.FILTERS})
_SHOP = Phrases({"shop": words.SHOP})
_ALL_JOBS = Phrases({"all jobs": words.ALL_JOBS})
_WORDS = re.compile(r"[a-z_/-]+")
_FILTER_MARK = re.compile(r" (?:filters?|facets?|facet\w+|refine\w*|layered|sort|sorter|sorting|sortby) ")
_MENU_MARK = re.compile(r" (?:\w*menu|nav|navbar|navigation|\w*categor(?:y|ies)|departments|header) ")
_LAYOUT_MARK = re.compile(r" (?:has|with|no|page|layout|template) ")
_ACTION_MARK = re.compile(r" (?:add to (?:cart|basket|bag|wishlist|compare)|addtocart|wishlist|logout) ")
# The kinds of page that hold each topic's items, although they hold no other's.
_WANTED = {"article": ("blog", "calendar"), "job": ("careers", "search"), "other": ("blog", "careers")}
# Codes of languages and regions that also name a shop's department, and a section of news or jobs.
_SECTION_CODES = (("it",), ("it", "hr", "us", "uk", "eu"))
_RANK: tuple[Place, ...] = ("tile", "menu", "trail", "side", "content", "footer", "filter")


@dataclass(frozen=True, slots=True)
class SiteLink:
    url: str
    text: str
    place: Place
    pattern: str
    is_child: bool = False
    """The page's URL or the menu puts it under this page."""
    is_local: bool = False
    """It is in the content or beside it, and so not in the site's own menu."""
    is_entrance: bool = False
    """It is called the site's shop, or its careers page, whichever the topic is. It may lead to another host."""
    left_out: str = ""
    """Why it is not followed: "action", "language", "currency", "filter", "search", "blog" and so on."""
    is_listed: bool = False
    """It is in a box of categories beside a list."""
    box: str = ""
    """Which of the boxes beside a list it is in."""

    @property
    def is_plain(self) -> bool:
        """Whether it may lead to another part of the site, and not to another view of this page."""
        return not self.left_out and self.place != "filter" and not self.pattern.startswith((".?", "/?"))

    @property
    def is_category(self) -> bool:
        """Whether its place or its URL is good reason to take it for a category."""
        if self.left_out:
            return False
        is_named = self.is_entrance or (self.place != "filter" and urls.names_category(self.url))
        return is_named or self.is_listed or self.place in ("menu", "trail", "tile")


def topic_of(schema: type[BaseModel]) -> Topic:
    """Which parts of a site are worth a visit for items of this class."""
    item_type = type_of(schema)
    return next((topic for topic in get_args(Topic) if item_type and item_type.name == topic), "other")


def unwanted_kind(kind: str, topic: Topic) -> str:
    """`kind`, unless pages of that kind may hold the topic's items."""
    return "" if kind in _WANTED.get(topic, ()) else kind


def locale_of_links(document: Document) -> str:
    """The folder of the page's own language. A page at "/" may keep all its links under "/en/"."""
    found = filter(None, (document.resolve(node.get("href")) for node in document.root.iter("a")))
    counts = Counter(urls.locale_of(url) for url in found if same_site(url, document.url) and urls.without_locale(url))
    return urls.locale_of(document.url) or next((locale for locale, _ in counts.most_common(1)), "")


def site_links(document: Document, reading: Reading, topic: Topic = "product") -> list[SiteLink]:
    """Each link within the site once, in the page's order, but for those to the page's items and its further pages."""
    return _Links(document, reading, topic).all()


def category_urls(document: Document, reading: Reading, topic: Topic = "product") -> list[str]:
    """The categories that a page leads to."""
    return [link.url for link in site_links(document, reading, topic) if link.is_category]


class _Links:
    def __init__(self, document: Document, reading: Reading, topic: Topic) -> None:
        self._document, self._topic, self._here = document, topic, document.url
        self._is_list = reading.kind in ("listing", "index") and reading.count > 0
        records = reading.records if reading.kind == "listing" else []
        self._cards = {node for record in records for node in record.nodes}
        self._items = {*map(canonical, [*reading.entries, *(record.values.get("url") or "" for record in records)])}
        anchors = [*islice(document.root.iter("main"), 2), *islice(document.root.iter("h1"), 3)]
        # Whatever its class names say, an element around the content is no menu and no filter.
        self._spine = {node for node in with_ancestors(anchors) if node.tag != "header"}
        self._places: dict[Node, Place] = {}
        self._trail = trail_node(document)

    def all(self) -> list[SiteLink]:
        found = list(self._anchors())
        locale, nested = self._document.memo(locale_of_links), self._nested(found)
        account_bar = self._account_bar(found)
        links: dict[str, SiteLink] = {}
        for url, node in found:
            key = canonical(url)
            link = self._link(url, node, locale, key in nested)
            if link is None or (key in self._items and link.place != "menu"):
                continue
            if link.place == "content" and key in links and links[key].place == "menu":
                link = replace(link, place="tile")  # The content repeats an entry of the menu.
            if node in account_bar and not (link.left_out or link.is_entrance or urls.names_category(url)):
                link = replace(link, left_out="action")
            links[key] = min(links.get(key, link), link, key=_rank)
        has_menu = any(link.place == "menu" and not link.left_out for link in links.values())
        for url, name in (*menu_in_templates(self._document), *(() if has_menu else menu_in_state(self._document))):
            left_out = "action" if urls.ACTIONS.whole(name) else self._reason(url, name, locale)
            links.setdefault(canonical(url), SiteLink(url, name, "menu", urls.pattern_of(url), left_out=left_out))
        links.pop(canonical(self._here), None)
        return list(links.values())

    def _anchors(self) -> Iterator[tuple[str, Node]]:
        for href, node in targets(self._document):
            if url := self._document.resolve(href):
                url = without_tracking(without_anchor(url))
                yield (url if urls.is_view(url, self._here) else urls.without_order(url)), node

    def _account_bar(self, found: list[tuple[str, Node]]) -> set[Node]:
        """Outside the menu, the few links beside those to the cart and the login act too, whatever they are called."""
        bars: dict[Node, list[tuple[str, Node]]] = defaultdict(list)
        for url, node in found:
            if is_inside(node, "header") and not is_inside(node, "nav"):
                bars[next((one for one in lineage(node, 3)[1:] if len(one) > 1), node)].append((url, node))
        acting = {bar: sum(urls.acts(url) for url, _ in links) for bar, links in bars.items() if len(links) <= 5}
        has_menu = any(not is_inside(node, "footer") for node in self._document.root.iter("nav"))
        return {node for bar, count in acting.items() if has_menu and count > 1 for _, node in bars[bar]}

    def _nested(self, found: list[tuple[str, Node]]) -> set[str]:
        """The links that a menu shows beneath this page's own entry."""
        here, nested = canonical(self._here), set()
        for node in (node for url, node in found if node.get("href", "#")[:1] != "#" and canonical(url) == here):
            entry = next((outer for outer in islice(node.iterancestors(), 3) if outer.tag in ("li", "details")), None)
            if entry is not None and entry.find(".//a") is node and self._place(entry) in ("menu", "side"):
                inner = (self._document.resolve(link.get("href")) for link in entry.iter("a"))
                nested |= {canonical(url) for url in inner if url}
        return nested

    def _link(self, url: str, node: Node, locale: str, is_nested: bool) -> SiteLink | None:
        text = _name_of(node)
        is_entrance = self._is_entrance(url, text)
        if not same_site(url, self._here):
            return SiteLink(url, text, "menu", site_of(url), is_entrance=True) if is_entrance else None
        there, here = place_of(url), place_of(self._here)
        place = self._place(node)
        is_later_page = there[:2] == here[:2] or (there.is_inside and "/p/" not in url)
        if is_later_page and not (place == "menu" and _names_a_page(url, text, node)):
            return None
        if urls.is_home(url) and urls.locale_of(url) in ("", locale) and "?" not in url:
            return None
        is_below = urls.is_below(url, self._here) and not urls.is_home(self._here)
        is_refined = is_below or (urls.folders_of(url) == urls.folders_of(self._here) and "?" in url)
        is_category = is_nested or urls.names_category(url) or canonical(url) in self._items
        if place == "menu" and self._is_list and is_refined and not is_category:
            place = "side"  # Filters are often in a <nav> too.
        if self._is_list and urls.is_narrowed(url):
            place = "filter"
        if place == "content" and self._is_tile(node, text, is_below):
            place = "tile"
        left_out = "action" if _acts(node, text, url) else self._reason(url, text, locale, node)
        if place == "content" and not left_out and not self._cards.isdisjoint(node.iterancestors()):
            return None
        box = box_of(node) if self._is_list and place in ("content", "side", "filter") and not left_out else ""
        # Categories that are chosen by a query may be a facet, whose choices combine without end.
        is_listed = box == CATEGORY and place != "filter" and "?" not in url
        if not (left_out or is_listed) and place not in ("menu", "tile", "trail") and "nofollow" in node.get("rel", ""):
            left_out, box = "filter" if place == "filter" or is_refined else "nofollow", ""
        # Links of one pattern are sampled together, so many filters must not share one with a few categories.
        pattern = urls.pattern_of(url, self._here) + (f" ({box})" if box and not is_listed else "")
        is_local = place in ("content", "side") or is_inside(node, "main", "aside")
        is_child = is_nested or is_below
        which = position_of_box(node) if self._is_list and is_child else ""
        return SiteLink(url, text, place, pattern, is_child, is_local, is_entrance, left_out, is_listed, which)

    def _is_entrance(self, url: str, text: str) -> bool:
        if self._topic == "job":
            names = (text, site_of(url).partition(".")[0], *urls.without_locale(url)[:1])
            is_own = same_site(url, self._here)
            if is_own and not urls.is_home(self._here) and len(text) <= MAX_NAME and _ALL_JOBS.within(text):
                return True
            return "careers" in map(urls.PAGES.whole, names[: 3 if is_own else 2])
        is_own = f".{site_of(url)}".endswith(f".{site_of(self._here)}")
        return self._topic == "product" and is_own and bool(_SHOP.whole(text))

    def _reason(self, url: str, text: str, locale: str, node: Node | None = None) -> str:
        if urls.acts(url):
            return "action"
        if switch := urls.switch_of(url, self._here) or ("currency" if text in currencies.CODES else ""):
            return switch
        if self._is_other_language(url, text, locale, node):
            return "language"
        last = "".join(urls.folders_of(url)[-1:])
        is_called_filter = "?" not in url and "filter" in last and "filter" in text.lower()
        is_in_header = node is not None and is_inside(node, "header")
        is_by_brand = urls.parameters_of(url).keys() == {"brand"} and (is_in_header or not self._is_list)
        # "Filter papers" is a category; and a shop may have no other way in than by its brands.
        if urls.is_view(url, self._here) and not (is_called_filter or is_by_brand):
            return "filter"
        kind = urls.kind_of_page(url) or ("" if urls.names_category(url) else urls.PAGES.whole(text) or "")
        is_chosen = (kind == "search" and "?" in url) or (kind == "tag" and len(urls.without_locale(url)) > 1)
        is_chosen |= kind == "calendar" and self._topic == "product" and not any(map(str.isdigit, last + text))
        is_chosen |= self._topic == "article" and urls.is_section_or_notice(url)
        if is_chosen and text and node is not None and self._place(node) == "menu":
            is_cloud = kind == "tag" and is_inside(node, "main", "aside")
            return kind if is_cloud else ""  # Some menus are made of searches, or of tags.
        return unwanted_kind(kind, self._topic)

    def _is_other_language(self, url: str, text: str, locale: str, node: Node | None) -> bool:
        theirs, language = urls.locale_of(url), self._document.language[:2]
        if theirs == locale:
            stated = "" if node is None else node.get("hreflang", "")[:2].lower()
            return stated not in ("", language) and bool(language)
        if theirs in _SECTION_CODES[self._topic != "product"] and not self._document.memo(_has_languages):
            return False
        is_named = text.lower() in words.LANGUAGE_NAMES or text.lower() in words.LANGUAGE_CODES
        is_same_page = urls.without_locale(url) == urls.without_locale(self._here)
        if not theirs:
            return is_named or (is_same_page and bool(urls.locale_of(self._here)))
        return bool(locale) or is_named or len(theirs) > 2 or is_same_page

    def _place(self, node: Node) -> Place:
        if node not in self._places:
            parent = node.getparent()
            self._places[node] = self._own_place(node, "content" if parent is None else self._place(parent))
        return self._places[node]

    def _own_place(self, node: Node, outer: Place) -> Place:
        if node is self._trail:
            return "trail"
        if outer in ("trail", "footer") or node in self._spine or node.tag in ("a", "html", "body"):
            return outer
        tag, role = node.tag, node.get("role")
        marks = names_of(node)
        marks = "" if _LAYOUT_MARK.search(marks) and tag in ("div", "section") and outer == "content" else marks
        if (tag == "footer" or role == "contentinfo" or " footer " in marks) and not self._is_in_content(node):
            return "footer"
        if _FILTER_MARK.search(marks) or _has_filter_heading(node):
            return "filter"
        if outer == "filter":
            return "side" if " categor" in marks else outer
        if tag == "nav" or role in ("navigation", "menu", "menubar", "banner"):
            return "menu"
        if (tag == "header" or _MENU_MARK.search(marks)) and (outer == "side" or not self._is_in_content(node)):
            return "content" if outer == "content" and " categor" in marks and _has_tiles(node) else "menu"
        return "side" if outer == "content" and (tag == "aside" or " sidebar " in marks) else outer

    def _is_in_content(self, node: Node) -> bool:
        return any(outer.tag in ("main", "article") or outer in self._cards for outer in node.iterancestors())

    def _is_tile(self, link: Node, text: str, is_below: bool) -> bool:
        """A short name with an image or as a heading. On a page with no items, a plain link to below it will do."""
        if not any(map(str.isalpha, text)) or len(text) > MAX_NAME:
            return False
        box = link
        for outer in islice(link.iterancestors(), 3):
            if any(other.get("href") != link.get("href") for other in islice(outer.iter("a"), 4)):
                break
            box = outer
        if box.find(".//time") is not None or box.tag == "article" or len(text_of(box)) > MAX_TILE_TEXT:
            return False
        if not self._cards.isdisjoint(lineage(link)):
            return False
        is_marked = any(re.search("categor|tile|collection", marks_of(one)) for one in lineage(box, 3))
        reasons = holds(box, "img", "picture", *HEADING_TAGS), is_below, is_marked or not self._is_list
        return sum(reasons) >= 2


def _rank(link: SiteLink) -> tuple[bool, int, bool]:
    """Of several links to one URL, the lowest speaks for all."""
    return link.left_out != "action", _RANK.index(link.place), not link.is_listed


def _has_languages(document: Document) -> bool:
    """Whether a page offers versions of itself, by `hreflang` or by a language's name or code."""
    for node in document.root.iter("a", "link"):
        text = fold(node.text or "").lower()
        is_code = text in words.LANGUAGE_CODES and text not in _SECTION_CODES[1]
        if is_code or text in words.LANGUAGE_NAMES or node.get("hreflang") or "lang" in marks_of(node):
            return True
    return False


def _names_a_page(url: str, text: str, node: Node) -> bool:
    """Whether a link such as "?page=tea", or "?p=3" in the header, has a name and is not a pager's."""
    parameters = urls.parameters_of(url)
    is_named = sum(map(str.isalpha, text)) > 1 and not any(map(str.isdigit, text)) and not node.get("rel")
    is_id = "p" in parameters and not urls.folders_of(url) and is_inside(node, "header")
    return is_named and (is_id or bool(_WORDS.fullmatch(parameters.get("page", ""))))


def _name_of(link: Node) -> str:
    heading = next(link.iter(*HEADING_TAGS), None)
    text = text_of(link if heading is None else heading)
    image = None if text else next(link.iter("img"), None)
    return text or fold(link.get("aria-label") or link.get("title") or ("" if image is None else image.get("alt", "")))


def _acts(link: Node, text: str, url: str) -> bool:
    is_posted = (link.get("data-method") or link.get("data-turbo-method") or "get").lower() != "get"
    is_called_so = bool(urls.ACTIONS.whole(text)) and not urls.names_category(url)
    return is_posted or "data-post" in link.attrib or is_called_so or bool(_ACTION_MARK.search(marks_of(link)))


def _has_filter_heading(node: Node) -> bool:
    """Whether an element starts with a text such as "Filter" or "Sort by"."""
    first = next(iter(node), None)
    is_label = first is not None and first.tag != "a" and len(first) < 3 and first.find(".//a") is None
    text = fold(node.text or "") or (text_of(first) if first is not None and is_label else "")
    return 0 < len(text) < 30 and bool(_FILTERS.whole(text)) and node.find(".//img") is None


def _has_tiles(node: Node) -> bool:
    headed = (link for link in node.iter("a") if holds(link, *HEADING_TAGS))
    return any(len(list(islice(found, 2))) > 1 for found in (node.iter("img"), headed))
