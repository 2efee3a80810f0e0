"""`scrapy parse`, which shows what extraction yields beside what the callback does."""

from __future__ import annotations

import argparse
from collections.abc import AsyncIterator
from tempfile import TemporaryDirectory
from typing import Any

from scrapy import Request
from scrapy.commands.parse import Command as ScrapyParse
from scrapy.http import Response
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import Deferred


class Command(ScrapyParse):
    """Scrapy's own calls the callback by itself, and so would not see the middleware's output."""

    def start_parsing(self, url: str, opts: argparse.Namespace) -> None:
        from extractor.addon import is_served
        from extractor.configuration import configure
        from extractor.reports.samples.sample import leave_no_trace

        assert self.spidercls and self.crawler_process
        settings = self.crawler_process.settings
        own = settings.copy()
        self.spidercls.update_settings(own)
        self._extracts = is_served(self.spidercls, own)
        with TemporaryDirectory(prefix="extractor-") as folder:
            if self._extracts:
                configure(own)
                leave_no_trace(settings, own, folder)
            super().start_parsing(url, opts)

    def run_callback(self, response: Response, callback: Any, cb_kwargs: dict[str, Any] | None = None) -> Deferred[Any]:
        run = super().run_callback
        if not self._extracts:
            return run(response, callback, cb_kwargs)
        from extractor.middlewares.extraction import Extraction
        from extractor.state.request_state import SAME_PAGE, state_of

        async def with_extraction(response: Response, **kwargs: Any) -> AsyncIterator[Any]:
            outputs = as_async_generator(await maybe_deferred_to_future(run(response, callback, kwargs)))
            extraction, state = self.pcrawler.get_spider_middleware(Extraction), state_of(response)
            assert extraction and state
            async for output in extraction.process_spider_output(response, outputs):
                if isinstance(output, Request) and SAME_PAGE in output.meta:
                    output.meta.update(_depth=response.meta["_depth"], _callback=output.callback)
                    if output.callback is state.origin.callback:
                        output.meta["_callback"] = callback
                    output.callback = state.origin.callback
                    self.pcrawler.engine.crawl(output)
                    continue
                if isinstance(output, Request) and output.callback is state.origin.callback:
                    output.callback = callback
                yield output

        return run(response, with_extraction, cb_kwargs)
