"""URLs and a schema in, clean typed items out."""

from extractor.extractors.page import Page, read_page
from extractor.extractors.registry import ItemType, register
from extractor.schemas import Article, Find, JobPosting, Product

__all__ = ["Article", "Find", "ItemType", "JobPosting", "Page", "Product", "read_page", "register"]
