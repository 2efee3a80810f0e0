"""The item types: for each, its class, its schema.org types and the reader of its pages."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name

from pydantic import BaseModel

from extractor.dom.document import Document
from extractor.errors import InputError
from extractor.extractors.result import Reading
from extractor.schemas import Article, JobPosting, Product
from extractor.schemas.loading import NAMED

Reader = Callable[[Document], Reading]


@dataclass(frozen=True, slots=True)
class ItemType:
    """A kind of item. Subclasses of `schema` are of the same kind."""

    name: str
    """What `read_page`, `-a schema=` and `meta["extract"]` call it."""
    schema: type[BaseModel]
    schema_org: tuple[str, ...] = ()
    """The schema.org types that describe one such item."""
    reader: Reader | str | None = None
    """Finds a page's records: a function, or its "module:name" to import when first needed. None reads the markup."""
    name_field: str | None = None
    """The field that tells one item from another."""

    def load_reader(self) -> Reader | None:
        return resolve_name(self.reader) if isinstance(self.reader, str) else self.reader


_TYPES: dict[type, ItemType] = {}


def register(item_type: ItemType) -> ItemType:
    """Make a type known by its name. Raises InputError for a built-in name, or a `name_field` that is no field."""
    name, schema = item_type.name.lower(), item_type.schema
    if NAMED.get(name, schema) is not schema and NAMED[name] in (Product, Article, JobPosting):
        raise InputError(f"the item type {name!r} is built in: choose another name for {schema.__name__}")
    if item_type.name_field not in (None, *schema.model_fields):
        raise InputError(f"the item type {name!r} has no field {item_type.name_field!r}")
    _TYPES[schema], NAMED[name] = item_type, schema
    return item_type


def type_of(schema: type[BaseModel]) -> ItemType | None:
    """The registered type of a class, or of its nearest base."""
    return next((_TYPES[base] for base in schema.__mro__ if base in _TYPES), None)


def has_reader(schema: type[BaseModel]) -> bool:
    """Whether pages without markup can be read with no model and no rules."""
    item_type = type_of(schema)
    return item_type is not None and item_type.reader is not None


PRODUCT = register(
    ItemType(
        "product",
        Product,
        ("Product", "ProductGroup", "ProductModel", "IndividualProduct", "SomeProducts", "Book", "Vehicle", "Car"),
        "extractor.extractors.products:read_products",
        "name",
    )
)
ARTICLE = register(
    ItemType(
        "article",
        Article,
        (
            *("Article", "NewsArticle", "BlogPosting", "TechArticle", "ScholarlyArticle", "Report", "LiveBlogPosting"),
            *("ReportageNewsArticle", "OpinionNewsArticle", "AnalysisNewsArticle", "ReviewNewsArticle"),
            *("SatiricalArticle", "BackgroundNewsArticle", "AdvertiserContentArticle"),
        ),
        "extractor.extractors.article:read_articles",
        "headline",
    )
)
JOB = register(ItemType("job", JobPosting, ("JobPosting",), "extractor.extractors.job:read_jobs", "title"))
