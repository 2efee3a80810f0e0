"""What every spider of this project is."""

from __future__ import annotations

from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import BaseModel
from scrapy import Spider
from scrapy.http import Response
from twisted.python.failure import Failure

from extractor.crawl.arguments import NAMES, read_arguments
from extractor.errors import ExtractorError, InputError
from extractor.schemas import load_schema

if TYPE_CHECKING:
    from extractor.crawl.session import Crawl


class ExtractorSpider(Spider):
    """Subclass it with a `name` and an `item_class` for a spider of your own."""

    item_class: ClassVar[type[BaseModel] | None] = None
    crawl: Crawl

    def __init__(self, name: str | None = None, **given: Any) -> None:
        self.arguments = read_arguments(given)
        super().__init__(name, **{key: value for key, value in given.items() if key not in NAMES})
        self.job = self.arguments.job
        if not (schema := given.get("schema") or self.item_class):
            raise InputError("no schema: add -a schema=FILE.json, models.py:Class or package.module:Class")
        self.schema: type[BaseModel] = load_schema(schema)

    async def start(self) -> AsyncIterator[Any]:
        """Seeds go straight into the frontier, from which the scheduler makes the requests."""
        from extractor.crawl.teaching import teach

        try:
            await teach(self.crawl)
            await self.crawl.intake.load()
        except ExtractorError as error:
            self.crawl.fail(error)
        return
        yield

    def parse(self, response: Response, **kwargs: Any) -> Any:
        """The extraction middleware reads the page."""

    async def on_failure(self, failure: Failure) -> AsyncIterator[Any]:
        from extractor.crawl.outcomes import see_through
        from extractor.crawl.visit import visit_of

        if (visit := visit_of(failure)) and failure.value:
            async for item in see_through(self.crawl, visit, failure.value):
                yield item
