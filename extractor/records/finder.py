"""The one finder of repeated records: siblings that are alike, with the rest of their rows, batches and sections."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from extractor.dom.document import Document, Node
from extractor.dom.looks import NO_TEXT_TAGS
from extractor.dom.text import HEADING_TAGS, hides, is_hidden, text_of
from extractor.dom.tree import lineage, with_ancestors
from extractor.pagination.labels import Label, label_of, short_text, shows_all, usable_href
from extractor.records import placement
from extractor.records.links import links_of
from extractor.records.placement import Placement, are_twin_headings, as_heading, heading_weight
from extractor.records.runs import runs_of
from extractor.records.shapes import (
    Run,
    Shape,
    core_of,
    have_one_skeleton,
    kind_of,
    likeness,
    parents_like,
    shape_of,
    stems_of,
)
from extractor.values.stock import availability_of

WRAPPER_LEVELS = 4

_BLOCK_TITLES = HEADING_TAGS | {"summary", "button"}
_UNFOLDING = (Label.LOAD_MORE, Label.SHOW_MORE, Label.MORE, Label.NEXT, Label.NEXT_PAGE)


@dataclass(slots=True)
class Group:
    """Records of one template. `linked` ones lead to pages of their own; `with_image` ones have an image each."""

    runs: list[Run]
    linked: bool = False
    with_image: bool = False
    headed: bool = False
    weight: float = placement.MAIN

    @property
    def first(self) -> Node:
        return self.runs[0][0]


class Finder(ABC):
    """A subclass says what makes a record, a price or just text, and fills `found` with the groups of each parent."""

    def __init__(
        self, document: Document, places: Placement, holders: Container[Node], anchors: Container[Node]
    ) -> None:
        """`holders` are the elements with a record's content inside; `anchors` have what each record has once."""
        self.document, self.places, self.holders, self.anchors = document, places, holders, anchors
        self.found: list[Group] = []
        self.containers: set[Node] = set()
        """Elements with records inside, which are therefore not records."""

    @abstractmethod
    def worth(self, group: Group) -> float:
        """How much speaks for a group being a list of the page; 0 if it is none."""

    def may_be_record(self, node: Node) -> bool:
        return True

    def is_container(self, node: Node) -> bool:
        """Whether an element holds a list or the page's title, and so cannot be part of a record."""
        return node in self.containers or node in self.places.page

    def whole_groups(self) -> Iterator[Group]:
        """Each group with all of its records, wherever they stand; about the best first."""
        taken: set[Node] = set()
        for group in takewhile(self.worth, sorted(self.found, key=self.worth, reverse=True)):
            if group.first not in taken:
                yield (whole := self._gathered(group, taken))
                taken.update(run[0] for run in whole.runs)

    def _gathered(self, group: Group, taken: set[Node]) -> Group:
        """`group` with the cards of its template in neighbouring parents, and those that lack a part."""
        parent = group.first.getparent()
        if parent is None or group.runs[0][-1].getparent() is not parent:
            return group
        core, own = core_of(group.runs), {run[0] for run in group.runs}
        runs: list[Run] = []
        for cousin in parents_like(parent):
            if len(group.runs[0]) == 1:
                members = [[card] for card in self._cards_in(cousin, own, group, core)]
            else:
                members = runs_of(cousin, lambda run: self._fits(run, group.first, core), self.anchors)
                if not members and len(cousin) == len(group.runs[0]) and self._fits(list(cousin), group.first, core):
                    members = [list(cousin)]  # a last row of one
                members = group.runs if cousin is parent and not own <= {run[0] for run in members} else members
            members = [run for run in members if run[0] not in taken]
            if members and (cousin is parent or self._continues(members[0][0], group)):
                runs += members
        if runs and len(runs[-1]) == 1:
            runs += ([card] for card in self._folded_after(runs[-1][0]))
            wrapped = self._wrapped(runs, group.first, core) if group.weight == placement.MAIN else ()
            if more := [[card] for card in wrapped if card not in taken]:
                order = {node: place for place, node in enumerate(self.document.root.iter())}
                runs = sorted(runs + more, key=lambda run: order[run[0]])
        return replace(group, runs=runs or group.runs)

    def _wrapped(self, runs: list[Run], model: Node, core: Shape) -> Iterator[Node]:
        """The cards that stand, in other wrappers, in the blocks around those of `runs`."""
        read = with_ancestors(run[0] for run in runs)
        searched, heading = {run[0].getparent() for run in runs}, self.places.heading_over(model)
        ends = (node for run in (runs[0], runs[-1]) for node in lineage(run[0], WRAPPER_LEVELS))
        for parent in dict.fromkeys(node.getparent() for node in ends if node not in self.places.page):
            is_in_section = heading is None
            for block in () if parent is None else parent.iterchildren("*"):
                if block in read:
                    is_in_section = heading is None or block not in heading.iterancestors()
                elif block in self.holders or hides(block, self.document):
                    cards = self._only_cards(block, model, core)
                    is_new = bool(cards) and cards[0].getparent() not in searched
                    if is_new and self._goes_on(cards[0], block, model, is_in_section=is_in_section):
                        yield from cards

    def _only_cards(self, block: Node, model: Node, core: Shape) -> list[Node]:
        """The cards like `model` in a block that says nothing else, but for headings and what unfolds it."""
        cards, pending, kind = [], [block], kind_of(model)
        while pending:
            node = pending.pop()
            is_known = kind_of(node) == kind and (stems_of(model) or (node in self.anchors and links_of([node])))
            if is_known and self._is_like([node], model, core):
                cards += [node] if hides(node) <= hides(model) else []
            elif node.tag in _BLOCK_TITLES:
                if heading_weight(node) < placement.MAIN:
                    return []
            elif node.tag not in NO_TEXT_TAGS:
                if (node.text or "").strip():
                    return []
                pending += node.iterchildren("*", reversed=True)
        return cards

    def _goes_on(self, first: Node, block: Node, model: Node, *, is_in_section: bool) -> bool:
        """Whether a block's cards are in the main content, headed as `model` is, and can be brought to view."""
        places, document, before = self.places, self.document, block.getprevious()
        if places.weight_inside(first.getparent()) < placement.MAIN or _folder_of(first) != _folder_of(model):
            return False
        ours, theirs = places.heading_over(model), places.heading_over(first)
        if theirs is None:
            is_introduced = before is not None and before.tag == "p" and not any(map(str.isdigit, text_of(before)))
            if is_introduced or not is_in_section:
                return False
        elif ours is None or not any(are_twin_headings(ours, one) for one in places.headings_over(first)):
            return False
        if not is_hidden(first, document):
            return places.weight(first) == placement.MAIN
        is_tab = all(any(node.get("role") == "tabpanel" for node in lineage(card, 5)) for card in (first, model))
        return is_tab or _has_button(block, document) or _is_unfolder(before, document)

    def _cards_in(self, parent: Node, own: set[Node], group: Group, core: Shape) -> list[Node]:
        cards, weight = [], group.weight
        for child in parent:
            if child in own:
                cards.append(child)
                weight = group.weight
            elif self._is_batch(child, group.first):
                cards += self._cards_of_batch(child, group.first, core)
            elif self._fits([child], group.first, core) or self._is_variation(child, group.first, core):
                cards += [child] if weight == group.weight else []
            elif (heading := as_heading(child)) is not None:
                weight = heading_weight(heading)
        return cards

    def _is_batch(self, node: Node, model: Node) -> bool:
        """Whether a sibling of the cards wraps more of them, as "load more" leaves it."""
        kind = kind_of(model)
        wraps = node in self.holders and kind_of(node) != kind and kind in map(kind_of, node)
        return wraps or node in self.containers

    def _cards_of_batch(self, batch: Node, model: Node, core: Shape) -> list[Node]:
        kind = kind_of(model)
        alike = (node for node in batch.iterdescendants("*") if kind_of(node) == kind) if stems_of(model) else ()
        cards = [node for node in alike if self._fits([node], model, core)]
        if not cards or self.places.weight(cards[0]) < placement.MAIN:
            return []
        return cards if self.places.heading_over(cards[0]) in (None, self.places.heading_over(model)) else []

    def _fits(self, run: Run, model: Node, core: Shape) -> bool:
        is_shown = not is_hidden(run[0], self.document) or is_hidden(model, self.document)
        return is_shown and self._is_like(run, model, core)

    def _is_like(self, run: Run, model: Node, core: Shape) -> bool:
        if run[0].tag != model.tag or any(map(self.is_container, run)) or not self.may_be_record(run[0]):
            return False
        return 2 * len(shape_of(run) & core) > len(core) or have_one_skeleton(run[0], model)

    def _is_variation(self, node: Node, model: Node, core: Shape) -> bool:
        """Whether a sibling that leads where the cards do is one of them, cut down (sold out) or enlarged."""
        if self.is_container(node) or is_hidden(node, self.document):
            return False
        if not (folder := _folder_of(node)) or folder != _folder_of(model):
            return False
        shape = shape_of([node])
        if kind_of(node) == kind_of(model):
            return 3 * len(shape & core) >= 2 * len(shape)
        single = len({link.partition("#")[0] for link in links_of([node])}) == 1
        return single and node in self.anchors and likeness(shape, core) >= 0.4

    def _continues(self, start: Node, group: Group) -> bool:
        """Whether cards in another parent go on with `group`. Under a heading, they do if the group has one too."""
        if self.places.weight(start) < group.weight:
            return False
        if (heading := self.places.heading_over(start)) is None or self.places.heading_over(group.first) is not None:
            return True
        return availability_of(text_of(heading)) == "OutOfStock" or self._are_twin_sections(start, group.first)

    def _are_twin_sections(self, one: Node, other: Node) -> bool:
        """Whether two cards stand in sections of the same classes, the first of which needs no heading."""
        for mine, theirs in zip(one.iterancestors(), other.iterancestors(), strict=False):
            if stems_of(mine) != stems_of(theirs) or theirs in self.places.page:
                return False
            if mine.getparent() is theirs.getparent():
                return bool(stems_of(mine)) and mine is not one.getparent()
        return False

    def _folded_after(self, last: Node) -> list[Node]:
        """The records that wait, hidden, for "show more". With no such button, they are templates or filtered out."""
        alike = takewhile(
            lambda node: kind_of(node) == kind_of(last) or have_one_skeleton(node, last), last.itersiblings()
        )
        cards = [node for node in takewhile(lambda node: is_hidden(node, self.document), alike) if links_of([node])]
        return cards if cards and _has_button(cards[-1], self.document) else []


def is_folded(node: Node, document: Document) -> bool:
    """Whether a hidden element waits in a closed section or tab, or for "show more"."""
    panels = [one for one in lineage(node) if hides(one, document)]
    if len(panels) != 1:
        return False
    before = panels[0].getprevious()
    is_closed = before is not None and any(one.get("aria-expanded") == "false" for one in islice(before.iter("*"), 4))
    return is_closed or panels[0].get("role") == "tabpanel" or _has_button(panels[0], document)


def _has_button(last: Node, document: Document) -> bool:
    return any(_is_unfolder(one, document) for level in lineage(last, 4) for one in islice(level.itersiblings(), 3))


def _is_unfolder(part: Node | None, document: Document) -> bool:
    """Whether `part` is or holds a button that shows more of the list."""
    buttons = () if part is None else islice(part.iter("button", "a"), 12)
    texts = (short_text(node) for node in buttons if not usable_href(node) and not is_hidden(node, document))
    return any(label_of(text) in _UNFOLDING or shows_all(text) for text in texts)


def _folder_of(card: Node) -> str:
    """The URL of a card's first link, without its last part."""
    return next(iter(links_of([card])), "").partition("?")[0].rstrip("/").rpartition("/")[0]
