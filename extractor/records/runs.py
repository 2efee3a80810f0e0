"""Records that have no wrapper: cutting a row of siblings where each record begins.

A cut one line off would give every name its neighbour's price, so both ends of the list decide where it goes.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice, pairwise
from statistics import mean

from extractor.dom.document import Node
from extractor.dom.text import HEADING_TAGS, text_of
from extractor.records.links import links_of
from extractor.records.shapes import MAX_KINDS, Run, kind_of
from extractor.records.survey import Survey, wording_of

MAX_RUN = 20
MAX_BAND = 4
SAMPLE = 8

Look = tuple[object, ...]

_DIGITS = re.compile(r"\d")


def runs_of(parent: Node, is_record: Callable[[Run], bool], priced: Container[Node] = ()) -> list[Run]:
    """The children of `parent` cut into records of several siblings each, at the sort of child that opens most."""
    children = [child for child in parent if child.tag not in ("script", "style")]
    looks = [_look(child, priced) for child in children]
    best: list[int] = []
    best_rank = (0.0, 0)
    for starts in islice(_sorts(children, looks), 2 * MAX_KINDS):
        if len(starts) < best_rank[0]:
            continue
        runs = _cut(children, starts)
        kept = [number for number, run in enumerate(runs) if len(run) > 1 and is_record(run)]
        if len(kept) < 2:
            continue
        # What looks like a start before the list or after it, such as a pager, does not count against a sort.
        misses = kept[-1] - kept[0] + 1 - len(kept)
        # A sort that comes later in each record cuts as many runs, each with the next record's head. So first wins.
        if (rank := (_count([runs[number] for number in kept]) - misses / 4, -starts[kept[0]])) > best_rank:
            best, best_rank = starts[kept[0] : kept[-1] + 2], rank
    runs = _cut(children, _moved_back(best, looks, children)) if best else []
    return [run for run in runs if is_record(run)]


def _sorts(children: list[Node], looks: list[Look]) -> Iterator[list[int]]:
    """The places of each sort of child that repeats."""
    places: dict[Look, list[int]] = {}
    for place, look in enumerate(looks):
        places.setdefault(look, []).append(place)
        # The first line may have an image or a price in some records only.
        places.setdefault(look[:2], []).append(place)
        if children[place].tag == "tr":  # the rows of one record differ in what their cells hold
            places.setdefault((*look, *map(kind_of, islice(children[place].iter("*"), 4))), []).append(place)
    for first, *rest in dict.fromkeys(tuple(starts) for starts in places.values() if len(starts) > 1):
        # A line of links that sort the list can look like a linked name.
        is_odd = len(rest) > 1 and all(_linking(children[first]) != _linking(children[one]) for one in rest[:SAMPLE])
        yield rest if is_odd else [first, *rest]


def _linking(node: Node) -> tuple[bool, bool]:
    links = set(links_of([node]))
    return len(links) > 1, any("?" in link for link in links)


def _count(runs: list[Run]) -> float:
    """Where records have links or headings, a run with no new one is a part of another."""
    names: list[set[object]] = [
        {*(links_of(run) or (one for node in run for one in node.iter("dt", *HEADING_TAGS)))} for run in runs
    ]
    leading = sum(not own <= before for before, own in pairwise([set(), *names]))
    return leading - (len(runs) - leading) / 4 if leading and 3 * (leading + 1) > len(runs) else len(runs)


def _look(node: Node, priced: Container[Node]) -> Look:
    inner = next(node.iter("img", "a", "h2", "h3", "h4", "th"), node)
    return kind_of(node), inner.tag, next(node.iter("img"), None) is not None, node in priced


def _cut(children: list[Node], starts: list[int]) -> list[Run]:
    runs = [children[start : min(end, start + MAX_RUN)] for start, end in pairwise(starts)]
    return [*runs, _last_run(children[starts[-1] : starts[-1] + MAX_RUN], runs)]


def _moved_back(starts: list[int], looks: Sequence[Look], children: list[Node]) -> list[int]:
    """Where a record's first line looks like another of its lines, the sort that was cut at comes later.

    Such a line stands before every start, the first too, and the list ends without it.
    """
    for _ in range(MAX_RUN):
        if not starts[0] or any(later - start < 2 for start, later in pairwise(starts)):
            break
        look = looks[starts[0] - 1]
        if any(looks[start - 1] != look for start in starts):
            break
        if _ends_with_such_a_line(starts, looks, children):
            break
        starts = [start - 1 for start in starts]
    return starts


def _ends_with_such_a_line(starts: list[int], looks: Sequence[Look], children: list[Node]) -> bool:
    """Whether the last record closes with a line like those that stand before each start."""
    look, last = looks[starts[0] - 1], range(starts[-1], len(looks))[:MAX_RUN]
    alike = [place for place in last if looks[place] == look]
    if len(alike) < min(looks[start:later].count(look) for start, later in pairwise(starts)):
        return False
    ruled = (any(node.tag == "hr" for node in children[start:later]) for start, later in pairwise(starts))
    if all(ruled) and not any(node.tag == "hr" for node in children[starts[-1] : alike[-1]]):
        return False
    first, *lines = (children[start - 1] for start in starts[: SAMPLE + 1])
    return _likeness(first, lines) < _likeness(children[alike[-1]], lines) + 0.3


def _likeness(line: Node, others: list[Node]) -> float:
    """Of their wording, from 0 to 1."""
    own, *theirs = (_DIGITS.sub("#", text_of(node)[:60]) for node in (line, *others))
    return mean(SequenceMatcher(None, own, text).ratio() for text in theirs)


def _last_run(rest: Run, others: list[Run]) -> Run:
    """The last record, without what follows the list."""
    kinds = {kind_of(node) for run in others for node in run}
    closing = kind_of(others[-1][-1])
    # It may have optional parts that no other record has, so it reaches at least to the kind that closes them.
    closed_at = next((place + 1 for place, node in enumerate(rest) if kind_of(node) == closing), 0)
    rest = rest[: max(closed_at, max(map(len, others)) + (len(others) < 4))]
    while len(rest) > 1 and kind_of(rest[-1]) not in kinds:
        rest.pop()
    return rest


def columns_in(parent: Node, survey: Survey) -> list[Run]:
    """The cells that stand under each other, where a grid is a row of images, a row of names, a row of prices."""
    runs: list[Run] = []
    band: list[list[Node]] = []
    for row in parent:
        cells = [cell for cell in row if len(cell) or (cell.text or "").strip()]
        if row not in survey.priced:
            band = [*band[1 - MAX_BAND :], cells]
            continue
        rows = [above for above in band if len(above) == len(cells)]
        if not rows or any(cell not in survey.priced or wording_of([cell]) for cell in cells):
            return []
        columns = [list(column) for column in zip(*rows, cells, strict=True)]
        # One product's old and new price, under its image and name, are not two products.
        links = {links_of(column) for column in columns}
        if () in links or len(links) < len(columns) or (not runs and len(columns) < 2):
            return []
        runs += columns
        band = []
    return runs
