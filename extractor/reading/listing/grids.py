"""Finding the groups of priced cards on a page, and gathering all the cards of one."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import islice

from extractor.reading.document import Node
from extractor.reading.listing import zones
from extractor.reading.listing.columns import columns_in
from extractor.reading.listing.lone import run_around
from extractor.reading.listing.shapes import (
    Run,
    Shape,
    clusters_of,
    core_of,
    cousins_of,
    have_one_skeleton,
    kind_of,
    runs_of,
    shape_of,
    stems_of,
)
from extractor.reading.listing.survey import Survey, links_of, wording_of
from extractor.reading.listing.zones import Zones, as_heading, heading_weight, own_weight
from extractor.reading.text import is_hidden

SAMPLE = 8
MAX_OPTIONS = 4
MEMBER_COVER = 0.5

_VARIANT = re.compile(r"[?&](?:variant|colou?r|size|dwvar\w*)=[^&]*|#(?![/!]).*")


@dataclass(slots=True)
class Grid:
    """Records of one template. `linked` ones lead to pages of their own; `pictured` ones have an image each."""

    runs: list[Run]
    linked: bool
    pictured: bool
    headed: bool
    weight: float = zones.MAIN

    @property
    def score(self) -> float:
        return len(self.runs) * self.weight * (0.25 + 0.5 * self.linked + 0.25 * self.pictured + 0.1 * self.headed)


class Grids:
    """The page's candidate grids."""

    def __init__(self, survey: Survey, places: Zones) -> None:
        self._survey, self._zones = survey, places
        self._containers: set[Node] = set()
        """Elements with a grid inside, which are therefore not cards."""
        self._lists: set[Node] = set()
        """Elements around many priced lines that have no link or picture."""
        self._groups: list[Grid] = []
        for parent in reversed(survey.priced):
            self._look_into(parent)
        self._groups.reverse()
        strong = (group for group in self._groups if group.linked or group.pictured)
        self._cards = {node for group in strong for run in group.runs for node in run}

    def candidates(self) -> list[Grid]:
        """Whole grids outside the excluded zones, best first."""
        cards = {node for grid in self._groups if grid.linked for run in grid.runs for node in run}
        taken: set[Node] = set()
        grids = []
        for group in sorted(self._groups, key=lambda group: -group.score):
            first = group.runs[0][0]
            # Priced lines inside a card are its sizes or ways to pay.
            if group.weight and first not in taken and cards.isdisjoint(islice(first.iterancestors(), 12)):
                grids.append(grid := self._gathered(group, taken))
                taken.update(run[0] for run in grid.runs)
        return sorted(grids, key=lambda grid: -grid.score)

    def loose_spots(self) -> list[Node]:
        """Prices in the main zone that belong to no group."""
        spots = (spot for spot in self._survey.spots if self._cards.isdisjoint((spot, *spot.iterancestors())))
        return [spot for spot in islice(spots, 60) if self._zones.weight(spot) == zones.MAIN]

    def lone_grids(self, spots: list[Node]) -> list[Grid]:
        """A grid of one for each card that stands alone around one of `spots`."""
        survey = self._survey
        found = (run_around(spot, survey, self._is_frame) for spot in spots)
        grouped = {run[0] for group in self._groups for run in group.runs if len(run) == 1}
        return [
            Grid([run], True, any(node in survey.pictured for node in run), True, self._zones.weight(run[0]))
            for run in {run[0]: run for run in found if run and run[0] not in grouped}.values()
        ]

    def _is_frame(self, node: Node) -> bool:
        return node in self._containers or node in self._zones.page

    def _look_into(self, parent: Node) -> None:
        survey = self._survey
        priced = [child for child in parent if child in survey.priced or child in survey.priced_tails]
        if any(child in self._containers for child in priced):
            self._containers.add(parent)
        if priced and len(parent) > 1 and len(priced[0]) > 1 and (columns := columns_in(parent, survey)):
            self._containers.add(parent)
            self._groups.append(Grid(columns, True, columns[0][0] in survey.pictured, False, self._weight(columns)))
            return
        if len(priced) < 2:
            return
        free = [child for child in priced if not self._is_frame(child)]
        cards = [child for child in free if child in survey.priced and (len(free) > 20 or wording_of([child]))]
        groups = [self._group([[card] for card in cluster]) for cluster in clusters_of(cards)] if cards[1:] else []
        found = [group for group in groups if group and (group.linked or not self._holds_lists(group))]
        if (
            len(free) > 1
            and len(parent) > 3
            and not any(group.linked and (group.pictured or group.headed) for group in found)
        ):
            runs = self._group(runs_of(parent, self._is_record))
            if runs and all(self._says_more(runs, group) for group in found):
                found = [runs]
        for group in found:
            if group.linked or group.pictured:
                self._containers.add(parent)
            elif len(group.runs) > MAX_OPTIONS:
                self._lists.update(islice((parent, *parent.iterancestors()), 4))
            self._groups += self._by_heading(group)

    def _holds_lists(self, group: Grid) -> bool:
        return any(run[0] in self._lists for run in group.runs)

    def _says_more(self, runs: Grid, group: Grid) -> bool:
        """Whether the siblings around a group's elements hold the names that the elements themselves lack."""
        if len(runs.runs) < 0.8 * len(group.runs):
            return False
        opens_earlier = runs.runs[0][0] not in self._survey.priced
        return runs.score > group.score * 1.05 or (opens_earlier and len(runs.runs) > 2 and runs.score >= group.score)

    def _is_record(self, run: Run) -> bool:
        survey = self._survey
        if any(map(self._is_frame, run)):
            return False
        return any(node in survey.with_amount or node in survey.priced_tails for node in run) and bool(wording_of(run))

    def _group(self, runs: list[Run]) -> Grid | None:
        """`runs` as a grid, unless they all say the same, as one price written twice does."""
        sample = runs[:: max(1, len(runs) // SAMPLE)]
        links = {frozenset(_VARIANT.sub("", link) for link in links_of(run)) for run in sample} - {frozenset()}
        wordings = {wording_of(run) for run in sample} - {""}
        if len(wordings) < 2 and not (wordings and len(links) > 1):
            return None
        pictured = sum(any(node in self._survey.pictured for node in run) for run in sample)
        headed = sum(any(node in self._survey.headed or node.tag == "dt" for node in run) for run in sample)
        half = len(sample) / 2
        return Grid(runs, len(links) > max(1, half - 1), pictured > half, headed > half)

    def _by_heading(self, group: Grid) -> list[Grid]:
        """A group, weighed, and cut where a heading such as "You may also like" stands among its cards."""
        parts: list[list[Run]] = [[]]
        for index, run in enumerate(group.runs):
            before = run[0].getprevious()
            if (
                index
                and before is not None
                and before is not group.runs[index - 1][-1]
                and before not in self._survey.priced
            ):
                heading = as_heading(before)
                if heading is not None and heading_weight(heading) != self._zones.weight(parts[-1][0][0]):
                    parts.append([])
            parts[-1].append(run)
        return [Grid(part, group.linked, group.pictured, group.headed, self._weight(part)) for part in parts]

    def _weight(self, runs: list[Run]) -> float:
        slides = all(own_weight(run[0]) == zones.CAROUSEL for run in runs[:3])
        return min(self._zones.weight(runs[0][0]), zones.CAROUSEL if slides else zones.MAIN)

    def _gathered(self, group: Grid, taken: set[Node]) -> Grid:
        """`group` with the cards of its template in neighbouring rows, and those that show no price."""
        first = group.runs[0][0]
        parent = first.getparent()
        if parent is None or group.runs[0][-1].getparent() is not parent:
            return group
        core = core_of(group.runs)
        own = {run[0]: run for run in group.runs}
        titled = self._zones.heading_over(first) is not None
        runs: list[Run] = []
        for cousin in cousins_of(parent):
            if len(group.runs[0]) > 1:
                members = runs_of(cousin, lambda run: self._fits(run, first, core))
                members = group.runs if cousin is parent and not own.keys() <= {run[0] for run in members} else members
            else:
                members = [[child] for child in self._members(cousin, own, first, core)]
            members = [run for run in members if run[0] not in taken]
            if members and (cousin is parent or self._continues(members[0][0], group, titled)):
                runs += members
        return Grid(runs or group.runs, group.linked, group.pictured, group.headed, group.weight)

    def _members(self, parent: Node, own: dict[Node, Run], first: Node, core: Shape) -> list[Node]:
        """The cards among the children of `parent`, and in wrappers there, as a "load more" batch has."""
        members, weight = [], None
        for child in parent:
            if child in own:
                members.append(child)
                weight = None
            elif child in self._containers or (
                child in self._survey.priced and kind_of(child) != kind_of(first) and _wraps(child, first)
            ):
                inner = [
                    node for node in child.iter(first.tag) if kind_of(node) == kind_of(first) and "." in kind_of(node)
                ]
                inner = [node for node in inner if node is not child and self._fits([node], first, core)]
                if (
                    inner
                    and self._zones.weight(inner[0]) == zones.MAIN
                    and self._zones.heading_over(inner[0]) in (None, self._zones.heading_over(first))
                ):
                    members += inner
            elif self._fits([child], first, core):
                members += [child] if weight in (None, self._zones.weight(first)) else []
            elif child not in self._survey.priced and (heading := as_heading(child)) is not None:
                weight = heading_weight(heading)
        return members

    def _fits(self, run: Run, first: Node, core: Shape) -> bool:
        if run[0].tag != first.tag or any(map(self._is_frame, run)):
            return False
        document = self._survey.document
        if is_hidden(run[0], document) and not is_hidden(first, document):
            return False
        return len(shape_of(run) & core) > MEMBER_COVER * len(core) or have_one_skeleton(run[0], first)

    def _continues(self, start: Node, group: Grid, titled: bool) -> bool:
        """Whether cards in another parent go on with `group`. Under a heading, they do if the group has one too."""
        if self._zones.weight(start) < group.weight:
            return False
        return titled or self._zones.heading_over(start) is None or self._are_twin_sections(start, group.runs[0][0])

    def _are_twin_sections(self, one: Node, other: Node) -> bool:
        """Whether two cards stand in sections of the same classes, the first of which needs no heading."""
        for mine, theirs in zip(one.iterancestors(), other.iterancestors(), strict=False):
            if stems_of(mine) != stems_of(theirs) or theirs in self._zones.page:
                return False
            if mine.getparent() is theirs.getparent():
                return bool(stems_of(mine)) and mine is not one.getparent()
        return False


def _wraps(node: Node, model: Node) -> bool:
    return any(kind_of(child) == kind_of(model) for child in node)
