"""A recipe's ingredients from the list under their heading, for pages whose markup leaves them out."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from pydantic import BaseModel

from extractor.dom.document import Document, Node
from extractor.dom.text import BLOCK_TAGS, HEADING_TAGS, join, lines_of, outline_of, pieces_of, text_of
from extractor.dom.tree import lineage
from extractor.extractors.product.title import find_title
from extractor.extractors.result import Evidence, Record
from extractor.locales.entries import INGREDIENT_HEADINGS
from extractor.schemas import describe

MAX_HEADINGS = 20
MAX_SIBLINGS = 80
MAX_LINE = 200

_BULLETS = "•·▢☐*-– "


def complete_recipe(record: Record, schema: type[BaseModel], document: Document) -> bool:
    """Fill the ingredients, and the name, where the record lacks them. Returns whether ingredients were found."""
    specs = describe(schema)
    wanted = next((spec for spec in specs if spec.kind == "text" and "ingredient" in spec.name.lower()), None)
    if wanted is None or wanted.name in record.values or not (lines := _ingredients(document)):
        return False
    record.values[wanted.name] = lines if wanted.many else "\n".join(lines)
    record.evidence[wanted.name] = Evidence("page", "\n".join(lines))
    name = next((spec.name for spec in specs if spec.name in ("name", "title")), None)
    if name and name not in record.values and (title := find_title(document, [], [])):
        record.values[name], record.evidence[name] = title.text, Evidence("page", title.text, title.node)
    return True


def _ingredients(document: Document) -> list[str]:
    """The lines under each such heading. Most must hold a quantity, which a menu or a shampoo's label does not."""
    groups: dict[tuple[str, ...], None] = {}
    for heading in islice(_headings(document), MAX_HEADINGS):
        lines = tuple(_lines_after(heading, document))
        measured = sum(any(map(str.isnumeric, line)) for line in lines)
        if len(lines) > 1 and 2 * measured >= len(lines):
            groups[lines] = None
    return [line for lines in groups for line in lines]


def _headings(document: Document) -> Iterator[Node]:
    outline = outline_of(document)
    for position, piece in enumerate(outline.pieces):
        if len(piece.text) < 50 and not piece.hidden and piece.text.lower().startswith(INGREDIENT_HEADINGS):
            holders = [node for node in lineage(piece.node, 6) if outline.span(node).start == position]
            holders = [node for node in holders if len(outline.span(node)) == 1]
            if holders and all(node.tag not in ("a", "button", "li") for node in holders):
                yield holders[-1]


def _lines_after(heading: Node, document: Document) -> Iterator[str]:
    """Up to the next heading, or the first line that is a label or a sentence."""
    for node in islice(heading.itersiblings(), MAX_SIBLINGS):
        if node.tag in HEADING_TAGS:
            return
        rows = [row for row in node.iter("li", "tr") if row.find(".//li") is None]
        if rows:
            texts = [text_of(row, document) for row in rows]
        else:
            texts = [join(line) for line in lines_of(pieces_of([node], document))]
            texts = texts if node.tag in BLOCK_TAGS else [" ".join(texts)]
        for text in filter(None, (text.lstrip(_BULLETS) for text in texts)):
            if len(text) > MAX_LINE or (text.endswith(":") and not rows):
                return
            yield text
