"""Telling HTML that breaks off, though it was delivered as if whole, from HTML that leaves out its end tags."""

from __future__ import annotations

import re

from extractor.dom.document import Document
from extractor.dom.tree import lineage
from extractor.extractors.result import Reading

BREAKS_OFF = "the page breaks off before its end"

_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_START = re.compile(r"<(?:!doctype|html|body)\b", re.IGNORECASE)
_CONTAINER = re.compile(r"<(/?)(?:div|main|section|article|ul|ol|table|form|nav|script|style)\b", re.IGNORECASE)
_SIGNED_OFF = re.compile(r"©|&copy;|&#169;|copyright", re.IGNORECASE)
_TAIL = 2_000


def has_end_tag(html: str) -> bool:
    """A document inside a script may have one too, so it must stand near the end or after the last <body>."""
    return bool(_END.search(html, max(len(html) - _TAIL, 0)) or _END.search(html, max(html.rfind("<body"), 0)))


def is_cut(html: str, *, expects_end_tag: bool) -> bool:
    """`expects_end_tag` if other pages of its list had one."""
    if has_end_tag(html) or not _START.search(html, 0, _TAIL):
        return False
    if expects_end_tag or html.rfind("<") > html.rfind(">"):
        return True
    unclosed = sum(-1 if slash else 1 for slash in _CONTAINER.findall(html))
    return unclosed > 0 and not _SIGNED_OFF.search(html, max(len(html) - _TAIL, 0))


def drop_cut_record(document: Document, reading: Reading) -> None:
    """The record in which the page ends may hold half a value, such as "£12" of "£129"."""
    if not reading.records:
        return
    last = document.root
    while len(last):
        last = last[-1]
    nodes = reading.records[-1].nodes
    is_inside = not {*nodes}.isdisjoint(lineage(last)) if nodes and reading.kind == "listing" else None
    if is_inside or (is_inside is None and not document.html.rstrip().endswith(">")):
        reading.records.pop()
