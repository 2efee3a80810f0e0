"""Fetching the pages of a user's examples, and having the chain learn from them before the crawl begins."""

from __future__ import annotations

from typing import TYPE_CHECKING

from extractor.chain import Example
from extractor.crawl import triage
from extractor.crawl.fetching import fetch, plain_request, render_mode, rendered_request
from extractor.crawl.signs import text_size
from extractor.crawl.visit import Visit
from extractor.dom.document import Document
from extractor.errors import ExtractorError, InputError
from extractor.state.tasks import Task

if TYPE_CHECKING:
    from extractor.crawl.session import Crawl


async def teach(crawl: Crawl) -> None:
    examples = crawl.intake.examples
    if not examples:
        return
    modes = [render_mode(crawl, example.url) for example in examples]
    pages = [
        await _page(crawl, example, render=mode == "always") for example, mode in zip(examples, modes, strict=True)
    ]
    try:
        await crawl.chain.train([(page, example.items) for page, example in zip(pages, examples, strict=True)])
    except InputError:
        if "auto" not in modes:
            raise
        # The values may be drawn by a script.
        rendered = [await _page(crawl, example, render=True) for example in examples]
        if list(map(text_size, rendered)) == list(map(text_size, pages)):
            raise
        await crawl.chain.train([(page, example.items) for page, example in zip(rendered, examples, strict=True)])


async def _page(crawl: Crawl, example: Example, *, render: bool) -> Document:
    if example.file:
        return crawl.parse(example.file.read_bytes(), example.url, {})
    visit = Visit(Task(example.url, example.url))
    try:
        response = await fetch(crawl, rendered_request(crawl, visit, "an example") if render else plain_request(visit))
        served = crawl.parse(response.body, response.url, {}, triage.content_type(response))
        document = visit.steps.view.document if visit.steps else served
        triage.check_status(crawl, visit, response.status, document)
    except crawl.fetch_errors as error:
        raise ExtractorError(f"the example page {example.url} could not be fetched: {error}") from error
    finally:
        visit.close_page()
    return document
