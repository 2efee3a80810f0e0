"""Jobs that have no page of their own on this site, read from their rows."""

from __future__ import annotations

from itertools import islice

from extractor.dom.document import Document, Node
from extractor.dom.lines import Line, lines_in
from extractor.dom.prose import frame_of
from extractor.dom.text import HEADING_TAGS, fold, marks_of, text_of
from extractor.extractors.job.facts import add_fact, field_named, fill_from_lines
from extractor.extractors.result import Evidence, Record
from extractor.records import find_record_groups
from extractor.records.entries import find_teasers

_MAX_TITLE = 120


def read_rows(document: Document, *, alone: bool) -> list[Record]:
    """The best group of records in which most have a title and at least one more fact of a job.

    With `alone`, one row is enough, as on the last page of a list.
    """
    teasers = find_teasers(document)
    links = {node: teaser.url for teaser in teasers for node in teaser.nodes}
    frame = frame_of(document)
    lone = _lone_row(document) if alone else []
    for group in (*find_record_groups(document)[:3], [teaser.nodes for teaser in teasers], lone):
        rows = [_row(nodes, document) for nodes in group if nodes[0] not in frame]
        records = [row for row in rows if "title" in row.values]
        with_facts = sum(bool(row.values.keys() - {"title", "description"}) for row in records)
        if (len(records) > 1 or group is lone) and 2 * with_facts > len(records):
            for record in records:
                if url := links.get(record.nodes[0]):
                    record.values["url"], record.evidence["url"] = url, Evidence("page", url)
            return records
    return []


def _lone_row(document: Document) -> list[list[Node]]:
    """The one block with a heading of its own, or the one row of a table."""
    frame = frame_of(document)
    blocks = [node.getparent() for node in document.root.iter("h2", "h3", "h4") if node not in frame]
    blocks += [row for row in document.root.iter("tr") if row not in frame and row.find("th") is None]
    block = blocks[0] if len(blocks) == 1 else None
    return [[block]] if block is not None and next(block.iter("h1"), None) is None else []


def _row(nodes: list[Node], document: Document) -> Record:
    record = Record({}, nodes=nodes)
    if nodes[0].tag == "tr":
        if nodes[0].find("td") is None:
            return record
        for heading, cell in zip(_column_headings(nodes[0]), nodes[0], strict=False):
            if (name := field_named(heading)) and (text := text_of(cell, document)):
                add_fact(
                    record, (name, f"{heading} {text}" if name == "salary" else text, cell), document, labelled=True
                )
    lines = lines_in(nodes, document)
    title = next((line for line in lines if _is_title(line)), lines[0] if lines else None)
    if title and "title" not in record.values:
        is_whole = title.block.tag in HEADING_TAGS or _is_title(title)
        text = title.text if is_whole else fold(title.pieces[0].text)
        if len(text) <= _MAX_TITLE and not field_named(text.partition(":")[0]):
            add_fact(record, ("title", text, title.block), document, labelled=True)
    fill_from_lines(record, lines, document)
    used = {evidence.node for evidence in record.evidence.values()}
    if prose := [line.text for line in lines if line.is_prose and line.block not in used]:
        record.values["description"], record.evidence["description"] = "\n".join(prose), Evidence("page")
    return record


def _is_title(line: Line) -> bool:
    return line.block.tag in HEADING_TAGS or line.block.tag == "summary" or " title " in marks_of(line.block)


def _column_headings(row: Node) -> list[str]:
    table = next(row.iterancestors("table"), None)
    first = None if table is None else next(table.iter("tr"), None)
    return [] if first is None or first is row else [text_of(cell) for cell in islice(first, 30)]
