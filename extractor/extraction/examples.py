"""Fetching the pages of a user's examples, and learning from them before the crawl begins."""

from __future__ import annotations

from collections.abc import Sequence

from scrapy import Request

from extractor.chain import Example
from extractor.dom.document import Document
from extractor.errors import ExtractorError, InputError
from extractor.extraction import triage
from extractor.extraction.fetching import Fetcher
from extractor.extraction.hints import text_size
from extractor.extraction.reader import Reader
from extractor.state.request_state import RequestState
from extractor.state.tasks import Task


async def learn_examples(examples: Sequence[Example], reader: Reader, fetcher: Fetcher) -> None:
    states = [RequestState(Task(one.url, one.url), Request(one.url), reader.schema) for one in examples]

    async def pages(*, render: bool) -> list[Document]:
        return [
            await _page(example, state, reader, fetcher, render=render or fetcher.mode(state) == "always")
            for example, state in zip(examples, states, strict=True)
        ]

    async def train(documents: list[Document]) -> None:
        await reader.chain.train([(page, example.items) for page, example in zip(documents, examples, strict=True)])

    served = await pages(render=False)
    try:
        await train(served)
    except InputError:
        if "auto" not in map(fetcher.mode, states):
            raise
        # The values may be drawn by a script.
        rendered = await pages(render=True)
        if list(map(text_size, rendered)) == list(map(text_size, served)):
            raise
        await train(rendered)


async def _page(example: Example, state: RequestState, reader: Reader, fetcher: Fetcher, *, render: bool) -> Document:
    if example.file:
        return reader.parse(example.file.read_bytes(), example.url, state.task)
    try:
        request = fetcher.rendered(state, "an example") if render else state.origin.copy()
        response = await fetcher.download(state, request)
        document = state.steps.view.document if state.steps else reader.parse_response(response, state.task)
        triage.check_status(state.task, response.status, document)
    except fetcher.retries.fetch_errors as error:
        raise ExtractorError(f"the example page {example.url} could not be fetched: {error}") from error
    finally:
        state.close_page()
    return document
