"""Whole grids: a group of cards with the rest of its rows, batches and sections."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice

from extractor.dom.document import Node
from extractor.dom.text import is_hidden
from extractor.records import shapes, zones
from extractor.records.folded import folded_after
from extractor.records.groups import Grid, Groups
from extractor.records.lone import run_around
from extractor.records.runs import runs_of
from extractor.records.shapes import Run, Shape, kind_of, stems_of
from extractor.records.survey import Survey, links_of
from extractor.records.zones import Zones, as_heading, heading_weight

MAX_GRIDS = 40
MAX_LOOSE = 60
CARD_DEPTH = 12


class Grids:
    """The page's candidates for its main grid."""

    def __init__(self, survey: Survey, places: Zones) -> None:
        self._survey, self._zones = survey, places
        self._groups = Groups(survey, places)

    def candidates(self) -> list[Grid]:
        """Whole grids outside the excluded zones, best first."""
        groups = self._groups.found
        cards = {node for group in groups if group.linked for run in group.runs for node in run}
        taken: set[Node] = set()
        grids: list[Grid] = []
        for group in sorted(groups, key=lambda group: -group.score):
            if not group.weight or len(grids) == MAX_GRIDS:
                break
            # Priced lines inside a card are its sizes or ways to pay.
            if group.first not in taken and cards.isdisjoint(islice(group.first.iterancestors(), CARD_DEPTH)):
                grids.append(grid := self._gathered(group, taken))
                taken.update(run[0] for run in grid.runs)
        return sorted(grids, key=lambda grid: -grid.score)

    def loose_spots(self) -> list[Node]:
        """Prices in the main zone that belong to no group of linked or pictured cards."""
        strong = (group for group in self._groups.found if group.linked or group.pictured)
        cards = {node for group in strong for run in group.runs for node in run}
        spots = (spot for spot in self._survey.spots if spot not in cards and cards.isdisjoint(spot.iterancestors()))
        return [spot for spot in islice(spots, MAX_LOOSE) if self._zones.weight(spot) == zones.MAIN]

    def lone_grids(self, spots: list[Node]) -> list[Grid]:
        """A grid of one for each card that stands alone around one of `spots`."""
        survey = self._survey
        found = (run_around(spot, survey, self._groups.is_frame) for spot in spots)
        grouped = {run[0] for group in self._groups.found for run in group.runs if len(run) == 1}
        return [
            Grid([run], True, any(node in survey.pictured for node in run), True, self._zones.weight(run[0]))
            for run in {run[0]: run for run in found if run and run[0] not in grouped}.values()
        ]

    def _gathered(self, group: Grid, taken: set[Node]) -> Grid:
        """`group` with the cards of its template in neighbouring parents, and those that show no price."""
        parent = group.first.getparent()
        if parent is None or group.runs[0][-1].getparent() is not parent:
            return group
        core, own = shapes.core_of(group.runs), {run[0] for run in group.runs}
        runs: list[Run] = []
        cousins = list(shapes.cousins_of(parent))
        for cousin in max(cousins, shapes.columns_beside(parent), key=len):
            if len(group.runs[0]) == 1:
                members = [[card] for card in self._cards_in(cousin, own, group, core)]
            else:
                members = runs_of(cousin, lambda run: self._fits(run, group.first, core), self._survey.with_amount)
                if not members and len(cousin) == len(group.runs[0]) and self._fits(list(cousin), group.first, core):
                    members = [list(cousin)]  # a last row of one
                members = group.runs if cousin is parent and not own <= {run[0] for run in members} else members
            members = [run for run in members if run[0] not in taken]
            if members and (cousin is parent or self._continues(members[0][0], group)):
                runs += members
        if runs and len(runs[-1]) == 1:
            runs += ([card] for card in folded_after(runs[-1][0], self._survey.document))
        return replace(group, runs=runs or group.runs)

    def _cards_in(self, parent: Node, own: set[Node], group: Grid, core: Shape) -> list[Node]:
        cards, weight = [], group.weight
        for child in parent:
            if child in own:
                cards.append(child)
                weight = group.weight
            elif self._is_batch(child, group.first):
                cards += self._cards_of_batch(child, group.first, core)
            elif self._fits([child], group.first, core) or self._is_variation(child, group.first, core):
                cards += [child] if weight == group.weight else []
            elif child not in self._survey.priced and (heading := as_heading(child)) is not None:
                weight = heading_weight(heading)
        return cards

    def _is_batch(self, node: Node, model: Node) -> bool:
        """Whether a sibling of the cards wraps more of them, as "load more" leaves it."""
        kind = kind_of(model)
        wraps = node in self._survey.priced and kind_of(node) != kind and kind in map(kind_of, node)
        return wraps or node in self._groups.containers

    def _cards_of_batch(self, batch: Node, model: Node, core: Shape) -> list[Node]:
        kind = kind_of(model)
        alike = (node for node in batch.iterdescendants("*") if kind_of(node) == kind) if stems_of(model) else ()
        cards = [node for node in alike if self._fits([node], model, core)]
        if not cards or self._zones.weight(cards[0]) < zones.MAIN:
            return []
        return cards if self._zones.heading_over(cards[0]) in (None, self._zones.heading_over(model)) else []

    def _fits(self, run: Run, model: Node, core: Shape) -> bool:
        if run[0].tag != model.tag or any(map(self._groups.is_frame, run)):
            return False
        document = self._survey.document
        if is_hidden(run[0], document) and not is_hidden(model, document):
            return False
        return 2 * len(shapes.shape_of(run) & core) > len(core) or shapes.have_one_skeleton(run[0], model)

    def _is_variation(self, node: Node, model: Node, core: Shape) -> bool:
        """Whether a sibling that leads where the cards do is one of them, cut down (sold out) or enlarged."""
        if self._groups.is_frame(node) or is_hidden(node, self._survey.document):
            return False
        if not (folder := _folder_of(node)) or folder != _folder_of(model):
            return False
        shape = shapes.shape_of([node])
        if kind_of(node) == kind_of(model):
            return 3 * len(shape & core) >= 2 * len(shape)
        single = len({link.partition("#")[0] for link in links_of([node])}) == 1
        return single and node in self._survey.with_amount and shapes.likeness(shape, core) >= 0.4

    def _continues(self, start: Node, group: Grid) -> bool:
        """Whether cards in another parent go on with `group`. Under a heading, they do if the group has one too."""
        if self._zones.weight(start) < group.weight:
            return False
        if self._zones.heading_over(start) is None or self._zones.heading_over(group.first) is not None:
            return True
        return self._are_twin_sections(start, group.first)

    def _are_twin_sections(self, one: Node, other: Node) -> bool:
        """Whether two cards stand in sections of the same classes, the first of which needs no heading."""
        for mine, theirs in zip(one.iterancestors(), other.iterancestors(), strict=False):
            if stems_of(mine) != stems_of(theirs) or theirs in self._zones.page:
                return False
            if mine.getparent() is theirs.getparent():
                return bool(stems_of(mine)) and mine is not one.getparent()
        return False


def _folder_of(card: Node) -> str:
    """The address of a card's first link, without its last part."""
    return next(iter(links_of([card])), "").partition("?")[0].rstrip("/").rpartition("/")[0]
