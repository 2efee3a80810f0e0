"""Choosing a page's main grid and giving its products."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from extractor.dom.document import Document, Node, per_page
from extractor.dom.text import marks_of, outline_of, text_of
from extractor.dom.tree import common_ancestor, lineage
from extractor.extractors.result import Reading, Record
from extractor.records import placement, trust
from extractor.records.cards import Card, read_cards
from extractor.records.finder import Group
from extractor.records.grids import GridFinder, grid_finder
from extractor.records.links import folder_of, is_later_page
from extractor.records.lone import run_around
from extractor.records.shapes import Shape, core_of, kind_of, likeness, shape_of, stems_of, unclosed_card
from extractor.records.unread import PROMO_MARK, count_in_other_sections, count_unread
from extractor.scoring import Features, Scorer

MAX_TRIES = 4
MAX_STRIP = 20
MAX_LOOSE = 60
MAX_ALIKE = 20

MAIN_GRID = Scorer("main grid", margin=0.1)
_NARROW = re.compile(r"(?:^| )(?:col-(?:sm|md|lg|xl)-[1-3]|w-1/[4-6]|one-(?:quarter|fifth))(?: |$)")
_PLACES = {
    placement.PROMOTED: "put forward as featured or popular",
    placement.SIDE: "in a sidebar or a pop-up",
    placement.HIDDEN: "hidden",
    placement.CAROUSEL: "in a carousel",
    placement.STRIP: "among recommendations",
}


@per_page
def read_listing(document: Document) -> Reading:
    """The products of the page's main grid, as its cards show them; a Reading of kind "other" if it has none."""
    finder = grid_finder(document)
    grids, loose = finder.grids, _loose_prices(finder)
    if not any(grid.weight == placement.MAIN and grid.linked for grid in grids):
        grids = [*grids, *_lone_cards(loose, finder)[:2]]
    grids = [grid for grid in grids if len(grid.runs) >= trust.fewest_cards(grid, document)]
    ranked = MAIN_GRID.rank(zip(grids, _features(grids, finder), strict=True))
    for place, grid in enumerate(one.candidate for one in ranked[:MAX_TRIES]):
        own_price = trust.has_own_price(finder.places.title, loose, grid, document)
        if own_price and (len(grid.runs) == 1 or grid.weight < placement.MAIN or not grid.linked):
            continue
        cards, note = _products_among(read_cards(grid.runs, document), grid)
        if cards and trust.is_catalogue(cards, grid, document):
            confident = not own_price and trust.is_beyond_doubt(cards, grid, document)
            confident = confident and MAIN_GRID.is_clear(ranked[place:], lambda rival: core_of(rival.runs))
            records, copies = _without_copies(cards)
            unread = count_unread(records, document, copies) + count_in_other_sections(grid, records, finder)
            note = "; ".join(filter(None, [note, *_headed_twins(grid, finder)]))
            return Reading("listing", records, confident=confident, note=note, unread_cards=unread)
    return Reading("other", note="no grid of priced products")


def _headed_twins(main: Group, finder: GridFinder) -> Iterator[str]:
    """Notes on cards like the list's under a heading of unknown words. They cannot be told from recommendations."""
    for grid in finder.grids:
        is_plain = grid is not main and grid.weight == placement.MAIN and kind_of(grid.first) == kind_of(main.first)
        if is_plain and (heading := finder.places.heading_over(grid.first)) is not None:
            yield f'left out {len(grid.runs)} cards under the heading "{text_of(heading)[:60]}"'


def _loose_prices(finder: GridFinder) -> list[Node]:
    """Prices in the main content that belong to no group of linked or illustrated cards."""
    cards = {node for group in finder.found if group.linked or group.with_image for run in group.runs for node in run}
    cards.update(card for group in finder.found for card in unclosed_card(group.first))
    spots = (spot for spot in finder.survey.spots if cards.isdisjoint(lineage(spot)))
    return [spot for spot in islice(spots, MAX_LOOSE) if finder.places.weight(spot) == placement.MAIN]


def _lone_cards(spots: list[Node], finder: GridFinder) -> list[Group]:
    """A grid of one for each card that stands alone around one of `spots`."""
    found = (run_around(spot, finder.survey, finder.is_container) for spot in spots)
    grouped = {run[0] for group in finder.found for run in group.runs if len(run) == 1}
    return [
        Group([run], True, any(node in finder.survey.with_image for node in run), True, finder.places.weight(run[0]))
        for run in {run[0]: run for run in found if run and run[0] not in grouped}.values()
    ]


def _features(grids: list[Group], finder: GridFinder) -> list[Features]:
    """A strip of recommendations may be longer than the list's last page, so much rests on where each stands."""
    if len(grids) < 2:
        return [{} for _ in grids]
    document, places, outline = finder.document, finder.places, outline_of(finder.document)
    titled = {grid.first for grid in grids if places.heading_over(grid.first) is not None}
    plain = [grid for grid in grids if grid.weight == placement.MAIN]
    cores = {grid.first: core_of(grid.runs) for grid in grids}
    sorter = placement.sort_button(document.root)
    starts = {grid.first: outline.span(grid.first).start for grid in plain if grid.linked}
    below = (first for first, start in starts.items() if sorter is not None and start >= outline.span(sorter).start)
    is_sorted = (first := min(below, key=starts.__getitem__, default=None)) is not None and first not in titled

    def is_nearest(grid: Group, landmark: Node | None) -> bool:
        around = None if landmark is None else common_ancestor(landmark, grid.first)
        return around is not None and all(one is grid or around not in one.first.iterancestors() for one in plain)

    def features(grid: Group) -> Features:
        is_titled, count = grid.first in titled, len(grid.runs)
        twins = [one for one in plain if one is not grid and likeness(cores[one.first], cores[grid.first]) >= 0.8]
        is_late_strip = is_titled and count < trust.MANY_CARDS and is_later_page(document.url)
        return {
            "logarithm of its cards": math.log(count),
            "its cards have links": grid.linked,
            "its cards have images": grid.with_image,
            "its cards have headings": grid.headed,
            **{name: grid.weight == weight for weight, name in _PLACES.items()},
            "under a heading of its own": is_titled,
            "the same cards stand in a plainer place": bool(twins)
            if grid.weight < placement.MAIN
            else is_late_strip and any(one.first not in titled for one in twins),
            "short, and another is what gets sorted": is_sorted and is_titled and count <= MAX_STRIP,
            "alone in the block of the title": is_nearest(grid, places.title),
            "alone in the block of the sort button": is_nearest(grid, sorter),
            "in a narrow column": any(_NARROW.search(node.get("class", "")) for node in lineage(grid.first, 7)[1:]),
        }

    return list(map(features, grids))


def _products_among(cards: list[Card], grid: Group) -> tuple[list[Card], str]:
    """The cards that are products: not adverts, and not the guides and banners that shops mix into a grid."""
    priced = [card for card in cards if "price" in card.record.values]
    if not priced and not (grid.linked and all(card.explains_no_price for card in cards)):
        return [], ""
    core = core_of([card.record.nodes for card in priced])
    folders = Counter(folder_of(card.record.values.get("url", "")) for card in priced)
    kept, adverts, tiles = [], 0, 0
    for card in cards:
        values = card.record.values
        if "sponsored" in card.words:
            adverts += 1
        elif folders[folder_of(values.get("url", ""))] * 4 < len(priced) and PROMO_MARK.search(
            marks_of(card.record.nodes[0])
        ):
            tiles += 1
        elif "price" in values or "sku" in values or card.explains_no_price or _is_built_like(card, core, folders):
            kept.append(card)
        else:
            tiles += 1
    left_out = [f"{count} {what}" for count, what in ((adverts, "sponsored"), (tiles, "that show no product")) if count]
    return kept, f"left out tiles: {', '.join(left_out)}" if left_out else ""


def _is_built_like(card: Card, core: Shape, folders: Counter[str]) -> bool:
    """Whether a card has the URL and most parts of the priced ones. A flat URL says less."""
    if "url" not in card.record.values or (folder := folder_of(card.record.values["url"])) not in folders:
        return False
    return len(shape_of(card.record.nodes) & core) >= (0.6 if folder else 0.8) * len(core)


def _without_copies(cards: list[Card]) -> tuple[list[Record], list[Record]]:
    """The records, and the copies that a page draws for another width of screen.

    Cards that share a name or a link, as the sizes or colours of a product do, are distinct if anything else differs.
    """
    kept: dict[object, list[Card]] = {}
    records: list[Record] = []
    copies: list[Record] = []
    for card in cards:
        alike = kept.setdefault(tuple(map(card.record.values.get, ("url", "name", "price", "sku"))), [])
        is_copy = any(_is_copy(card, other) for other in alike[:MAX_ALIKE])
        (copies if is_copy else records).append(card.record)
        alike += [] if is_copy else [card]
    return records, copies


def _is_copy(card: Card, other: Card) -> bool:
    """A copy is built for its own screen, where it may have a smaller image and say less, but nothing else."""
    ours, theirs = ({piece.text for piece in one.pieces} for one in (card, other))
    first, second = card.record.nodes[0], other.record.nodes[0]
    if "url" in card.record.values and (first.getparent(), stems_of(first)) != (second.getparent(), stems_of(second)):
        return ours <= theirs or theirs <= ours or shape_of([first]) != shape_of([second])
    return ours == theirs and card.record.values.get("image") == other.record.values.get("image")
