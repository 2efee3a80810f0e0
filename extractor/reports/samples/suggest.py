"""`inspect --suggest`: the slots of some pages as a table, and a schema to start from."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from extractor.dom.document import Document
from extractor.llm.layout import layout_of
from extractor.reports.display import counted
from extractor.reports.output import open_output
from extractor.reports.terminal import table
from extractor.schemas.inline import json_schema
from extractor.slots.items import as_products
from extractor.slots.reading import Group
from extractor.slots.suggestions import Suggestion, suggest

_MIN_RECORDS = 3


def suggestions_for(documents: Sequence[Document]) -> list[Suggestion]:
    """One page is taken for a list if it looks like one. Several are taken for one item each."""
    return suggest(documents, _main_list(documents[0]) if len(documents) == 1 else None)


def _main_list(document: Document) -> Group | None:
    if (products := document.memo(as_products)).confident and products.records:
        return [record.nodes for record in products.records if record.nodes] if products.kind == "listing" else None
    return next((group for group in layout_of(document).lists if len(group) >= _MIN_RECORDS), None)


def describe(suggestions: Sequence[Suggestion], width: int) -> Iterator[str]:
    if not suggestions:
        yield "No slots were found."
        return
    items = suggestions[0].slot.items
    yield from (
        f"{counted(len(suggestions), 'slot')} in {counted(len(items), 'page' if items[0].is_page else 'record')}:",
        "",
    )
    rows = (
        (*(one.column[:2] if one.column else ("-", "")), one.slot.describe(), " | ".join(one.slot.examples[:3]))
        for one in suggestions
    )
    yield from table(("field", "type", "slot", "values"), rows, width)
    yield ""
    if any(one.column is None for one in suggestions):
        yield "No name finds a slot marked with -. Give its value with -a examples=, or set a model."
    if len(items) == 1:
        yield "One page does not show what varies: give two or more of its kind."


def write_schema(suggestions: Sequence[Suggestion], path: Path | None) -> Path | None:
    """To `path`, or else to a new file. None if no slot has a name."""
    if not (columns := [one.column for one in suggestions if one.column]):
        return None
    names = (Path(f"schema-{number}.json" if number > 1 else "schema.json") for number in count(1))
    path = path or next(name for name in names if not name.exists())
    with open_output(str(path)) as out:
        out.write(json.dumps(json_schema("Item", columns), indent=2, ensure_ascii=False) + "\n")
    return path
