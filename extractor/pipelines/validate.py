"""Checking each item against its schema, and leaving it as plain JSON values."""

from __future__ import annotations

from decimal import Decimal
from typing import Any

from pydantic import BaseModel, ValidationError
from scrapy.exceptions import DropItem

from extractor.crawl.component import Component
from extractor.crawl.visit import Item
from extractor.schemas import JobPosting, Product
from extractor.schemas.builtin import json_number


class Validate(Component):
    def process_item(self, item: Any) -> Any:
        if not isinstance(item, Item):
            return item
        meta = item.pop("_meta")
        try:
            model = self.crawl.schema.model_validate(item, by_name=True)
        except ValidationError as error:
            item["_meta"] = meta
            errors = [{"field": ".".join(map(str, e["loc"])), "message": e["msg"]} for e in error.errors()]
            self.crawl.books.reject(item, errors)
            raise DropItem("it does not fit the schema", log_level="DEBUG") from error
        values = json_values(model)
        item.clear()
        item.update(values)
        item["_meta"] = meta
        return item


def json_values(model: BaseModel) -> dict[str, Any]:
    values = model.model_dump(mode="json", by_alias=True)
    has_numbers = type(model) in (Product, JobPosting)
    return values if has_numbers else _with_numbers(values, model.model_dump(by_alias=True))


def _with_numbers(plain: Any, typed: Any) -> Any:
    """pydantic writes a Decimal as a string; an item holds it as a number."""
    if isinstance(typed, Decimal) and typed.is_finite():
        return json_number(typed)
    if isinstance(plain, dict) and isinstance(typed, dict):
        return {name: _with_numbers(value, typed.get(name)) for name, value in plain.items()}
    if isinstance(plain, list) and isinstance(typed, list | tuple) and len(plain) == len(typed):
        return [_with_numbers(*pair) for pair in zip(plain, typed, strict=True)]
    return plain
