"""The parts of a page that are not about its own product: other products' cards and strips, boilerplate, reviews."""

from __future__ import annotations

from collections import Counter
from functools import cached_property, lru_cache
from itertools import dropwhile, pairwise

from extractor.dom import regions
from extractor.dom.document import Document, Node
from extractor.dom.text import has_mark, mark_pattern, names_of, outline_of
from extractor.dom.tree import holds, lineage
from extractor.dom.urls import same_site
from extractor.locales import products as words
from extractor.locales.matching import says
from extractor.records.finder import Group
from extractor.records.grids import grid_finder
from extractor.records.links import folder_of, is_product_url, leads_to_maker, link_away
from extractor.records.lone import run_around
from extractor.records.shapes import Run, kind_of, unclosed_card

MAX_CARD_PIECES = 45
MAX_LONE_PIECES = 12
MAX_ROW_PIECES = 8
MAX_PIECES_BEFORE_LINK = 5

_HEADINGS = frozenset({"h2", "h3", "h4", "h5", "h6"})
_OTHER_PRODUCTS = regions.RELATED | regions.ADD_ONS
_OF_PRODUCT = mark_pattern("product", "pdp", "price", "buy", "buybox")
_STEP = mark_pattern("next", "prev", "previous", "nav", "swatch(?:es)?", "colou?rs?", "variants?")
_CHOICE = mark_pattern(
    "swatch(?:es)?|variants?|variations?|options?|sizes|size (?:select|pick|list|item|butt|box|chip)[a-z]*"
)


class Neighbours:
    """Finds them around `title`, as spans of the page's outline. Nothing that holds the title is ever one."""

    def __init__(self, document: Document, title: Node) -> None:
        self.document, self.outline, self.title = document, outline_of(document), title
        self._holders = set(lineage(title))

    @cached_property
    def _priced(self) -> set[Node]:
        return {spot for spot in grid_finder(self.document).survey.spots if spot not in self._holders}

    @cached_property
    def named(self) -> dict[Node, bool]:
        """Those that a tag or a class sets apart, each with whether it is a strip of other products."""
        wanted = regions.BOILERPLATE | regions.COMMENTS | _OTHER_PRODUCTS
        parts = regions.parts_in(self.document.root, wanted, self._is_own, self.outline.spans.get)
        return {node: bool(region & _OTHER_PRODUCTS) for node, region in parts}

    def _is_own(self, node: Node, region: int) -> bool:
        if node in self._holders:
            return True
        if region & _OTHER_PRODUCTS:
            is_tiny = len(self.outline.span(node)) <= 2 and not holds(node, "a")
            # A strip's name on a block with a table of facts in it is that of a whole column.
            return is_tiny or any(len(facts) > MAX_LONE_PIECES for facts in node.iter("dl"))
        if region & (regions.HEADER | regions.FOOTER):
            return self._is_part_of_box(node)
        return node.tag in ("a", "button", "span")

    def _is_part_of_box(self, node: Node) -> bool:
        """A product's own box may have a header and a footer."""
        near = (one for one in lineage(self.title, 4) if one.tag not in ("html", "body", "main"))
        is_inside = not set(near).isdisjoint(lineage(node, 3)) or has_mark(node, _OF_PRODUCT)
        is_inside = is_inside or any(one in self._holders for one in node.iterancestors("main", "article"))
        return is_inside and node.find(".//nav") is None and len(node.findall(".//a")) < 6

    @cached_property
    def headed_strips(self) -> list[range]:
        """Sections that their heading gives to other products."""
        short = ((at, one) for at, one in enumerate(self.outline.pieces) if 4 <= len(one.text) <= 90 and not one.hidden)
        headings = ((at, one.node) for at, one in short if one.node.tag != "a" and says(one.text, words.OTHER_PRODUCTS))
        return [self._section(node, position) for position, node in headings]

    def _section(self, heading: Node, position: int) -> range:
        """From a heading to the end of the element that it opens, or to the next heading of its rank."""
        above = lineage(heading, 8)
        if any(node.tag in ("a", "button", "li", "label") for node in above[:2]):
            return range(0)
        for node, parent in pairwise(above):
            span = self.outline.span(parent)
            if node in self._holders:
                break
            if span.stop - position > 3 or parent in self._holders:
                is_heading = any(one.tag in _HEADINGS for one in above[:3])
                if parent not in self._holders and position - span.start <= 2:
                    return range(position, span.stop)
                return range(position, self._run_end(node, span.stop)) if is_heading else range(0)
        return range(0)

    def _run_end(self, heading: Node, limit: int) -> int:
        for count, sibling in enumerate(heading.itersiblings()):
            if sibling in self._holders or sibling.tag == heading.tag in _HEADINGS or count > 50:
                return self.outline.span(sibling).start
        return limit

    def cards(self, priced: list[Node]) -> list[range]:
        """The cards of other products around these elements, each of which holds a price."""
        finder, wanted = grid_finder(self.document), {above for node in priced for above in lineage(node)}
        groups = (group for group in finder.found if not wanted.isdisjoint(lineage(group.first, 2)))
        runs = [run for group in groups for run in self._other_products(group)]
        taken = {node for run in runs for node in run}
        for node in dict.fromkeys(priced):
            if taken.isdisjoint(lineage(node)) and node not in self._holders:
                run = run_around(node, finder.survey, self._holders.__contains__)
                if run and self._is_lone_card(run, node):
                    runs.append(run)
                    taken.update(run)
        lines = (run for tail in finder.survey.priced_tails - taken if self._is_lone_card(run := [tail], tail))
        return [self._span(run) for run in (*runs, *lines)]

    def _other_products(self, group: Group) -> list[Run]:
        """Records that lead to pages of their own, or that are tiles with a name. Not this product's sizes."""
        runs = [run for run in group.runs if self._holders.isdisjoint(run) and len(self._span(run)) <= MAX_CARD_PIECES]
        # The blocks of a layout may be alike and linked as well, but not in the same way and to the same folder.
        found = list(map(self._targets, runs))
        sharers = Counter(url for targets in found for url in targets)
        keys = [
            {(kind_of(run[0]), folder_of(lead[0]))}
            if (lead := self._lead(run, targets))
            else {(_build_of(run), folder_of(url)) for url in targets if sharers[url] == 1 and len(run) == 1}
            for run, targets in zip(runs, found, strict=True)
        ]
        counts = Counter(key for own in keys for key in own)
        cards = [run for run, own in zip(runs, keys, strict=True) if any(counts[key] > 1 for key in own)]
        if cards and (len(sharers) > 1 or group.linked) and all(map(self._is_named, cards[:2])):
            # Lines before the first name may be this product's own price and stock, which look like a record's.
            first = list(dropwhile(lambda node: not holds(node, "a"), cards[0]))
            unclosed = [card for card in unclosed_card(group.first) if card not in self._holders]
            return [*([card] for card in unclosed), first, *cards[1:]]
        tiles = [run for run in runs if len(run) == 1 and run[0].tag != "label" and self._is_named(run)]
        tiles = [run for run in tiles if holds(run[0], "img", *_HEADINGS if len(tiles) > 2 else ())]
        are_tiles = len(tiles) > 1 and len(set(map(_build_of, tiles))) < len(tiles)
        return tiles if are_tiles and not any(map(is_choice, lineage(group.first, 2))) else []

    def _is_named(self, run: Run) -> bool:
        return any(is_name(self.outline.pieces[position].text) for position in self._span(run))

    def _targets(self, run: Run) -> dict[str, Node]:
        """The other pages of this site that a record links to, but for its maker's; each with its first link."""
        found: dict[str, Node] = {}
        for link in (link for node in run for link in node.iter("a")):
            if url := product_link(link, self.document):
                found.setdefault(url, link)
        return found

    def _lead(self, run: Run, targets: dict[str, Node]) -> tuple[str, Node] | None:
        """Where a record's image leads, or the name before its price. A link to the shipping terms is neither."""
        whole = self._span(run)
        price = next((at for at in whole if self.outline.pieces[at].node in self._priced), whole.stop)
        for url, link in targets.items():
            span = self.outline.span(link)
            if holds(link, "img") or (not span and any(holds(node, "img") for node in run)):
                return url, link
            is_before_price = span.start <= price or (len(run) > 1 and self._is_neighbour(url))
            text = max((one.text for one in self.outline.within(link)), key=len, default="")
            if text and span.start - whole.start <= 2 and is_before_price and not says(text, words.TERMS):
                return url, link
        return None

    def _is_neighbour(self, url: str) -> bool:
        return is_product_url(url) or (bool(folder_of(url)) and folder_of(url) == folder_of(self.document.url))

    def _is_lone_card(self, run: Run, price: Node) -> bool:
        """A buy box has links too, and may close with an offer of gift wrapping, image and all."""
        span = self._span(run)
        if not 0 < len(span) <= MAX_CARD_PIECES or not (targets := self._targets(run)):
            return False
        lead = self._lead(run, targets)
        if lead and lead[1] in lineage(price):
            return len(span) > 1 or holds(lead[1], "img")
        before = self.outline.pieces[max(span.start - 1, 0)].node
        is_headed = before.tag in _HEADINGS and before not in self._holders and len(span) <= MAX_ROW_PIECES
        if is_headed and all(map(self._is_neighbour, targets)):
            return True
        if not lead or len(span) > MAX_LONE_PIECES or any(has_mark(one, _STEP) for one in lineage(lead[1], 3)):
            return False
        url, link = lead
        links = [one for node in run for one in node.iter("a") if one.get("href") == link.get("href")]
        start = self.outline.span(link).start
        is_early = start - span.start <= MAX_PIECES_BEFORE_LINK and start <= self.outline.span(price).start
        is_named = any(is_name(piece.text) for one in links for piece in self.outline.within(one))
        has_heading = any(node.tag in _HEADINGS for one in links for node in (*lineage(one, 2), *one))
        is_marked = self._is_neighbour(url) or any(holds(one, "img") for one in links)
        return is_early and (has_heading or (is_named and is_marked))

    def _span(self, run: Run) -> range:
        """With the loose text that follows the last element."""
        stop = self.outline.span(run[-1]).stop
        stop += any(piece.after is run[-1] for piece in self.outline.pieces[stop : stop + 1] if run[-1].tag != "br")
        return range(self.outline.span(run[0]).start, stop)


def _build_of(run: Run) -> str:
    return " ".join([kind_of(run[0]), *(str(child.tag) for child in run[0])])


def product_link(link: Node, document: Document) -> str | None:
    """Where a link leads, if that is another page of this site and not the maker's."""
    url = link_away(link, document)
    return url if url and same_site(url, document.url) and not leads_to_maker(link) else None


def is_name(text: str) -> bool:
    """Whether a text could name a product."""
    letters = sum(2 if char >= "\u3040" else 1 for char in text[:40] if char.isalpha())
    return letters > 5 and not says(text, words.TERMS) and not says(text, words.BUY)


def is_choice(node: Node) -> bool:
    """Whether an element is, or holds, the choices of size or colour."""
    names = names_of(node)
    return _names_a_choice(names) or (" size " in names and "size" in node.get("class", "").split())


@lru_cache(maxsize=4096)
def _names_a_choice(names: str) -> bool:
    return _CHOICE.search(names) is not None
