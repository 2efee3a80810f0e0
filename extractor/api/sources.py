"""Turning a data source's answers into records: by JSON rules, or by reading HTML fragments in the page's frame."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any
from urllib.parse import unquote

from extractor.api.calls import Exchange, JsonPath, dig, leaves, parse_json
from extractor.dom.document import Document, Node
from extractor.dom.urls import same_site
from extractor.extractors.result import Record

_STYLE_RULE = re.compile(r"[^{}]{1,300}\{[^{}]{0,500}(?:line-through|display\s*:\s*none)[^{}]{0,500}\}")
_MAX_STYLES = 20_000
_SHORTEST_ID = 3
_REPORTS = re.compile(r"track|event|analytic|impression|beacon|collect\b|wishlist|favou?rite", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Fragments:
    """The answers are pieces of the list's HTML, bare or at `path` in JSON. `frame` is the page around the list."""

    frame: str
    path: JsonPath | None

    def html(self, answer: str) -> str:
        piece = answer if self.path is None else dig(parse_json(answer), self.path)
        if not isinstance(piece, str):
            return self.frame
        return piece if re.search(r"<body[\s>]", piece) else self.frame + piece


def find_fragments(answer: str, document: Document, records: Sequence[Record]) -> Fragments | None:
    """A guess from the answer's form; reading it shows whether it holds the records."""
    if not records or not records[-1].nodes:
        return None
    data = parse_json(answer)
    if data is None:
        return Fragments(_frame(document, records[-1].nodes[0]), None) if "</" in answer else None
    pieces = [(len(value), path) for path, value in leaves(data) if isinstance(value, str) and "</" in value]
    if not pieces:
        return None
    return Fragments(_frame(document, records[-1].nodes[0]), max(pieces, key=lambda piece: piece[0])[1])


def _frame(document: Document, record: Node) -> str:
    """What a reader needs of the page: its language, its base, the styles that strike or hide, the list's parents."""
    root = document.root
    rules = (piece + "}" for style in root.iter("style") for piece in (style.text or "").split("}"))
    styles = "".join(rule for rule in rules if len(rule) < 1300 and _STYLE_RULE.fullmatch(rule))[:_MAX_STYLES]
    head = "".join(_opening(node) for node in root.iter("base", "meta"))
    parents = [node for node in record.iterancestors() if node is not root][::-1]
    heading = next((row for row in record.itersiblings(preceding=True) if row.find("th") is not None), None)
    labels = "".join(
        f"<th>{escape(''.join(map(str, cell.itertext())))}</th>" for cell in ([] if heading is None else heading)
    )
    opened = "".join(map(_opening, parents)) + (f"<tr>{labels}</tr>" if labels else "")
    return f"{_opening(root)}<head>{head}<style>{styles}</style></head>{opened}"


def _opening(node: Node) -> str:
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in node.items())
    return f"<{node.tag!s}{attributes}>"


def is_followed_up(batch: Exchange, exchanges: Sequence[Exchange]) -> bool:
    """Whether the page asks its site more about the batch's records, such as their offers or stock.

    The batch alone is then not what the page shows, even if the two have agreed so far.
    """
    values = dict(leaves(parse_json(batch.text)))
    ends = (
        (str(first), str(values.get(tuple(-1 if step == 0 else step for step in path), first)))
        for path, first in values.items()
    )
    ids = [pair for pair in ends if pair[0] != pair[1] and min(map(len, pair)) >= _SHORTEST_ID]
    others = (one for one in exchanges if one is not batch and same_site(one.url, batch.url) and not is_report(one))
    asked = [unquote(f"{one.url} {one.body}") for one in others]
    return any(first in text and last in text for text in asked for first, last in ids)


def is_report(exchange: Exchange) -> bool:
    return parse_json(exchange.text) is None or bool(_REPORTS.search(exchange.endpoint))


def plain(records: Sequence[Record]) -> list[Record]:
    """The records without their nodes, which would keep the whole page in memory."""
    return [Record(record.values) for record in records]


def same_values(found: Sequence[Record], shown: Sequence[Record]) -> bool:
    """Whether every record that was found is one that was shown, with the same values."""
    known = {_signature(record.values) for record in shown}
    return all(_signature(record.values) in known for record in found)


def _signature(values: dict[str, Any]) -> frozenset[tuple[str, Any]]:
    hashable = ((name, str(value) if isinstance(value, list | dict) else value) for name, value in values.items())
    return frozenset(pair for pair in hashable if pair[1] is not None)
