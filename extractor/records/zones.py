"""Where on the page a group of records stands: in the main content, or beside it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice

from extractor.dom.document import Document, Node
from extractor.dom.text import HEADING_TAGS, NO_TEXT_TAGS, is_hidden, marks_of, text_of
from extractor.dom.tree import with_ancestors
from extractor.locales.listings import STRIP_HEADINGS
from extractor.records.furniture import has_list_controls
from extractor.records.shapes import kind_of
from extractor.records.survey import shows_price
from extractor.values.phrases import Phrases, tokens_of

# How much a group counts in each zone. The weak zones can hold a main grid when nothing else does.
MAIN, PROMOTED, SIDE, HIDDEN, CAROUSEL, STRIP, EXCLUDED = 1.0, 0.2, 0.12, 0.1, 0.02, 0.005, 0.0
# What is called a filter is beside the list, unless it has pictures: then it is the list that gets filtered.
_FILTER = 0.5
MAX_LINES_BETWEEN = 3
MAX_HEADING = 80
HEADING_LEVELS = 6

_HEADINGS = Phrases(STRIP_HEADINGS)
_TAGS = {
    "nav": EXCLUDED,
    "footer": EXCLUDED,
    "dialog": EXCLUDED,
    "select": EXCLUDED,
    "aside": CAROUSEL,
    "header": CAROUSEL,
}
_ROLES = {
    **dict.fromkeys(("navigation", "menu", "menubar", "dialog", "contentinfo", "banner"), EXCLUDED),
    "complementary": CAROUSEL,
}
_MARKS = (
    (
        EXCLUDED,
        re.compile(
            r" (?:mini ?cart|mini ?basket|mega ?menu"
            r"|(?:cart|basket|bag) (?:drawer|items?|list|table|contents?|form|preview|dropdown)"
            r"|sub ?menu|navbar|dropdown|autocomplete|predictive|suggestions?|breadcrumbs?|pricing (?:table|plans?)) "
        ),
    ),
    (STRIP, re.compile(r" (?:related|recommend\w*|recs|reco|up ?sells?|cross ?sell\w*|recently|viewed|similar|also) ")),
    (CAROUSEL, re.compile(r"carousel| (?:slider|swiper|slick|owl|splide|glide|flickity|slideshow|marquee) ")),
    (SIDE, re.compile(r" (?:sidebar|side bar|footer|header|nav|navigation|modal|drawer|popup|cart) ")),
    (PROMOTED, re.compile(r" (?:featured|best ?sellers?|trending|popular|promo|promoted|sponsored) ")),
    (_FILTER, re.compile(r" (?:filters?|facets?) ")),
)
# Class names that describe the layout around an element, or a slider that is switched off on a desktop.
_LAYOUT_CLASS = re.compile(
    r"(?:^|[-_])(?:has|with|no|without|not)[-_]|--(?:tablet|mobile)|[:\[]|-(?:enabled|disabled|off|false|none)$"
    r"|(?:layout|collection|page|content|main)--(?:\w+-)?sidebar|sidebar-(?:layout|adjacent)|(?:header|nav)-offset",
    re.I,
)


class Zones:
    """Weighs the place of an element, and remembers each ancestor."""

    def __init__(self, document: Document, prices: Sequence[Node] = ()) -> None:
        """`prices` are the elements that show one."""
        self._document = document
        self._spots = prices
        root = document.root
        titles = _page_titles(root)
        self.title = next((node for node in titles if not is_hidden(node, document)), next(iter(titles), None))
        mains = [*root.iter("main", "body")] + ([] if self.title is None else [self.title])
        # Whatever holds the page's title or <main> is the page itself, whatever its class names say.
        self.page = with_ancestors(mains)
        self._weights: dict[Node, float] = {}
        self._headings: dict[Node, Node | None] = {}

    def weight(self, first: Node) -> float:
        """The weight of a group of records that starts with the element `first`."""
        parent = first.getparent()
        weight = MAIN if parent is None else self._inherited(parent)
        if weight == _FILTER:
            weight = SIDE if next(first.iter("img"), None) is None else MAIN
        if weight:
            weight = min([weight, *map(heading_weight, self._headings_over(first))])
        return min(weight, HIDDEN) if is_hidden(first, self._document) else weight

    def heading_over(self, first: Node) -> Node | None:
        """The nearest heading over `first`, unless that is the page's own title."""
        return next(self._headings_over(first), None)

    def _headings_over(self, first: Node) -> Iterator[Node]:
        for node in islice((first, *first.iterancestors()), HEADING_LEVELS):
            if node in self.page:
                break
            if (heading := self._heading_before(node)) is not None:
                yield heading

    def _heading_before(self, start: Node) -> Node | None:
        """The heading among the earlier siblings, past short lines and past rows of the same kind."""
        passed, heading, kind, lines = [start], None, kind_of(start), 0
        for sibling in start.itersiblings(preceding=True):
            if sibling.tag in NO_TEXT_TAGS or is_hidden(sibling, self._document):
                continue
            if sibling in self.page or (heading := as_heading(sibling)) is not None:
                break
            if kind_of(sibling) == kind and own_weight(sibling) == MAIN:
                if sibling in self._headings:
                    heading = self._headings[sibling]
                    break
                passed.append(sibling)
            elif (lines := lines + 1) > MAX_LINES_BETWEEN or not _is_small(sibling) or shows_price(sibling):
                break
        self._headings.update(dict.fromkeys(passed, heading))
        return heading

    def _inherited(self, start: Node) -> float:
        path = []
        node: Node | None = start
        while node is not None and node not in self._weights and node not in self.page:
            path.append(node)
            node = node.getparent()
        weight = MAIN if node is None else self._weights.get(node, MAIN)
        for element in reversed(path):
            if (own := own_weight(element)) < weight and not self._wraps_list(element):
                weight = own
            self._weights[element] = weight
        return weight

    def _wraps_list(self, node: Node) -> bool:
        """Whether an element has most prices and the list's controls, and so is the content under any name."""
        return self._prices_inside[node] * 2 > len(self._prices) > 1 and has_list_controls(node)

    @cached_property
    def _prices(self) -> list[Node]:
        """A sample of the prices, without a menu's "Gifts under $20"."""
        sample = self._spots[:: max(1, len(self._spots) // 48)]
        return [node for node in sample if next(node.iterancestors("nav", "footer"), None) is None]

    @cached_property
    def _prices_inside(self) -> Counter[Node]:
        return Counter(node for price in self._prices for node in price.iterancestors())


def own_weight(node: Node) -> float:
    """The zone that an element's tag, role, names and label make of all inside it."""
    tag = str(node.tag)
    weight = min(_TAGS.get(tag, MAIN), _ROLES.get(node.get("role", ""), MAIN))
    if node.get("aria-roledescription") == "carousel":
        weight = min(weight, CAROUSEL)
    if _HEADINGS.within(node.get("aria-label", "")) == "aside":
        weight = min(weight, STRIP)
    # Themes wrap plain grids in custom elements such as <slider-component>, so a tag counts only by its purpose.
    tag = tag if "-" in tag and "slider" not in tag else ""
    return min(
        weight, _weight_of_names(f"{node.get('class', '')} {node.get('id', '')} {node.get('data-testid', '')} {tag}")
    )


@lru_cache(maxsize=4096)
def _weight_of_names(names: str) -> float:
    listed = names[:600].split()
    if any(name.endswith(("slider--tablet", "slider--mobile")) for name in listed):
        listed = [name for name in listed if "slider" not in name]
    text = re.sub("(?<=[a-z])(?=[A-Z])", " ", " ".join(name for name in listed if not _LAYOUT_CLASS.search(name)))
    words = f" {' '.join(re.findall('[a-z]+', text.lower()))} "
    return next((weight for weight, pattern in _MARKS if pattern.search(words)), MAIN)


def heading_weight(heading: Node) -> float:
    return {"aside": STRIP, "promoted": PROMOTED}.get(_HEADINGS.within(text_of(heading)) or "", MAIN)


def as_heading(node: Node) -> Node | None:
    """`node`, or the element inside it, if it is a short heading and little else."""
    if not _is_small(node) or next(node.iter("img", "select", "input"), None) is not None or shows_price(node):
        return None
    if not 0 < len(text := text_of(node)) <= 2 * MAX_HEADING:
        return None
    links = len(node.findall(".//a"))
    if (heading := next(node.iter(*HEADING_TAGS), None)) is not None:
        # A strip that scripts have yet to fill, or a list of links, heads nothing after it.
        closed = heading is not node and (links > 2 or node.tag in ("section", "aside") or own_weight(node) < MAIN)
        return None if closed else heading
    if len(text) > MAX_HEADING or links or re.search(r"\d|:.", text) or node.tag in ("button", "label"):
        return None
    if re.search(" (?:title|heading|headline) ", marks_of(node)):
        return node
    # "Recommended" alone is more often the order of the main grid.
    is_phrase = len(tokens_of(text)) > 1 and len(node.findall(".//*")) < 2 and "sort" not in marks_of(node)
    return node if is_phrase and _HEADINGS.within(text) == "aside" else None


def _is_small(node: Node) -> bool:
    return next(islice(node.iter("*"), 24, None), None) is None


def _page_titles(root: Node) -> list[Node]:
    """The <h1> elements that are not a logo, and not the names of cards that each have one."""
    headings = [node for node in islice(root.iter("h1"), 8) if not _in_banner(node)]
    places = [tuple(map(kind_of, islice((node, *node.iterancestors()), 3))) for node in headings]
    texts = [text_of(node) for node in headings]
    return [
        node
        for node, place, text in zip(headings, places, texts, strict=True)
        if all(other != place or other_text == text for other, other_text in zip(places, texts, strict=True))
    ]


def _in_banner(node: Node) -> bool:
    """Whether a heading is the site's logo."""
    banner = next(node.iterancestors("header", "nav"), None)
    in_content = next(node.iterancestors("main", "article", "section"), None) is not None
    return banner is not None and not in_content and next(banner.iter("nav", "form"), None) is not None
