"""Item pages that a script draws: learning their data source from rendered ones, and reading the rest from it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from scrapy.http import Response

from extractor.api.calls import Exchange, parse_json
from extractor.api.item_calls import CallPattern, Known, answer_name, learn_calls, parts_of
from extractor.api.sources import is_report
from extractor.dom.document import Document
from extractor.extraction.fetching import Fetcher
from extractor.extraction.reader import Reader
from extractor.extraction.replay import answer_text
from extractor.extraction.result import PageResult
from extractor.extraction.routes import ItemExample, ItemSource
from extractor.rules import Drift
from extractor.rules.json.items import learn_item_rules
from extractor.rules.json.matching import Pair
from extractor.rules.learning.samples import plain_value
from extractor.schemas import Article
from extractor.state.log import CrawlLog
from extractor.state.request_state import RequestState
from extractor.structured import embedded_state

ENOUGH_EXAMPLES = 3
"""Pages whose every value a source must give, before it reads one alone."""
MAX_EXAMPLES = 24
MAX_UNEXPLAINED = 4
_MAX_EXCHANGES = 12
_ABOUT_OTHERS = re.compile(r"related|recommend|similar|upsell|cross-?sell|recently|review", re.IGNORECASE)
_ID = re.compile(r"(?:id|sku|handle|slug|code)$", re.IGNORECASE)


class ItemReplayer:
    def __init__(self, state: RequestState, reader: Reader, fetcher: Fetcher, log: CrawlLog) -> None:
        self._state, self._task, self._reader, self._fetcher, self._log = state, state.task, reader, fetcher, log
        self._route = reader.routes.of(state.task.url)

    @property
    def may_learn(self) -> bool:
        return self._route.unexplained_items < MAX_UNEXPLAINED

    @property
    def wants_examples(self) -> bool:
        """A source may be found after a page or two more, which the others had better wait for."""
        return bool(self._route.item_examples) and not (self._route.item or self._route.unexplained_items)

    def is_due_for_comparison(self) -> bool:
        self._route.items_replayed += 1
        every = self._reader.chain.check_every
        return every > 0 and self._route.items_replayed % every == 0

    async def read(self, source: ItemSource, answer: Response | Document, *, with_cookies: bool = True) -> PageResult:
        """`answer` is the plain page, or else that to the first call. Raises Drift where only the browser can tell."""
        url = self._task.url
        known: Known = {"url": parts_of(url)}
        if isinstance(answer, Document):
            known["page"] = self._held_by(answer, with_state=source.uses_state)
        else:
            known[answer_name(0)] = _data_of(answer)
        for number, pattern in enumerate(source.calls):
            if answer_name(number) not in known:
                known[answer_name(number)] = _data_of(await self._ask(pattern, known, with_cookies=with_cookies))
        return PageResult(self._reader.parse("", url, self._task), source.rules.read(known, url, self._reader.schema))

    async def _ask(self, pattern: CallPattern, known: Known, *, with_cookies: bool) -> Response:
        if (call := pattern.call_for(known)) is None:
            raise Drift("a part of its request is not known")
        try:
            return await self._fetcher.ask(self._state, call, with_cookies=with_cookies)
        except self._fetcher.retries.fetch_errors as error:
            raise Drift(str(error) or type(error).__name__) from error

    def _held_by(self, served: Document, *, with_state: bool) -> dict[str, Any]:
        """What the plain page gives, and the ids that a script may take from it."""
        reading = self._reader.chain.peek(served)
        ids: dict[str, str] = {}
        for node in served.root.iter("*"):
            named = [(node.get("name", ""), node.get("value") or node.get("content"))] * (node.tag in ("input", "meta"))
            for name, value in (*named, *(pair for pair in node.items() if str(pair[0]).startswith("data-"))):
                if value and _ID.search(str(name)):
                    ids.setdefault(str(name), str(value))
        values = reading.records[0].values if reading.kind == "detail" and reading.records else {}
        held = {"values": {k: str(v) if isinstance(v, Decimal) else v for k, v in values.items()}, "ids": ids}
        return held | ({"state": embedded_state(served)} if with_state else {})

    async def learn(self, result: PageResult, exchanges: Sequence[Exchange], served: Document | None) -> None:
        """Take in a rendered page. `served` is the same as it came over plain HTTP, where that is at hand."""
        route, reading = self._route, result.reading
        # An article may go on in further pages, and variants are read from the page's controls.
        is_whole = not (issubclass(self._reader.schema, Article) or self._fetcher.variants or reading.shortfall)
        if not is_whole or len(reading.records) != 1 or reading.records[0].conflicts:
            return
        if route.item is None and not (route.needs_browser and self.may_learn):
            return
        made = [one for one in exchanges if one.status == 200 and one.only_reads and not is_report(one)]
        values = plain_value(reading.records[0].values) or {}
        example = ItemExample(self._task.url, made[:_MAX_EXCHANGES], values, served.html if served else None)
        if route.item and await self._still_holds(route.item, example):
            return
        if len(route.item_examples) < ENOUGH_EXAMPLES - 1:
            route.item_examples.append(example)
        elif self.may_learn and len(route.item_examples) < MAX_EXAMPLES:
            await self._widen(example, result.document.language)

    async def _still_holds(self, source: ItemSource, example: ItemExample) -> bool:
        """A source that gives another value than the screen is not used again."""
        if (agrees := await self._agrees(source, example)) is None:
            return False
        if agrees:
            self._log.count("api/items_compared")
            return True
        self._reader.routes.forget(self._task.url, source)
        doubt = "the page's data source gives other values than the screen. Items that it gave before may differ too"
        self._log.event("drift", self._state.site, f"{example.url}: {doubt}")
        return False

    async def _widen(self, example: ItemExample, language: str) -> None:
        route, source = self._route, None
        examples = [*route.item_examples, example]
        for uses_page in (False, True):
            if uses_page and not await self._fetch_pages(examples):
                break
            source = next(self._sources(examples, language, uses_page=uses_page), None)
            if source:
                break
        if source is None or not await self._agrees(source, example):
            route.unexplained_items += 1
            if route.item is None:  # The odd one may be among the earlier ones.
                route.item_examples = examples[1 - ENOUGH_EXAMPLES :]
            return
        if route.item is None:
            where = ", ".join(f"{one.call.method} {one.call.url.partition('?')[0]}" for one in source.calls)
            detail = f"the items come from {where or 'the state that the page embeds'}; going on without the browser"
            self._log.event("api", self._state.site, detail)
        has_cookies = self._fetcher.has_cookies(example.url)
        is_portable = not has_cookies or bool(await self._agrees(source, example, with_cookies=False))
        route.item_examples = [*route.item_examples, example]
        route.item, route.unexplained_items = replace(source, is_portable=is_portable), 0

    def _sources(self, examples: list[ItemExample], language: str, *, uses_page: bool) -> Iterator[ItemSource]:
        """Those that explain every example, the one with the fewest requests first."""
        has_others = any(_ABOUT_OTHERS.search(one.endpoint) for one in examples[-1].exchanges)
        for uses_state, with_others in ((False, False), *[(False, True)] * has_others, *[(True, False)] * uses_page):
            pages: list[tuple[Known, Sequence[Exchange]]] = []
            for one in examples:
                known: Known = {"url": parts_of(one.url)}
                if uses_page:
                    known["page"] = self._held_by(self._served(one), with_state=uses_state)
                pages.append((known, [e for e in one.exchanges if with_others or not _ABOUT_OTHERS.search(e.endpoint)]))
            calls = learn_calls(pages)
            pairs: list[Pair] = [(known, one.values) for (known, _), one in zip(pages, examples, strict=True)]
            if (calls or uses_state) and (
                rules := learn_item_rules(pairs, self._task.url, language, self._reader.schema)
            ):
                yield ItemSource(calls=tuple(calls), rules=rules, uses_page=uses_page, uses_state=uses_state)

    def _served(self, example: ItemExample) -> Document:
        return self._reader.parse(example.html or "", example.url, self._task)

    async def _fetch_pages(self, examples: list[ItemExample]) -> bool:
        try:
            for example in (one for one in examples if one.html is None):
                response = await self._fetcher.download(self._state, self._state.origin.replace(url=example.url))
                if response.status != 200:
                    return False
                example.html = self._reader.parse_response(response, self._task).html
        except self._fetcher.failures:
            return False
        return True

    async def _agrees(self, source: ItemSource, example: ItemExample, *, with_cookies: bool = True) -> bool | None:
        """Whether plain HTTP gets what the browser showed. None if it gets nothing."""
        answer: Response | Document
        try:
            if not source.uses_page:
                answer = await self._ask(source.calls[0], {"url": parts_of(example.url)}, with_cookies=with_cookies)
            elif await self._fetch_pages([example]):
                answer = self._served(example)
            else:
                return None
            reading = (await self.read(source, answer, with_cookies=with_cookies)).reading
        except self._fetcher.failures:
            return None
        return bool(plain_value(reading.records[0].values) == example.values)


def _data_of(response: Response) -> Any:
    if (data := parse_json(answer_text(response))) is None:
        raise Drift("its answer is not JSON")
    return data
