"""Groups of repeated records of any kind: products, events, jobs, teasers."""

from __future__ import annotations

import math
from itertools import accumulate, islice, takewhile
from statistics import median

from extractor.dom.document import Document, Node, per_page
from extractor.dom.looks import NO_TEXT_TAGS
from extractor.dom.text import HEADING_TAGS, is_hidden, walk
from extractor.records import placement
from extractor.records.finder import Finder, Group
from extractor.records.listing import read_listing
from extractor.records.placement import Placement
from extractor.records.runs import runs_of
from extractor.records.shapes import Run, clusters_of

MAX_GROUPS = 8
MAX_CANDIDATES = 20
# Text beyond this does not make a record more of a record; so two halves of a page lose to twenty cards.
FULL_RECORD = 150
FULL_PARTS = 4
MAX_LINE = 80

_NEVER_RECORDS = frozenset(["br", "hr", "option", "th", "thead", "b", "i", "em", "strong", "code"])


@per_page
def find_record_groups(document: Document) -> list[list[Run]]:
    """The groups of repeated records in the main content, best first. A record is an element or a run of siblings."""
    listing = read_listing(document)
    grid = [record.nodes for record in listing.records if record.nodes] if listing.confident else []
    return _distinct([grid, *_candidates(document)])


@per_page
def find_text_groups(document: Document) -> list[list[Run]]:
    """As `find_record_groups`, for a reader that wants no products: rows with a salary are not read as a shop's."""
    return _distinct(_candidates(document))


@per_page
def _candidates(document: Document) -> list[list[Run]]:
    finder = _TextFinder(document)
    found = sorted(islice(finder.whole_groups(), MAX_CANDIDATES), key=finder.worth, reverse=True)
    return [group.runs for group in found]


def _distinct(candidates: list[list[Run]]) -> list[list[Run]]:
    """The rows around a better group, and the lines inside its records, are the same content again."""
    groups: list[list[Run]] = []
    used: set[Node] = set()
    for runs in candidates:
        inside = {inner for run in runs for node in run for inner in node.iter("*")}
        if len(inside & used) * 2 < min(len(inside), len(used) or math.inf):
            groups.append(runs)
            used |= inside
        if len(groups) == MAX_GROUPS:
            break
    return groups


class _TextFinder(Finder):
    """Records of any text."""

    def __init__(self, document: Document) -> None:
        places = Placement(document)
        menus = (node for node in document.root.iter("nav", "select") if node not in places.page)
        outline = walk([document.root], document, hidden=True, closed={*NO_TEXT_TAGS, *menus})
        self._spans = {node: span for node, span in outline.spans.items() if span}
        self._letters = list(accumulate((len(piece.text) for piece in outline.pieces), initial=0))
        # A sentence with a bold word in it is one part, though it has three pieces.
        firsts = {piece.node: piece for piece in reversed(outline.pieces)}
        self._parts = list(accumulate((firsts[piece.node] is piece for piece in outline.pieces), initial=0))
        self._wrappers: set[Node] = set()
        super().__init__(document, places, self._spans, ())
        parents = (node for node, span in self._spans.items() if len(span) > 1 and len(node) > 1)
        shown = (parent for parent in parents if places.weight_inside(parent) > placement.EXCLUDED)
        self.found = [Group(runs) for parent in shown for runs in self._groups_in(parent)]
        for group in self.found:
            self._note_wrappers(group.runs)
            group.weight = places.weight(group.first)

    def may_be_record(self, node: Node) -> bool:
        if node not in self._spans or node.tag in _NEVER_RECORDS or node in self.places.page:
            return False
        return node.tag != "tr" or node.find("td") is not None

    def worth(self, group: Group) -> float:
        """Many records with several parts each count most; paragraphs and bare links count little."""
        if group.weight <= placement.CAROUSEL or is_hidden(group.first, self.document):
            return 0
        total = 0.0
        for run in group.runs:
            size, parts = self._size(run)
            worth = math.sqrt(min(size, FULL_RECORD)) * min(parts, FULL_PARTS) ** 2
            total += worth if self._wrappers.isdisjoint(run) else worth / 10
        return total * group.weight * (0.2 if group.first.tag == "p" and len(group.runs[0]) == 1 else 1)

    def _note_wrappers(self, runs: list[Run]) -> None:
        """Remember the elements that hold little but these records: they are rows or sections, not records."""
        sizes = [self._size(run) for run in runs]
        if min(parts for _, parts in sizes) >= 3:
            total = sum(size for size, _ in sizes)
            self._wrappers.update(
                takewhile(lambda node: total > 0.75 * self._size([node])[0], runs[0][0].iterancestors())
            )

    def _groups_in(self, parent: Node) -> list[list[Run]]:
        children = [child for child in parent if self.may_be_record(child)]
        if len(children) < 2 or parent.tag in ("p", "tr", "a", *HEADING_TAGS):
            return []
        groups = [[[node] for node in cluster] for cluster in clusters_of(children)]
        is_mixed = len(children) > 3 and max(map(len, groups), default=0) < 0.8 * len(children)
        if is_mixed or parent.tag in ("table", "tbody") or self._are_headed_lines(children):
            runs = runs_of(parent, lambda run: self._size(run)[1] > 1 and self.places.page.keys().isdisjoint(run))
            if runs and self._size([node for run in runs for node in run])[0] * 2 > self._size([parent])[0]:
                groups.append(runs)
        return groups

    def _are_headed_lines(self, children: list[Node]) -> bool:
        """Headings or links with a few short lines under each, which are not the paragraphs of an article."""
        headings = sum(child.tag in ("dt", *HEADING_TAGS) or child.find("a") is not None for child in children)
        return 1 < headings < len(children) and median(self._size([child])[0] for child in children) < MAX_LINE

    def _size(self, run: Run) -> tuple[int, int]:
        """The characters and the number of separate texts."""
        spans = [self._spans[node] for node in run if node in self._spans]
        size = sum(self._letters[span.stop] - self._letters[span.start] for span in spans)
        return size, sum(self._parts[span.stop] - self._parts[span.start] for span in spans)
