"""URLs and a schema in, clean typed items out."""

from typing import TYPE_CHECKING, Any

from extractor.extractors.page import Page, read_page
from extractor.extractors.registry import ItemType, register
from extractor.schemas import Article, Find, JobPosting, Product

if TYPE_CHECKING:
    from extractor.python_api.stream import extract

__all__ = ["Article", "Find", "ItemType", "JobPosting", "Page", "Product", "extract", "read_page", "register"]


def __getattr__(name: str) -> Any:
    """`extract` is imported when it is asked for, since every crawl imports this package."""
    if name != "extract":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from extractor.python_api.stream import extract

    return extract
