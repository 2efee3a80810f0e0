"""Finding the grids of a page: siblings that are priced and alike, innermost first."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, islice, pairwise, takewhile
from operator import is_not

from extractor.dom.document import Document, Node
from extractor.dom.text import HEADING_TAGS, hides, marks_of, text_of
from extractor.dom.tree import lineage
from extractor.records import placement
from extractor.records.finder import Finder, Group
from extractor.records.links import VARIANT, links_of, products_linked
from extractor.records.placement import Placement, as_heading, heading_weight, own_weight
from extractor.records.runs import MAX_RUN, columns_in, runs_of
from extractor.records.shapes import Run, clusters_of
from extractor.records.survey import Survey, wording_of
from extractor.values.images import has_backdrop

SAMPLE = 8
MAX_GRIDS = 40
CARD_DEPTH = 12
# A few priced lines with no link or image may be the options of one card; more are a list.
MAX_OPTIONS = 4
MAX_COLOUR_NAME = 25

_POPUP = re.compile(r"(?<! has)(?<! with) (?:re)?(?:modal|popup) ")
_SWATCHES = re.compile(r"(?<! has)(?<! with)(?<! show) swatch(?:es)? ")


def grid_finder(document: Document) -> GridFinder:
    """Worked out once for a page: a list's reader and a product's both need to know its cards."""
    return document.memo(GridFinder)


class GridFinder(Finder):
    """Records with a price, or with words in its place."""

    def __init__(self, document: Document) -> None:
        self.survey = survey = Survey(document)
        super().__init__(document, Placement(document, survey.spots), survey.priced, survey.with_amount)
        self._lists: set[Node] = set()
        for parent in reversed(survey.priced):
            for group in self._groups_in(parent):
                if self._is_inside_card(group, parent):
                    continue
                if group.linked or group.with_image:
                    self.containers.add(parent)
                elif len(group.runs) > MAX_OPTIONS:
                    self._lists.update(lineage(parent, 4))
                self.found += reversed(self._by_heading(group))
            if parent in self.containers and (above := parent.getparent()) is not None:
                self.containers.add(above)
        self.found.reverse()

    def worth(self, group: Group) -> float:
        each = 0.25 + 0.5 * group.linked + 0.25 * group.with_image + 0.1 * group.headed
        return len(group.runs) * group.weight * each

    @cached_property
    def grids(self) -> list[Group]:
        """The whole groups, less the priced lines inside a card, which are its sizes or ways to pay."""
        cards = {node for group in self.found if group.linked for run in group.runs for node in run}
        outer = (
            grid for grid in self.whole_groups() if cards.isdisjoint(islice(grid.first.iterancestors(), CARD_DEPTH))
        )
        return list(islice(outer, MAX_GRIDS))

    def _is_inside_card(self, group: Group, parent: Node) -> bool:
        """Whether a few priced lines are one product's offers: they share the image and the link of a card."""
        if _are_swatches(group, parent):
            return True
        if len(group.runs) > MAX_OPTIONS or group.with_image or group.headed:
            return False
        above = list(takewhile(lambda node: not self.is_container(node), lineage(parent, 7)))
        card = next((node for node in above if node in self.survey.with_image), None)
        if card is None or (group.linked and len(group.runs) > 2 and card is not parent):
            return False
        image_links = (next(image.iterancestors("a"), None) for image in islice(card.iter("img"), SAMPLE))
        targets = {VARIANT.sub("", link.get("href", "")) for link in image_links if link is not None}
        own = {VARIANT.sub("", link) for run in group.runs for link in links_of(run)}
        return len(targets) == 1 and (targets <= own or any(node.tag == "a" for node in above))

    def _groups_in(self, parent: Node) -> list[Group]:
        survey, size = self.survey, len(parent)
        if size < 2:
            return []
        priced = [child for child in parent if child in survey.priced or child in survey.priced_tails]
        if priced and len(priced[0]) > 1 and (columns := columns_in(parent, survey)):
            return [Group(columns, True, columns[0][0] in survey.with_image, False)]
        free = [child for child in priced if not self.is_container(child)]
        if len(free) < 2:
            return []
        found = self._clusters([child for child in free if child in survey.priced])
        if size > 3 and not any(map(self._are_whole, found)):
            runs = self._group(runs_of(parent, self._is_record, survey.with_amount))
            if runs and all(self._says_more(runs, group) for group in found):
                return [runs]
        return found

    def _clusters(self, priced: list[Node]) -> list[Group]:
        """The groups whose records are one element each."""
        groups = (self._group([[card] for card in cluster]) for cluster in clusters_of(priced))
        return [
            group
            for group in groups
            if group and (group.linked or self._lists.isdisjoint(run[0] for run in group.runs))
        ]

    def _says_more(self, runs: Group, group: Group) -> bool:
        """Whether the siblings around a group's elements hold the names that the elements themselves lack."""
        if len(runs.runs) < 0.8 * len(group.runs):
            # A record may have several priced lines.
            leading = sum(bool(links_of(run)) for run in group.runs)
            return runs.linked and leading <= len(runs.runs) and {*chain(*runs.runs)} >= {*chain(*group.runs)}
        if (runs.linked or runs.headed) and self._are_parts(group):
            return True
        opens_earlier = runs.first not in self.survey.priced
        return self.worth(runs) > self.worth(group) * 1.05 or (
            opens_earlier and len(runs.runs) > 2 and self.worth(runs) >= self.worth(group)
        )

    def _are_whole(self, group: Group) -> bool:
        """Whether each of the group's elements is plainly a card. Some that only say "sold out" may be first rows."""
        has_amounts = any(run[0] in self.survey.with_amount for run in group.runs)
        return group.linked and (group.with_image or group.headed) and has_amounts and not self._are_parts(group)

    def _are_parts(self, group: Group) -> bool:
        """Whether more of each record stands beside its element: a row, a price or a name, leading nowhere else."""
        named = [run[0] for run in group.runs[: 2 * SAMPLE] if links_of(run) or run[0] in self.survey.headed]
        continued = 0
        for node, later in pairwise(named):
            between = list(islice(takewhile(partial(is_not, later), node.itersiblings()), MAX_RUN))
            if not between or not {*links_of(between)} <= {*links_of([node]), *links_of([later])}:
                return False
            continued += any(map(self._is_part, between))
        return len(named) > 1 and 2 * continued >= len(named) - 1

    def _is_part(self, node: Node) -> bool:
        is_shown = not (hides(node) or _POPUP.search(marks_of(node))) and bool(text_of(node))
        return is_shown and (node.tag == "tr" or node in self.survey.with_amount or _is_linked_heading(node))

    def _is_record(self, run: Run) -> bool:
        survey = self.survey
        if any(map(self.is_container, run)):
            return False
        return any(node in survey.with_amount or node in survey.priced_tails for node in run) and bool(wording_of(run))

    def _group(self, runs: list[Run]) -> Group | None:
        """`runs` as a grid, unless they say nothing or all say the same, as one price written twice does."""
        sample = runs[:: max(1, len(runs) // SAMPLE)]
        wordings = [wording for run in sample if (wording := wording_of(run))]
        half = len(sample) / 2
        if len(wordings) <= half:
            return None
        links = {products_linked(run) for run in sample} - {frozenset()}
        with_image = sum(any(node in self.survey.with_image or _is_painted(node) for node in run) for run in sample)
        headed = sum(any(node in self.survey.headed or node.tag == "dt" for node in run) for run in sample)
        if len(links) < 2 and (len(set(wordings)) < 2 or (links and _are_copies(wordings))):
            # Cards with a heading each may differ in no more than a size, a price or an image.
            looks = {(text_of(run[0]), *(one.get("src") for one in islice(run[0].iter("img"), 1))) for run in sample}
            if headed < len(sample) or len(looks) < max(len(sample), 3 - (len(set(wordings)) < 2)):
                return None
        # Whole cards that share their links are the sizes or colours of a few products.
        are_variants = min(with_image, headed, sum(map(bool, map(links_of, sample)))) == len(sample)
        return Group(runs, len(links) > max(1, half - 1) or are_variants, with_image > half, headed > half)

    def _by_heading(self, group: Group) -> list[Group]:
        """A group, weighed, and cut where a heading such as "You may also like" stands among its cards."""
        parts = [group.runs[:1]]
        for earlier, run in pairwise(group.runs):
            before = run[0].getprevious()
            if before is not None and before is not earlier[-1] and before not in self.survey.priced:
                heading = as_heading(before)
                if heading is not None and heading_weight(heading) != self.places.weight(parts[-1][0][0]):
                    parts.append([])
            parts[-1].append(run)
        return [replace(group, runs=part, weight=self._weight(part)) for part in parts]

    def _weight(self, runs: list[Run]) -> float:
        slides = all(own_weight(run[0]) == placement.CAROUSEL for run in runs[:3])
        # Some themes follow each card with its quick view.
        popups = all(_POPUP.search(marks_of(run[0])) for run in runs[:3])
        return min(
            self.places.weight(runs[0][0]),
            placement.CAROUSEL if slides else placement.SIDE if popups else placement.MAIN,
        )


def _is_linked_heading(node: Node) -> bool:
    return node.tag in HEADING_TAGS and bool(links_of([node]))


def _are_copies(wordings: list[str]) -> bool:
    """Whether one card is written twice, with more to say on a wide screen."""
    return len(wordings) == 2 and max(wordings, key=len).startswith(min(wordings, key=len))


def _are_swatches(group: Group, parent: Node) -> bool:
    if group.headed or not _SWATCHES.search(marks_of(parent)):
        return False
    return all(len(wording_of(run)) < MAX_COLOUR_NAME for run in group.runs[:SAMPLE])


def _is_painted(card: Node) -> bool:
    """Whether a card has its image as a background."""
    return any(map(has_backdrop, islice(card.iter("div", "a", "figure"), SAMPLE)))
