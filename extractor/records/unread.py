"""Cards of a list that gave no record, so that a short reading is not taken for the whole list."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from extractor.dom.document import Document, Node
from extractor.dom.text import is_hidden, mark_pattern, marks_of, pieces_of
from extractor.dom.urls import canonical
from extractor.extractors.result import Record
from extractor.records.finder import Group
from extractor.records.grids import GridFinder
from extractor.records.labels import card_word
from extractor.records.links import folder_of, links_of
from extractor.records.placement import MAIN, are_twin_headings, as_heading, heading_weight, own_weight
from extractor.records.shapes import core_of, kind_of, likeness, shape_of, stems_of, unclosed_card
from extractor.records.survey import shows_price

PROMO_MARK = mark_pattern("promo", "promotion", "banner", "ad", "advert", "teaser", "editorial", "campaign", "cta")
MIN_LIKENESS = 0.8


def count_unread(records: Sequence[Record], document: Document, repeats: Sequence[Record] = ()) -> int:
    """The siblings of the records' cards that are items too, by their link, price and build, and are no record.

    `repeats` were read, and left out as copies.
    """
    runs = [record.nodes for record in (*records, *repeats) if record.nodes]
    read = {node for run in runs for node in run}
    holders = {above for run in runs for above in run[0].iterancestors()}
    siblings = _siblings(runs)
    others = [node for node in siblings if node not in read and node not in holders and len(node)]
    # A card that lacks its end tag holds the later ones.
    unclosed = [node for node in siblings if node in holders and stems_of(node)]
    unclosed += (card for run in runs[:1] for card in unclosed_card(run[0]) if card not in unclosed)
    if not others and not unclosed:
        return 0
    urls = {canonical(url) for record in records if (url := record.values.get("url"))}
    folders, kinds, core = Counter(map(folder_of, urls)), {kind_of(run[0]) for run in runs}, core_of(runs)

    def is_item(node: Node) -> bool:
        targets = {canonical(url) for href in links_of([node]) if (url := document.resolve(href))}
        is_alike = kind_of(node) in kinds and likeness(shape_of([node]), core) >= MIN_LIKENESS
        if not urls or not targets:
            return is_alike and shows_price(node)
        # A folder that the records share, such as "/p/", says more than a URL at the top of the site.
        new = [folder for url in targets - urls if folders[folder := folder_of(url)] * 2 > len(urls)]
        return bool(new) and not targets & urls and (shows_price(node) if any(new) else is_alike and shows_price(node))

    firsts = (document.resolve(href) for node in unclosed if kind_of(node) in kinds for href in links_of([node])[:1])
    lost = sum(url not in urls and folder_of(url) in folders for url in map(canonical, filter(None, firsts)))
    return lost + sum(is_item(node) and not _is_advert(node, document) for node in others)


def count_in_other_sections(main: Group, records: Sequence[Record], finder: GridFinder) -> int:
    """The items of a list that goes on in another template: right beside it, or under a heading like its own."""
    places, document = finder.places, finder.document
    urls = {canonical(url) for record in records if (url := record.values.get("url"))}
    folders, ours = set(map(folder_of, urls)), places.heading_over(main.first)

    def is_section(grid: Group) -> bool:
        if (theirs := places.heading_over(grid.first)) is not None:
            return ours is not None and are_twin_headings(ours, theirs)
        ends = (main.first.getparent(), main.runs[-1][0].getparent())
        beside = {one for end in ends if end is not None for one in (end.getprevious(), end.getnext())}
        return ours is None and grid.first.getparent() in beside

    plain = (grid for grid in finder.grids if grid is not main and grid.weight == main.weight == MAIN and grid.linked)
    runs = (run for grid in plain if is_section(grid) for run in grid.runs if not _is_advert(run[0], document))
    targets = ({canonical(url) for href in links_of(run) if (url := document.resolve(href))} for run in runs)
    return sum(urls.isdisjoint(own) and not folders.isdisjoint(map(folder_of, own)) for own in targets)


def _siblings(runs: Sequence[Sequence[Node]]) -> list[Node]:
    """The children of the cards' parents, less what a heading gives to other products."""
    found = []
    firsts = {run[0] for run in runs}
    for parent in dict.fromkeys(run[0].getparent() for run in runs):
        is_aside = False
        for child in () if parent is None else parent:
            if child in firsts:
                is_aside = False
            elif (heading := as_heading(child)) is not None:
                is_aside = heading_weight(heading) < MAIN
            elif not is_aside:
                found.append(child)
    return found


def _is_advert(node: Node, document: Document) -> bool:
    if is_hidden(node, document) or own_weight(node) < MAIN or PROMO_MARK.search(marks_of(node)):
        return True
    pieces = pieces_of([node], document)
    opens_strip = bool(pieces) and heading_weight(pieces[0].node) < MAIN
    return opens_strip or any(card_word(piece.text) == "sponsored" for piece in pieces)
