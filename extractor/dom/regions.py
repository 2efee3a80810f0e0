"""The regions of a page that stand around its content: menus, banners, the cart, related items, comments."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, reduce
from itertools import islice
from operator import or_

from extractor.dom.document import Document, Node, per_page
from extractor.dom.looks import NO_TEXT_TAGS
from extractor.dom.text import is_hidden, mark_pattern, marks_of, text_of, words_of
from extractor.dom.tree import holds, is_inside, lineage, with_ancestors

# Plain bits rather than enum.Flag, whose operators are too slow for every element of a page.
MENU, HEADER, FOOTER, ASIDE, MINI_CART, POPUP, FILTERS, RELATED, COMMENTS = (1 << n for n in range(9))
# These rest on names that a page's own content may have too, so each reader heeds only some.
CAROUSEL, PROMOTED, ADD_ONS, DROPDOWN, MARGIN, TRIM, WIDGET = (1 << n for n in range(9, 16))
BOILERPLATE = MENU | HEADER | FOOTER | MINI_CART | POPUP | FILTERS
"""What is the site's on any kind of page."""

_TAGS = {"nav": MENU, "dialog": MENU, "select": MENU, "header": HEADER, "footer": FOOTER, "aside": ASIDE}
_ROLES = {
    **dict.fromkeys(("navigation", "menu", "menubar", "dialog", "banner", "contentinfo"), MENU),
    "complementary": ASIDE,
    "search": WIDGET,
}
_TELLING_ATTRIBUTES = frozenset({"role", "id", "data-testid", "aria-roledescription", "itemprop"})
_WORDS = {
    MENU: "(?:mega|sub|main) ?menu|navbar|top ?bar|announcement|autocomplete|predictive|breadcrumbs?",
    HEADER: "site header",
    MINI_CART: "mini ?(?:cart|basket)|header cart|(?:cart|basket|bag) (?:drawer|preview|dropdown)",
    POPUP: "(?:re)?modal|popup|popover|cookies?|consent|newsletter",
    FILTERS: "filters|facets?|refinements|price (?:filter|slider)|filter price",
    RELATED: r"related|recommend\w*|recs|reco|up ?sells?|cross ?sell\w*|xsell|recently|viewed|similar|also",
    COMMENTS: "reviews? list|review (?:item|body|text)|comments?",
    CAROUSEL: r"\w*carousel\w*|slider|swiper|slick|owl|splide|glide|flickity|slideshow|marquee",
    PROMOTED: "featured|best ?sellers?|trending|popular|promo|promoted|sponsored",
    ADD_ONS: "bought together|accessories|complementary|sponsored|suggestions|bestsellers|recent",
    DROPDOWN: "dropdown|suggestions?|(?:cart|basket|bag) (?:items?|list|table|contents?|form)|pricing (?:table|plans?)",
    MARGIN: "side ?bar|footer|nav|navigation",
    TRIM: "header|drawer|cart",
    WIDGET: "menu|share|social|tags|tagcloud|pagination|pager|advert|ads|promo|popular|trending",
}
_NAMES = [(region, mark_pattern(words)) for region, words in _WORDS.items()]
_ANY_NAME = mark_pattern(*_WORDS.values())
# Class names that describe the layout around an element, a post's tags, or a slider that is off on a desktop.
_LAYOUT_CLASS = re.compile(
    r"(?:^|[-_])(?:has|with|no|without|not|layout)[-_]|--(?:tablet|mobile)|[:\[]|-(?:enabled|disabled|off|false|none)$"
    r"|(?:collection|page|content|main)--(?:\w+-)?sidebar|sidebar-(?:layout|adjacent)|(?:header|nav)-offset"
    r"|^(?:tag|product_(?:cat|tag))-",
    re.I,
)


def region_of(node: Node) -> int:
    """The regions that an element's tag, role and names make of all inside it."""
    tag, names, get = str(node.tag), node.keys(), node.get
    region = _TAGS.get(tag, 0) | (_named(get("class")) if "class" in names else 0)
    if not _TELLING_ATTRIBUTES.isdisjoint(names):
        region |= _ROLES.get(get("role", ""), 0) | _named(get("id", "")) | _named(get("data-testid", ""))
        region |= CAROUSEL * (get("aria-roledescription") == "carousel") | COMMENTS * (get("itemprop") == "review")
    # Themes wrap plain grids in custom elements such as <slider-component>, so a tag counts only by its purpose.
    return region | _named(tag) & ~CAROUSEL if "-" in tag else region


@lru_cache(maxsize=8192)
def _named(names: str) -> int:
    if not _ANY_NAME.search(f" {' '.join(words_of(names[:600]))} "):  # as with most
        return 0
    listed = names[:600].split()
    if any(name.endswith(("slider--tablet", "slider--mobile")) for name in listed):
        listed = [name for name in listed if "slider" not in name]
    words = f" {' '.join(words_of(' '.join(name for name in listed if not _LAYOUT_CLASS.search(name))))} "
    region = reduce(or_, (named for named, pattern in _NAMES if pattern.search(words)), 0)
    # "recommended-price" is a price, and "card-footer" a footer like any other.
    return (region & ~(RELATED | ADD_ONS) if " price " in words else region) | (FOOTER | MARGIN) * (" footer " in words)


def parts_in(
    root: Node, regions: int, is_content: Callable[[Node, int], bool], has_text: Callable[[Node], object] | None = None
) -> Iterator[tuple[Node, int]]:
    """The outermost elements in one of `regions`, in order, but for those that are content whatever their names.

    A caller that knows which elements have text spares the search of the others.
    """
    pending = root[::-1]
    while pending:
        node = pending.pop()
        if not (has_text(node) if has_text else node.tag not in NO_TEXT_TAGS and (len(node) or node.text)):
            continue
        if (found := region_of(node) & regions) and not is_content(node, found):
            yield node, found
        else:
            pending += node[::-1]


def heads_content(node: Node, region: int) -> bool:
    """Whether a header or a footer is that of a story or a card, and not the site's."""
    if region == FOOTER:
        return is_inside(node, "article", "li")
    return region == HEADER and (is_inside(node, "article", "li", "main", "section") or holds(node, "h2", "h3", "time"))


@per_page
def content_of(document: Document) -> dict[Node, None]:
    """What holds the page's title or <main> is the page itself, whatever its class names say."""
    return with_ancestors([*document.root.iter("main", "body"), *titles_of(document)[:1]])


@per_page
def titles_of(document: Document) -> list[Node]:
    """The <h1> elements that are not a logo, and not the names of cards that each have one; visible ones first."""
    headings = [node for node in islice(document.root.iter("h1"), 8) if not is_logo(node, document)]
    places = [[(one.tag, one.get("class")) for one in lineage(node, 3)] for node in headings]
    texts = [text_of(node) for node in headings]
    own = (
        node
        for node, place, text in zip(headings, places, texts, strict=True)
        if all(other != place or other_text == text for other, other_text in zip(places, texts, strict=True))
    )
    return sorted(own, key=lambda node: is_hidden(node, document))


def heading_of(document: Document) -> str:
    """The text of the page's main heading."""
    return next(map(text_of, titles_of(document)), "")


def is_logo(heading: Node, document: Document) -> bool:
    """Whether a heading is the site's name: by its class, its link to the home page, or its place beside the menu."""
    links = (*heading.iter("a"), *heading.iterancestors("a"))
    if any(document.resolve(link.get("href")) == document.resolve("/") for link in links):
        return True
    banner = None if is_inside(heading, "main", "article", "section") else next(heading.iterancestors("header"), None)
    is_named = " logo " in marks_of(heading) or " site title " in marks_of(heading)
    return is_named or (banner is not None and holds(banner, "nav", "form"))
