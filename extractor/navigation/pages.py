"""What a page is to a crawl of its site: the home page, a page that leads to categories, a list, or an item."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from extractor.dom.document import Document, Node
from extractor.dom.prose import content_lines
from extractor.dom.regions import CAROUSEL, PROMOTED, content_of, region_of, titles_of
from extractor.dom.text import has_mark, mark_pattern, text_of, words_of
from extractor.dom.tree import is_inside, lineage
from extractor.dom.urls import canonical, same_site
from extractor.extractors.result import Reading
from extractor.locales.listings import STRIP_HEADINGS
from extractor.locales.navigation import NEGATIONS
from extractor.locales.site_links import EVERYTHING, HOME, PROMOTIONS
from extractor.locales.values import STARTING_AT
from extractor.navigation import urls
from extractor.navigation.breadcrumbs import breadcrumbs
from extractor.navigation.links import MAX_NAME, SiteLink, Topic, site_links
from extractor.records.links import is_product_url, scripted_link
from extractor.values.phrases import Phrases

Role = Literal["home", "hub", "list", "item", "other"]

MIN_CATEGORIES = 3
"""A home page with fewer may have a menu that a script draws."""
MAX_FEATURED = 12
MAX_NOTICE = 300

_MIN_LETTERS = 10
_MAX_TILE_WORDS = 3
_MENU_MOUNT = re.compile(r"menu|nav|categor|department", re.IGNORECASE)
_STRIPS = Phrases(STRIP_HEADINGS)
_EVERYTHING = Phrases({"everything": EVERYTHING})
_FRONTS = Phrases({"front": f"{EVERYTHING}|{HOME}|{PROMOTIONS}"})
_STARTING_AT = Phrases({"from": STARTING_AT})
_LOGO = mark_pattern("logo", "brand", "site title")
_MENU_BUTTON = mark_pattern("hamburger", "burger", "menu (?:toggle|button|trigger)", "(?:toggle|open) menu", "toggler")
_OTHER_BUTTON = mark_pattern(
    "\\w*cart", "basket", "account", "search", "currency", "language", "locale", "breadcrumbs?"
)


@dataclass(frozen=True, slots=True)
class SitePage:
    """A hub leads to categories. Whatever items it or a home page shows are only put forward, unless it `is_list`."""

    role: Role
    links: list[SiteLink]
    has_items: bool = False
    """False too where what was read as items are links to categories."""
    is_list: bool = False
    is_featured: bool = False
    """Its items are called featured, new, popular or the like."""
    is_paged: bool = False

    @property
    def categories(self) -> list[SiteLink]:
        return [link for link in self.links if link.is_category]


def survey_page(
    document: Document,
    reading: Reading,
    topic: Topic = "product",
    *,
    is_home: bool = False,
    is_paged: bool = False,
    is_seed: bool = True,
) -> SitePage:
    """`is_paged` says that the page's list has a pager, a button that loads more, or a stated total."""
    links = site_links(document, reading, topic)
    if _are_tiles(reading, links) or not (is_seed or is_paged or _names_items(reading)):
        reading = Reading("other")
        links = site_links(document, reading, topic)
    if is_home and topic == "job" and _is_job_board(reading):
        links = [replace(link, is_entrance=False) if same_site(link.url, document.url) else link for link in links]
    has_cards = reading.kind in ("listing", "index") and reading.count > 0
    is_featured = has_cards and not is_paged and _is_featured(reading, document)
    role: Role = "list" if has_cards else "item" if reading.count else "other"
    if is_home:
        role = "home"
    elif (role == "other" or is_featured) and _leads_to_categories(document, links, topic):
        role = "hub"
    is_list = has_cards and (role == "list" or is_paged or not any(link.is_category for link in links))
    return SitePage(role, links, reading.count > 0, is_list, is_featured, is_paged)


def may_lead_on(reading: Reading, is_paged: bool) -> bool:
    """Whether a page could be a hub. This is quick, and most lists and all items fail it."""
    return not reading.count or (reading.kind != "detail" and not is_paged and reading.count <= 2 * MAX_FEATURED)


def leads_on(document: Document, page: SitePage, topic: Topic) -> bool:
    """Whether a seed stands for more than its own list: it is a home page or a hub, and that list is not all."""
    if page.role not in ("home", "hub") or (topic == "other" and page.has_items):
        return False  # Under a user's schema, the menu may lead to things of any other kind.
    has_more = page.is_featured or has_empty_menu(document) or has_menu_button(document)
    has_more |= page.role == "home" and not page.is_paged and sum(link.is_plain for link in page.links) > 1
    return bool(page.categories) or has_more or not page.has_items


def broad_lists(links: list[SiteLink]) -> set[str]:
    """The categories that hold other categories' items: parents, "All products", "New arrivals"."""
    across = {link.url for link in links if _EVERYTHING.whole(link.text) or _STRIPS.whole(link.text)}
    return across | urls.parents_among([link.url for link in links])


def alphabet_of(links: list[SiteLink]) -> set[str]:
    """The links of an index from A to Z. What some letters hold says nothing of the others."""
    letters = {link.url for link in links if len(link.text) == 1 and link.text.isalpha()}
    return letters if len(letters) >= _MIN_LETTERS else set()


def is_translation(document: Document, language: str) -> bool:
    """Whether the page names another as its version in that language."""
    links = (link for link in document.root.iter("link") if link.get("hreflang", "")[:2].lower() == language)
    others = {canonical(url) for link in links if (url := document.resolve(link.get("href")))}
    return bool(others) and canonical(document.url) not in others


def is_front_page(document: Document) -> bool:
    """Whether the logo leads to this very page, as it does where a shop is a folder of its site."""
    for link in islice(document.root.iter("a"), 12):
        if link.get("rel") == "home" or any(has_mark(node, _LOGO) for node in lineage(link, 2)):
            href = link.get("href", "#")
            return href[:1] != "#" and canonical(document.resolve(href) or "") == canonical(document.url)
    return False


def may_draw_menu(document: Document, page: SitePage) -> bool:
    """Whether a browser may show categories that the HTML lacks: it runs scripts, and a menu is empty or short."""
    is_short = sum(link.place == "menu" for link in page.categories) < MIN_CATEGORIES
    return has_empty_menu(document) or (is_short and _runs_scripts(document))


def has_empty_menu(document: Document) -> bool:
    """Whether there is a place for a menu, which a script has yet to fill."""
    if not _runs_scripts(document):
        return False
    return any(map(_is_empty_menu, document.root.iter("nav", "div", "ul"))) or bool(_closed_entries(document))


def has_menu_button(document: Document) -> bool:
    """Whether a button opens a menu. Some menus are not there until then."""
    return next(menu_buttons(document), None) is not None


def menu_buttons(document: Document) -> Iterator[Node]:
    """Those in the header or the menu that open something, other than the cart, the account or the search."""
    for node in document.root.iter("button"):
        opens = node.get("aria-haspopup", "false") not in ("false", "dialog") or node.get("aria-expanded") == "false"
        is_in_menu = is_inside(node, "header", "nav") or (opens and is_inside(node, "dialog", "aside"))
        is_in_menu = is_in_menu and not is_inside(node, "form", "main")
        if is_in_menu and (opens or has_mark(node, _MENU_BUTTON)) and _may_be_of_categories(node):
            yield node
    yield from (node for node in _closed_entries(document) if _runs_scripts(document))


def _closed_entries(document: Document) -> list[Node]:
    """What to press or point at for the entries of the header's menu whose links are not in the page yet."""
    found = []
    for entry in document.root.xpath("//header//nav//li[not(.//li or .//input or ancestor::main or @aria-current)]"):
        label = next(iter(entry), entry)
        links = [link for link in entry.iter("a") if not link.get("href", "#").startswith(("#", "javascript:"))]
        opens = any(node.get("aria-haspopup", "false") not in ("false", "dialog") for node in (entry, label))
        is_closed = links == [label] if links and opens else not links and len(label.get("href", "")) < 2
        panel = label.get("aria-controls")
        if not is_closed or (panel and document.root.xpath("//*[@id=$name]//a", name=panel)):
            continue
        is_named = any(map(str.isalpha, text := text_of(entry))) and len(text) <= MAX_NAME
        if is_named and not scripted_link(label) and _may_be_of_categories(entry) and _may_be_of_categories(label):
            found.append(entry if links else label)
    return found


def _may_be_of_categories(button: Node) -> bool:
    label = f"{text_of(button)} {button.get('aria-label', '')}"
    return not (urls.ACTIONS.within(label) or has_mark(button, _OTHER_BUTTON))


def is_prose(document: Document) -> bool:
    """Whether the content is mostly running text, whose links are references."""
    lines = content_lines(document)
    return 2 * sum(len(line.text) for line in lines if line.is_prose) > sum(len(line.text) for line in lines) > 400


def may_stand_in(document: Document, page: SitePage) -> bool:
    """Whether a page that only puts items forward is headed as something else than its URL, as an outage is."""
    last = "".join(urls.folders_of(document.url)[-1:])
    is_broad = _FRONTS.within(last) or _STRIPS.within(last)
    is_named = last.replace("-", "").isalpha() and len(last) > 3 and "?" not in document.url and not is_broad
    headings = words_of(" ".join(map(text_of, [*titles_of(document), *islice(document.root.iter("title"), 1)])))
    return page.is_featured and is_named and not any(word[:3] in last for word in headings if len(word) > 2)


def is_blank(document: Document, page: SitePage) -> bool:
    """Whether a page with no items could be an outage: it says next to nothing, or lacks the site's menu."""
    if len(page.links) < MIN_CATEGORIES and not any(link.place == "menu" for link in page.links):
        return True
    text = " ".join(line.text for line in content_lines(document))
    has_form = any(not is_inside(form, "header", "nav", "footer") for form in document.root.iter("form"))
    has_links = sum(link.place in ("content", "tile") for link in page.links) > 2
    return len(text) < MAX_NOTICE and not (has_form or has_links) and NEGATIONS.isdisjoint(words_of(text))


def _runs_scripts(document: Document) -> bool:
    kinds = (node.get("type") or "" for node in document.root.iter("script"))
    return not all("json" in kind or "template" in kind for kind in kinds)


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


def _names_items(reading: Reading) -> bool:
    """False where each card may be a category, as "Teapots, from $9" is. Its page will tell."""
    for record in reading.records if reading.kind == "listing" else ():
        name, url = str(record.values.get("name")), record.values.get("url")
        is_short = len(name.split()) <= _MAX_TILE_WORDS and not any(map(str.isdigit, name))
        if not (url and is_short and "price" in record.values and record.nodes) or urls.item_name(url)[1]:
            return True
        if not _STARTING_AT.within(text_of(record.nodes[0])):
            return True
    return reading.kind != "listing" or not reading.records


def _is_job_board(reading: Reading) -> bool:
    """Whether a home page shows postings, and not a company's news. Its careers page is then one part among others."""
    shown = [*reading.entries, *(record.values.get("url") or "" for record in reading.records)]
    folders = ("/".join(urls.folders_of(url)[:-1]) for url in shown)
    return 2 * sum("job" in folder or urls.PAGES.within(folder) == "careers" for folder in folders) > len(shown)


def _leads_to_categories(document: Document, links: list[SiteLink], topic: Topic) -> bool:
    """The site's menu is on every page, an error page too, so only the page's own links count."""
    own = [link for link in links if link.place in ("tile", "content") and link.is_category]
    own = [link for link in own if not is_product_url(link.url)]  # cards whose prices have yet to come
    is_parent = any(link.is_child or (link.is_entrance and topic == "job") for link in own)
    return len(own) > 1 or is_parent or _is_department(document, links)


def _is_department(document: Document, links: list[SiteLink]) -> bool:
    """Whether the menu has categories beneath a page whose heading is its own, as that of an outage is not."""
    own = set(words_of(" ".join(urls.folders_of(document.url)[-1:]).replace("_", " ").replace("-", " ")))
    is_itself = any(own.intersection(words_of(text_of(title))) for title in titles_of(document)[:1])
    return is_itself and any(link.is_child and link.is_category for link in links)


def _is_featured(reading: Reading, document: Document) -> bool:
    """By the names of the elements around the cards, or the heading over them."""
    first = next((node for record in reading.records for node in record.nodes), None)
    if first is None or reading.count > 2 * MAX_FEATURED:
        return False
    around = [node for node in lineage(first, 6)[1:] if node not in content_of(document)]
    before = (one for node in (first, *around) for one in islice(node.itersiblings(preceding=True), 2))
    is_headed = any(one.tag in ("h2", "h3") and _STRIPS.within(text_of(one)) for one in before)
    return is_headed or any(region_of(node) & (PROMOTED | CAROUSEL) for node in around)


def _is_empty_menu(node: Node) -> bool:
    if len(node) > 2 or node.find(".//a") is not None or node.find(".//*[@class]/*") is not None:
        return False
    parent = node.getparent()
    is_named = node.tag == "nav" or (parent is not None and parent.tag == "nav" and "id" in node.attrib)
    return (is_named or bool(_MENU_MOUNT.search(node.get("id", "")))) and len(text_of(node)) < 20
