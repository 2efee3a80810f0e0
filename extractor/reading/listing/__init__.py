"""A listing's main grid: its repeated cards and their fields."""

from extractor.reading.document import Document, Node
from extractor.reading.result import Reading


def read_listing(document: Document) -> Reading:
    return Reading("other")


def find_record_groups(document: Document) -> list[list[list[Node]]]:
    return []
