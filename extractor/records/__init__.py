"""A page's repeated records: the products of its main grid, and groups of any other kind."""

from extractor.records.groups import find_record_groups
from extractor.records.listing import read_listing

__all__ = ["find_record_groups", "read_listing"]
