"""Groups of repeated records of any kind: products, events, jobs, teasers."""

from __future__ import annotations

import math
from itertools import takewhile
from statistics import median

from extractor.dom.document import Document, Node
from extractor.dom.text import HEADING_TAGS, NO_TEXT_TAGS, is_hidden
from extractor.records import zones
from extractor.records.products import read_listing
from extractor.records.runs import runs_of
from extractor.records.shapes import Run, clusters_of, core_of, cousins_of, kind_of, shape_of
from extractor.records.zones import Zones

MAX_GROUPS = 8
MAX_CANDIDATES = 20
# Text beyond this does not make a record more of a record; so two halves of a page lose to twenty cards.
FULL_RECORD = 150
FULL_PARTS = 4
MAX_LINE = 80

_NEVER_RECORDS = frozenset(["br", "hr", "option", "th", "thead", "b", "i", "em", "strong", "code"])


def find_record_groups(document: Document) -> list[list[Run]]:
    """The groups of repeated records in the main content, best first. A record is an element or a run of siblings."""
    return document.memo(_find)


def _find(document: Document) -> list[list[Run]]:
    finder = _Finder(document)
    listing = read_listing(document)
    grid = [record.nodes for record in listing.records if record.nodes] if listing.sure else []
    groups = [grid] if grid else []
    used = {inner for run in grid for node in run for inner in node.iter("*")}
    for runs in finder.ranked():
        inside = {inner for run in runs for node in run for inner in node.iter("*")}
        # The rows around a better group, and the lines inside its records, are the same content again.
        if len(inside & used) * 2 < min(len(inside), len(used) or math.inf):
            groups.append(runs)
            used |= inside
        if len(groups) == MAX_GROUPS:
            break
    return groups


class _Finder:
    def __init__(self, document: Document) -> None:
        self._document, self._zones = document, Zones(document)
        self._wrappers: set[Node] = set()
        self._sizes: dict[Node, tuple[int, int]] = {}
        """The characters and the number of separate texts inside each element that has any."""
        for node in reversed(list(document.root.iter("*"))):
            if node.tag not in NO_TEXT_TAGS:
                texts = [len(text.strip()) for text in (node.text, *(child.tail for child in node)) if text]
                inner = [self._sizes[child] for child in node if child in self._sizes]
                if size := sum(texts) + sum(size for size, _ in inner):
                    self._sizes[node] = size, any(texts) + sum(parts for _, parts in inner)

    def ranked(self) -> list[list[Run]]:
        found = [runs for parent in reversed(self._sizes) if len(parent) > 1 for runs in self._groups_in(parent)]
        for runs in found:
            self._note_wrappers(runs)
        taken: set[Node] = set()
        groups: list[tuple[float, list[Run]]] = []
        for runs in sorted(found, key=self._score, reverse=True):
            if len(runs[0]) > 1:
                groups.append((self._score(runs), runs))
            elif runs[0][0] not in taken:
                whole = self._with_cousins(runs)
                taken.update(run[0] for run in whole)
                groups.append((self._score(whole), whole))
            if len(groups) == MAX_CANDIDATES:
                break
        return [runs for score, runs in sorted(groups, key=lambda group: -group[0]) if score]

    def _note_wrappers(self, runs: list[Run]) -> None:
        """Remember the elements that hold little but these records: they are rows or sections, not records."""
        sizes = [self._size(run) for run in runs]
        if min(parts for _, parts in sizes) >= 3:
            total = sum(size for size, _ in sizes)
            self._wrappers.update(
                takewhile(lambda node: total > 0.75 * self._size([node])[0], runs[0][0].iterancestors())
            )

    def _groups_in(self, parent: Node) -> list[list[Run]]:
        children = [child for child in parent if self._may_be_record(child)]
        if len(children) < 2 or parent.tag in ("p", "tr", "a", *HEADING_TAGS):
            return []
        groups = [[[node] for node in cluster] for cluster in clusters_of(children)]
        is_mixed = len(children) > 3 and max(map(len, groups), default=0) < 0.8 * len(children)
        if is_mixed or parent.tag in ("table", "tbody") or self._are_headed_lines(children):
            runs = runs_of(parent, lambda run: self._size(run)[1] > 1 and self._zones.page.keys().isdisjoint(run))
            if runs and self._size([node for run in runs for node in run])[0] * 2 > self._sizes[parent][0]:
                groups.append(runs)
        return groups

    def _are_headed_lines(self, children: list[Node]) -> bool:
        """Headings or links with a few short lines under each, which are not the paragraphs of an article."""
        headings = sum(child.tag in ("dt", *HEADING_TAGS) or child.find("a") is not None for child in children)
        return 1 < headings < len(children) and median(self._sizes[child][0] for child in children) < MAX_LINE

    def _may_be_record(self, node: Node) -> bool:
        if node not in self._sizes or node.tag in _NEVER_RECORDS or node in self._zones.page:
            return False
        return node.tag != "tr" or node.find("td") is not None

    def _size(self, run: Run) -> tuple[int, int]:
        sizes = [self._sizes.get(node, (0, 0)) for node in run]
        return sum(size for size, _ in sizes), sum(parts for _, parts in sizes)

    def _score(self, runs: list[Run]) -> float:
        """Many records with several parts each count most; paragraphs and bare links count little."""
        total = 0.0
        for run in runs:
            size, parts = self._size(run)
            worth = math.sqrt(min(size, FULL_RECORD)) * min(parts, FULL_PARTS) ** 2
            total += worth if self._wrappers.isdisjoint(run) else worth / 10
        first = runs[0][0]
        prose = 0.2 if first.tag == "p" and len(runs[0]) == 1 else 1
        hidden = is_hidden(first, self._document)
        weight = self._zones.weight(first)
        return 0 if weight <= zones.CAROUSEL or hidden else total * prose * weight

    def _with_cousins(self, runs: list[Run]) -> list[Run]:
        first, core = runs[0][0], core_of(runs)
        parent = first.getparent()
        if parent is None:
            return runs
        own, weight = {run[0] for run in runs}, self._zones.weight(first)
        whole: list[Run] = []
        for cousin in cousins_of(parent):
            members = [
                child
                for child in cousin
                if child in own
                or (
                    kind_of(child) == kind_of(first)
                    and self._may_be_record(child)
                    and len(shape_of([child]) & core) > 0.6 * len(core)
                )
            ]
            if members and (cousin is parent or self._zones.weight(members[0]) >= weight):
                whole += ([member] for member in members)
        return whole
