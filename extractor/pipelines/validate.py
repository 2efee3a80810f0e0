"""Checking each item against its schema, and leaving it as plain JSON values."""

from __future__ import annotations

from decimal import Decimal
from typing import Any, Self

from itemadapter import ItemAdapter
from pydantic import BaseModel, ValidationError
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from extractor.arguments import Schemas
from extractor.components import shared
from extractor.extraction.items import Item, ItemBuilder, own_meta
from extractor.extraction.keys import Keys
from extractor.extractors.result import Record
from extractor.schemas import JobPosting, Product
from extractor.schemas.builtin import json_number
from extractor.state.log import CrawlLog
from extractor.state.request_state import RequestState, current_state


class Validate:
    """A callback's item is checked against the spider's schema, unless it is plainly of another kind."""

    def __init__(self, schema: type[BaseModel] | None, builder: ItemBuilder, log: CrawlLog) -> None:
        self._schema, self._builder, self._log = schema, builder, log
        fields = schema.model_fields.items() if schema else ()
        self._names = {key for name, field in fields for key in (name, field.alias, field.serialization_alias) if key}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(shared(crawler, Schemas).own, shared(crawler, ItemBuilder), shared(crawler, CrawlLog))

    def process_item(self, item: Any) -> Any:
        state = current_state.get()
        if (meta := own_meta(item)) and (schema := (state and state.schema) or self._schema):
            del item["_meta"]
            try:
                values = self._checked(item, schema, meta, state)
                item.clear()
                item.update(values)
            finally:
                item["_meta"] = meta
            return item
        if self._schema and (not isinstance(item, BaseModel) or isinstance(item, self._schema)):
            given = ItemAdapter(item).asdict()
            if self._names & given.keys():
                return self._of_a_callback(given, self._schema, state)
        return item

    def _of_a_callback(self, given: Item, schema: type[BaseModel], state: RequestState | None) -> Item:
        """It gets a `_meta` as ours do, and keeps the keys that the schema does not have."""
        meta = self._builder.meta(state, state.response_url if state else None, "callback")
        item = self._checked(given, schema, meta, state)
        item |= {name: value for name, value in given.items() if name not in self._names}
        (key,) = Keys(schema, state.site if state else "").of([Record(item)])
        return item | {"_meta": meta | {"key": f"{key:016x}"}}

    def _checked(self, values: Item, schema: type[BaseModel], meta: Item, state: RequestState | None) -> Item:
        try:
            return json_values(schema.model_validate(values, by_name=True))
        except ValidationError as error:
            if state:
                state.rejected += 1
            self._log.reject(values, error_list(error), meta)
            raise DropItem("it does not fit the schema", log_level="DEBUG") from error


def error_list(error: ValidationError) -> list[dict[str, str]]:
    return [{"field": ".".join(map(str, one["loc"])), "message": one["msg"]} for one in error.errors()]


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
