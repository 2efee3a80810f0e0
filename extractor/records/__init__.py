"""A page's repeated records: the products of its main grid, and groups of any other kind."""

from extractor.records.products import read_listing
from extractor.records.records import find_record_groups

__all__ = ["find_record_groups", "read_listing"]
