"""What stands right below a list that has no usual way on: a button for the rest, closed sections, or a notice."""

from __future__ import annotations

import re
from itertools import islice, takewhile

from extractor.dom.document import Document, Node
from extractor.dom.regions import ASIDE, FILTERS, MENU, region_of
from extractor.dom.text import HEADING_TAGS, is_hidden, join, lines_of, outline_of
from extractor.dom.tree import common_ancestor, is_inside, lineage
from extractor.dom.urls import canonical
from extractor.extractors.result import Reading
from extractor.locales import blocks
from extractor.locales import navigation as words
from extractor.locales.matching import says
from extractor.pagination.labels import short_text, shows_all
from extractor.pagination.neighbourhood import Neighbourhood, Stand

_MAX_LINES, _MAX_PIECES, _MAX_LINE = 4, 40, 120
_SECTION_LEVELS = 4
_WORD = re.compile(r"[^\W\d_]+")


def last_node(document: Document, reading: Reading) -> Node | None:
    """That of the last record, or the link of the last entry."""
    if nodes := next((record.nodes for record in reversed(reading.records) if record.nodes), None):
        return nodes[-1]
    wanted = {canonical(url) for url in reading.entries[-1:]}
    links = document.root.iter("a") if wanted else ()
    return next(reversed([a for a in links if canonical(document.resolve(a.get("href")) or "") in wanted]), None)


def lines_below(document: Document, reading: Reading) -> list[str]:
    """The few short lines between the list and the next heading or the footer."""
    if (last := last_node(document, reading)) is None:
        return []
    outline = outline_of(document)
    after = (piece for piece in outline.pieces[outline.span(last).stop :] if not piece.hidden)
    own = takewhile(lambda piece: {"footer", *HEADING_TAGS}.isdisjoint(one.tag for one in lineage(piece.node)), after)
    lines = map(join, lines_of(list(islice(own, _MAX_PIECES)))[:_MAX_LINES])
    return [line for line in lines if len(line) <= _MAX_LINE]


def login_for_more(document: Document, reading: Reading) -> str | None:
    """A line such as "Sign in to see more"."""
    for line in lines_below(document, reading):
        said = set(_WORD.findall(line.lower()))
        if says(line, blocks.LOGIN) and said & (words.MORE | words.ALL) and said & (words.SHOW | words.LISTED):
            return line
    return None


def unfolding_button(document: Document, reading: Reading) -> Node | None:
    """One that says "Show all" or "+14", or that opens the next section of the list."""
    buttons = [node for node in document.root.iter("button") if shows_all(short_text(node))]
    around = Neighbourhood(document, reading)
    usable = (node for node in buttons if "disabled" not in node.attrib and not is_hidden(node, document))
    below = (node for node in usable if not is_inside(node, "a", "form") and around.stand_of(node) is Stand.BELOW_LIST)
    button = next(below, None)
    return _closed_section(document, reading) if button is None else button


def _closed_section(document: Document, reading: Reading) -> Node | None:
    """The list ends in an open section of an accordion, and a closed one of the same build follows."""
    if "aria-expanded" not in document.html or (last := last_node(document, reading)) is None:
        return None
    # Their own cards have toggles too, and so have the filters before the list and the questions after it.
    before, after = (last.xpath(f"{axis}::*[@aria-expanded]") for axis in ("preceding", "following"))
    cards = {node for record in reading.records for node in record.nodes}
    opened = next((node for node in reversed(before) if cards.isdisjoint(lineage(node))), None)
    if opened is None or opened.get("aria-expanded") != "true":
        return None
    for node in after:
        group = common_ancestor(opened, node)
        is_twin = node.tag == opened.tag and len(lineage(node)) == len(lineage(opened))
        is_near = group in lineage(opened, _SECTION_LEVELS) and group.tag != "body" and not _is_beside(opened, last)
        if is_twin and is_near and node.get("aria-expanded") == "false" and not is_hidden(node, document):
            return node  # type: ignore[no-any-return]
    return None


def _is_beside(button: Node, record: Node) -> bool:
    """Whether it is in a box of filters or the like that does not hold the record."""
    own = takewhile(lambda node: node not in record.iterancestors(), lineage(button))
    return any(region_of(node) & (ASIDE | FILTERS | MENU) for node in own)
