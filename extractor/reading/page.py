"""The built-in readers behind one call."""

from __future__ import annotations

from dataclasses import dataclass

from pydantic import BaseModel, ValidationError

from extractor.reading.document import Document
from extractor.reading.result import Reading
from extractor.schemas import load_schema


@dataclass(frozen=True, slots=True)
class Page:
    """What `read_page` found. `rejects` holds the records that the schema refused."""

    items: list[BaseModel]
    next_url: str | None
    rejects: list[ValidationError]


def read(document: Document, schema: type[BaseModel]) -> Reading:
    """Read a page with no model and no learned rules."""
    return Reading("other")


def read_page(html: str | bytes, url: str, schema: str | type[BaseModel] = "product") -> Page:
    """The items of one page and the address of the next. Touches no network, browser, model or disk."""
    model = load_schema(schema)
    document = Document(html, url)
    items, rejects = [], []
    for record in read(document, model).records:
        try:
            items.append(model.model_validate(record.values, by_name=True))
        except ValidationError as error:
            rejects.append(error)
    return Page(items, None, rejects)
