"""What every spider of this project is."""

from __future__ import annotations

from collections.abc import AsyncIterator
from typing import Any, ClassVar, Self

from pydantic import BaseModel
from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response

from extractor.arguments import NAMES, read_arguments, schema_in
from extractor.components import shared
from extractor.configuration import configure
from extractor.errors import InputError
from extractor.schemas import Product, load_schema


class ExtractorSpider(Spider):
    """Subclass it with a `name` and an `item_class` for a spider of your own.

    Each of its responses is extracted, and its list followed, unless the request says `meta={"extract": False}`.
    """

    item_class: ClassVar[type[BaseModel] | None] = None

    def __init__(self, name: str | None = None, **given: Any) -> None:
        self.arguments = read_arguments(given)
        super().__init__(name, **{key: value for key, value in given.items() if key not in NAMES})
        self.job = self.arguments.job
        has_own_start = self.start_urls or type(self).start is not ExtractorSpider.start
        if not (self.arguments.seeds or self.arguments.rerun or has_own_start):
            raise InputError("no seeds: add -a seeds=FILE, a URL or a JSON list")
        if not (schema := schema_in(given) or self.item_class):
            raise InputError('no schema: add -a fields="title,year:integer", or -a schema=FILE.json or models.py:Class')
        self.schema: type[BaseModel] = load_schema(schema)
        if self.arguments.variants and not issubclass(self.schema, Product):
            raise InputError("variants=true is for products, and for schemas that extend Product")

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **given: Any) -> Self:
        if given.get("prompt") is not None:
            from extractor.chain.drafting import drafted_schema

            configure(settings := crawler.settings.copy())  # The add-on comes only after the spider.
            given = given | {"schema": schema_in(given, lambda text: drafted_schema(text, settings)), "prompt": None}
        return super().from_crawler(crawler, *args, **given)

    async def start(self) -> AsyncIterator[Any]:
        """A request for each of the seeds, or else of the `start_urls`."""
        from extractor.state.seeds import SeedLoader  # listing the spiders need not load the crawl

        seeds = shared(self.crawler, SeedLoader)
        for request in seeds.requests() if self.arguments.seeds else map(Request, self.start_urls):
            yield request

    def parse(self, response: Response, **kwargs: Any) -> Any:
        """Override it to yield items and requests of your own. The extraction middleware adds the page's to them."""
