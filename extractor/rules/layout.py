"""Finding the records of a listing, and making sure that no card stands beside them unread."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from lxml import etree

from extractor.dom.document import Document, Node
from extractor.dom.text import HEADING_TAGS, hides, is_hidden, pieces_of, text_of
from extractor.dom.tree import holds
from extractor.rules.drift import Drift, quoted
from extractor.rules.format import Checks
from extractor.rules.html.paths import evaluate
from extractor.rules.html.places import step_of
from extractor.rules.signals import has_price

_LEVELS_AROUND = 3
_BOILERPLATE = frozenset({"header", "footer", "nav", "aside", "script", "style", "thead", "dialog"})


def find_records(path: str, span: int, document: Document, *, quickly: bool = False) -> list[list[Node]]:
    """The records that `path` starts, less hidden ones, unless the page hides its list until its scripts run.

    `quickly` leaves it to the caller to drop a record that is hidden by its own attributes.
    """
    firsts = [node for node in evaluate(path, document.root) if isinstance(node, etree._Element)]
    starts = set(firsts)
    if not quickly:
        firsts = [node for node in firsts if not hides(node, document)]
    if len(parents := parents_of([[node] for node in firsts])) > 1:
        hidden = {parent for parent in parents if is_hidden(parent, document)}
        firsts = [node for node in firsts if node.getparent() not in hidden] or firsts
    if span == 1:
        return [[node] for node in firsts]
    return [
        [node, *takewhile(lambda sibling: sibling not in starts, islice(node.itersiblings(), span - 1))]
        for node in firsts
    ]


def parents_of(records: Sequence[Sequence[Node]]) -> list[Node]:
    return [parent for parent in dict.fromkeys(nodes[0].getparent() for nodes in records) if parent is not None]


def outline(nodes: Sequence[Node], document: Document) -> str:
    """A block's steps, and whether it shows a price: enough to know an advert or a header row again."""
    inner = dict.fromkeys(step_of(node) for root in nodes for node in islice(root.iterdescendants(), 40))
    priced = any(has_price(text_of(node, document)) for node in nodes)
    return f"{step_of(nodes[0])} > {' '.join(inner)}"[:300] + (" with a price" if priced else "")


def strangers(records: Sequence[Sequence[Node]], document: Document) -> Iterator[Node]:
    """Siblings of the records that have more to them than a heading or a separator has."""
    taken = {node for nodes in records for node in nodes}
    for parent in parents_of(records):
        for node in parent:
            if (
                node in taken
                or node.tag in _BOILERPLATE
                or node.tag in HEADING_TAGS
                or _is_header_row(node)
                or hides(node, document)
            ):
                continue
            texts = [piece.text for piece in pieces_of([node], document)]
            if _is_wordy(texts) or any(map(has_price, texts)) or (texts and node.find(".//img") is not None):
                yield node


def _is_header_row(node: Node) -> bool:
    return node.tag == "tr" and node.find("td") is None


def _is_wordy(texts: list[str]) -> bool:
    """Two texts or more, and not mostly the bare numbers of a pager."""
    numbers = sum(text.isdigit() for text in texts)
    return len(texts) >= 2 and numbers * 2 < len(texts) and max(map(len, texts)) > 12


def lookalikes(records: Sequence[Sequence[Node]], document: Document) -> Counter[str]:
    """The blocks near the list that hold something like cards, counted by their steps."""
    inner = set(parents_of(records))
    found: Counter[str] = Counter()
    for _ in range(_LEVELS_AROUND):
        outer = {
            parent for node in inner if node.tag not in ("main", "body") and (parent := node.getparent()) is not None
        }
        blocks = [node for parent in outer for node in parent if node not in inner and node.tag not in _BOILERPLATE]
        found.update(step_of(node) for node in blocks if _holds_cards(node, records[0][0], document))
        inner = outer
    return found


def _holds_cards(block: Node, card: Node, document: Document) -> bool:
    """Whether a block has the records' own element in it, or an item's make-up: a link, a title and a price."""
    if len(block) == 0 or hides(block, document):
        return False
    if card.get("class") and step_of(card) in map(step_of, block.iter(str(card.tag))):
        return True
    titled = holds(block, "img", *HEADING_TAGS)
    return titled and holds(block, "a") and has_price(text_of(block, document))


def headings_of(records: Sequence[Sequence[Node]]) -> list[str]:
    """The column headings, if the records are rows of a table: a cell's position means what they say."""
    first = records[0][0]
    table = next(first.iterancestors("table"), None) if first.tag == "tr" else None
    row = next(table.iter("tr"), None) if table is not None else None
    if row is None or row is first:
        return []
    return ["".join(filter(str.isalpha, text_of(cell)))[:40] for cell in row]


def check_layout(records: Sequence[Sequence[Node]], checks: Checks, document: Document) -> int:
    """Raise Drift unless the records are all the cards that the page has. Counts the known blocks among them."""
    if checks.one_list and len(parents_of(records)) > 1:
        raise Drift("the records stand in several lists, where the examples had one")
    others = list(strangers(records, document))
    for node in others:
        if outline([node], document) not in checks.skipped:
            raise Drift(f"a card of another shape stands among the records: {quoted(text_of(node, document))}", [node])
    for step, count in lookalikes(records, document).items():
        if count > checks.around.get(step, 0):
            raise Drift(f"more cards stand beside the list, in {quoted(step)}")
    if checks.headings and (headings := headings_of(records)) != checks.headings:
        raise Drift(f"the table's columns changed to {quoted(', '.join(headings))}")
    return len(others)
