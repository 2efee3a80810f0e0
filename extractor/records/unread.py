"""Cards of a list that gave no record, so that a short reading is not taken for the whole list."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from extractor.dom.document import Document, Node
from extractor.dom.text import is_hidden, mark_pattern, marks_of, pieces_of
from extractor.dom.urls import canonical
from extractor.extractors.result import Record
from extractor.records.labels import card_word
from extractor.records.links import folder_of, links_of
from extractor.records.placement import MAIN, as_heading, heading_weight, own_weight
from extractor.records.shapes import core_of, kind_of, likeness, shape_of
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
    others = [node for node in _siblings(runs) if node not in read and node not in holders and len(node)]
    if not others:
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

    return sum(is_item(node) and not _is_advert(node, document) for node in others)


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
