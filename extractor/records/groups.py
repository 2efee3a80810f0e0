"""Finding the siblings on a page that are priced and alike, innermost first."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice, pairwise, takewhile
from operator import is_not

from extractor.dom.document import Node
from extractor.dom.text import HEADING_TAGS, look_of, marks_of, text_of
from extractor.records import zones
from extractor.records.columns import columns_in
from extractor.records.runs import MAX_RUN, runs_of
from extractor.records.shapes import Run, clusters_of
from extractor.records.survey import VARIANT, Survey, links_of, products_linked, wording_of
from extractor.records.zones import Zones, as_heading, heading_weight, own_weight
from extractor.values.images import has_backdrop

SAMPLE = 8
# A few priced lines with no link or picture may be the options of one card; more are a list.
MAX_OPTIONS = 4
MAX_COLOUR_NAME = 25

_POPUP = re.compile(r"(?<! has)(?<! with) (?:re)?(?:modal|popup) ")
_SWATCHES = re.compile(r"(?<! has)(?<! with)(?<! show) swatch(?:es)? ")


@dataclass(slots=True)
class Grid:
    """Records of one template. `linked` ones lead to pages of their own; `pictured` ones have an image each."""

    runs: list[Run]
    linked: bool
    pictured: bool
    headed: bool
    weight: float = zones.MAIN

    @property
    def first(self) -> Node:
        return self.runs[0][0]

    @property
    def score(self) -> float:
        return len(self.runs) * self.weight * (0.25 + 0.5 * self.linked + 0.25 * self.pictured + 0.1 * self.headed)


class Groups:
    """The groups of a page, each within one parent."""

    def __init__(self, survey: Survey, places: Zones) -> None:
        self._survey, self._zones = survey, places
        self.containers: set[Node] = set()
        """Elements with linked or pictured cards inside, which are therefore not cards."""
        self._lists: set[Node] = set()
        self.found: list[Grid] = []
        for parent in reversed(survey.priced):
            for group in self._groups_in(parent):
                if self._is_inside_card(group, parent):
                    continue
                if group.linked or group.pictured:
                    self.containers.add(parent)
                elif len(group.runs) > MAX_OPTIONS:
                    self._lists.update(islice((parent, *parent.iterancestors()), 4))
                self.found += reversed(self._by_heading(group))
            if parent in self.containers and (above := parent.getparent()) is not None:
                self.containers.add(above)
        self.found.reverse()

    def is_frame(self, node: Node) -> bool:
        """Whether an element holds a grid or the page's title, and so cannot be part of a card."""
        return node in self.containers or node in self._zones.page

    def _is_inside_card(self, group: Grid, parent: Node) -> bool:
        """Whether a few priced lines are one product's offers: they share the picture and the link of a card."""
        if _are_swatches(group, parent):
            return True
        if len(group.runs) > MAX_OPTIONS or group.pictured or group.headed:
            return False
        above = list(takewhile(lambda node: not self.is_frame(node), islice((parent, *parent.iterancestors()), 7)))
        card = next((node for node in above if node in self._survey.pictured), None)
        if card is None or (group.linked and len(group.runs) > 2 and card is not parent):
            return False
        pictures = (next(image.iterancestors("a"), None) for image in islice(card.iter("img"), SAMPLE))
        targets = {VARIANT.sub("", link.get("href", "")) for link in pictures if link is not None}
        own = {VARIANT.sub("", link) for run in group.runs for link in links_of(run)}
        return len(targets) == 1 and (targets <= own or any(node.tag == "a" for node in above))

    def _groups_in(self, parent: Node) -> list[Grid]:
        survey, size = self._survey, len(parent)
        if size < 2:
            return []
        priced = [child for child in parent if child in survey.priced or child in survey.priced_tails]
        if priced and len(priced[0]) > 1 and (columns := columns_in(parent, survey)):
            return [Grid(columns, True, columns[0][0] in survey.pictured, False)]
        free = [child for child in priced if not self.is_frame(child)]
        if len(free) < 2:
            return []
        found = self._clusters([child for child in free if child in survey.priced])
        if size > 3 and not any(map(self._are_whole, found)):
            runs = self._group(runs_of(parent, self._is_record, survey.with_amount))
            if runs and all(self._says_more(runs, group) for group in found):
                return [runs]
        return found

    def _clusters(self, priced: list[Node]) -> list[Grid]:
        """The groups whose records are one element each."""
        groups = (self._group([[card] for card in cluster]) for cluster in clusters_of(priced))
        return [
            group
            for group in groups
            if group and (group.linked or self._lists.isdisjoint(run[0] for run in group.runs))
        ]

    def _says_more(self, runs: Grid, group: Grid) -> bool:
        """Whether the siblings around a group's elements hold the names that the elements themselves lack."""
        if len(runs.runs) < 0.8 * len(group.runs):
            # A record may have several priced lines.
            leading = sum(bool(links_of(run)) for run in group.runs)
            return runs.linked and leading <= len(runs.runs) and {*chain(*runs.runs)} >= {*chain(*group.runs)}
        if (runs.linked or runs.headed) and self._are_parts(group):
            return True
        opens_earlier = runs.first not in self._survey.priced
        return runs.score > group.score * 1.05 or (opens_earlier and len(runs.runs) > 2 and runs.score >= group.score)

    def _are_whole(self, group: Grid) -> bool:
        """Whether each of the group's elements is plainly a card. Some that only say "sold out" may be first rows."""
        has_amounts = any(run[0] in self._survey.with_amount for run in group.runs)
        return group.linked and (group.pictured or group.headed) and has_amounts and not self._are_parts(group)

    def _are_parts(self, group: Grid) -> bool:
        """Whether more of each record stands beside its element: a row, a price or a name, leading nowhere else."""
        named = [run[0] for run in group.runs[: 2 * SAMPLE] if links_of(run) or run[0] in self._survey.headed]
        continued = 0
        for node, later in pairwise(named):
            between = list(islice(takewhile(partial(is_not, later), node.itersiblings()), MAX_RUN))
            if not between or not {*links_of(between)} <= {*links_of([node]), *links_of([later])}:
                return False
            continued += any(map(self._is_part, between))
        return len(named) > 1 and 2 * continued >= len(named) - 1

    def _is_part(self, node: Node) -> bool:
        is_shown = not (look_of(node)[0] or _POPUP.search(marks_of(node))) and bool(text_of(node))
        return is_shown and (node.tag == "tr" or node in self._survey.with_amount or _is_linked_heading(node))

    def _is_record(self, run: Run) -> bool:
        survey = self._survey
        if any(map(self.is_frame, run)):
            return False
        return any(node in survey.with_amount or node in survey.priced_tails for node in run) and bool(wording_of(run))

    def _group(self, runs: list[Run]) -> Grid | None:
        """`runs` as a grid, unless they say nothing or all say the same, as one price written twice does."""
        sample = runs[:: max(1, len(runs) // SAMPLE)]
        wordings = [wording for run in sample if (wording := wording_of(run))]
        half = len(sample) / 2
        if len(wordings) <= half:
            return None
        links = {products_linked(run) for run in sample} - {frozenset()}
        pictures = {image.get("src") for run in sample for node in run for image in islice(node.iter("img"), 1)}
        are_alike = len(set(wordings)) < 2 and (len(pictures) < 3 or len(pictures) < len(sample))
        if len(links) < 2 and (are_alike or (links and _are_copies(wordings))):
            return None
        pictured = sum(any(node in self._survey.pictured or _is_painted(node) for node in run) for run in sample)
        headed = sum(any(node in self._survey.headed or node.tag == "dt" for node in run) for run in sample)
        # Whole cards that share their links are the sizes or colours of a few products.
        are_variants = min(pictured, headed, sum(map(bool, map(links_of, sample)))) == len(sample)
        return Grid(runs, len(links) > max(1, half - 1) or are_variants, pictured > half, headed > half)

    def _by_heading(self, group: Grid) -> list[Grid]:
        """A group, weighed, and cut where a heading such as "You may also like" stands among its cards."""
        parts = [group.runs[:1]]
        for earlier, run in pairwise(group.runs):
            before = run[0].getprevious()
            if before is not None and before is not earlier[-1] and before not in self._survey.priced:
                heading = as_heading(before)
                if heading is not None and heading_weight(heading) != self._zones.weight(parts[-1][0][0]):
                    parts.append([])
            parts[-1].append(run)
        return [replace(group, runs=part, weight=self._weight(part)) for part in parts]

    def _weight(self, runs: list[Run]) -> float:
        slides = all(own_weight(run[0]) == zones.CAROUSEL for run in runs[:3])
        # Some themes follow each card with its quick view.
        popups = all(_POPUP.search(marks_of(run[0])) for run in runs[:3])
        return min(self._zones.weight(runs[0][0]), zones.CAROUSEL if slides else zones.SIDE if popups else zones.MAIN)


def _is_linked_heading(node: Node) -> bool:
    return node.tag in HEADING_TAGS and bool(links_of([node]))


def _are_copies(wordings: list[str]) -> bool:
    """Whether one card is written twice, with more to say on a wide screen."""
    return len(wordings) == 2 and max(wordings, key=len).startswith(min(wordings, key=len))


def _are_swatches(group: Grid, parent: Node) -> bool:
    if group.headed or not _SWATCHES.search(marks_of(parent)):
        return False
    return all(len(wording_of(run)) < MAX_COLOUR_NAME for run in group.runs[:SAMPLE])


def _is_painted(card: Node) -> bool:
    """Whether a card has its picture as a background."""
    return any(map(has_backdrop, islice(card.iter("div", "a", "figure"), SAMPLE)))
