"""The built-in readers behind one call."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from pydantic import BaseModel, ValidationError

from extractor.dom.document import Document
from extractor.extractors.registry import type_of
from extractor.extractors.result import Reading
from extractor.schemas import Product, load_schema


@dataclass(frozen=True)
class Page:
    """What `read_page` found. `rejects` holds the records that the schema refused."""

    items: list[BaseModel]
    next_url: str | None
    rejects: list[ValidationError]
    item_urls: list[str] = field(default_factory=list)
    """The items' own pages, also where a list's cards hold too little to be items."""
    _source: tuple[str | bytes, str, type[BaseModel]] | None = field(default=None, compare=False, repr=False)

    @cached_property
    def category_urls(self) -> list[str]:
        """The categories that the page leads to. Judging every link takes a while, so it is done when asked for."""
        from extractor.navigation.links import category_urls, topic_of

        if self._source is None:
            return []
        html, url, schema = self._source
        document = Document(html, url)
        return category_urls(document, read(document, schema), topic_of(schema))


def read(document: Document, schema: type[BaseModel]) -> Reading:
    """Read a page with no model and no learned rules."""
    # Imported when first needed, as each type's reader is, so that `import extractor` stays light.
    from extractor.extractors.fields import complete, declared_fields

    item_type = type_of(schema)
    if item_type and (reader := item_type.load_reader()):
        return complete(reader(document), document, schema, declared_fields(schema))
    from extractor.extractors.schema_org import read_schema_org

    return read_schema_org(document, schema)


def read_page(html: str | bytes, url: str, schema: str | type[BaseModel] = "product") -> Page:
    """The items of one page and the URL of the next. Touches no network, browser, model or disk.

    Raises PageRefused if the page is past a limit.
    """
    from extractor.extractors.fields import derive
    from extractor.extractors.teasers import teaser_records
    from extractor.pagination import find_paging

    model = load_schema(schema)
    document = Document(html, url)
    reading = derive(read(document, model), document, model)
    entries = reading.entries + reading.entries_elsewhere
    records = teaser_records(document, entries, model) if entries else reading.records
    items, rejects = [], []
    for record in records:
        try:
            items.append(model.model_validate(record.values, by_name=True))
        except ValidationError as error:
            rejects.append(error)
    # What is paged on one product's page is its reviews or its images, not a list of products.
    is_one_product = issubclass(model, Product) and reading.kind == "detail" and reading.confident
    next_url = None if is_one_product else find_paging(document, reading).next_url
    urls = entries or [record.values["url"] for record in reading.records if "url" in record.values]
    document.forget()
    return Page(items, next_url, rejects, list(dict.fromkeys(urls)), _source=(html, url, model))
