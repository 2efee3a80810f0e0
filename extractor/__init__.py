"""URLs and a schema in, clean typed items out."""

from extractor.extractors.page import Page, read_page
from extractor.schemas import Article, JobPosting, Product

__all__ = ["Article", "JobPosting", "Page", "Product", "read_page"]
