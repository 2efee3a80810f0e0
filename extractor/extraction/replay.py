"""Going on without the browser: learning a page's data source, checking it over plain HTTP, and reading from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from scrapy.http import Response, TextResponse

from extractor.api.calls import Call, Exchange, JsonPath, dig, parse_json
from extractor.api.decoder import Decoder
from extractor.api.ends import are_vague, find_flags, has_more, is_error, stated_total
from extractor.api.numbering import find_counter, learn_numbering
from extractor.api.sources import is_followed_up, plain, same_values
from extractor.api.steps import Stepper, learn_stepper
from extractor.dom.document import Document
from extractor.extraction.answers import explain, read_answer
from extractor.extraction.fetching import Fetcher
from extractor.extraction.hints import lacks_links
from extractor.extraction.reader import Reader
from extractor.extraction.result import PageResult, make_result, paging_of
from extractor.extraction.routes import NumberedSource
from extractor.extractors.result import Reading, Record
from extractor.pagination.tabs import has_unread_tabs
from extractor.rules import Drift
from extractor.state.log import CrawlLog
from extractor.state.request_state import Again, RequestState
from extractor.structured import embedded_state

# After this many, a template stays with the browser.
MAX_FAILURES_TO_LEARN = 4
_KEPT_EXCHANGES = 12
_MAX_VIEWS = 60
NO_MORE = "the API said that there is no more"
EMPTY_BATCH = "the API gave an empty batch"


def answer_text(response: Response) -> str:
    if response.status >= 300:
        raise Drift(f"it answered HTTP {response.status}")
    return response.text if isinstance(response, TextResponse) else response.body.decode("utf-8", "replace")


def batch_call(source: NumberedSource, stepper: Stepper, page: int, because: str, total: int | None) -> dict[str, Any]:
    """A task's `call`: the source's request, which brings the `page`th batch, with all that is needed to go on."""
    assert source.call
    how = {"call": asdict(source.call), "decoder": source.decoder.to_json(), "stepper": asdict(stepper)}
    where = {"signs": source.flags, "size": source.size, "page": page, "may_end": False}
    return how | where | {"because": because, "total": total}


class Replayer:
    def __init__(self, state: RequestState, reader: Reader, fetcher: Fetcher, log: CrawlLog) -> None:
        self._state, self._task, self._reader, self._fetcher, self._log = state, state.task, reader, fetcher, log
        self._route = reader.routes.of(state.task.url)
        self.other_exchanges: list[Exchange] = []
        self.batches: list[tuple[Exchange, list[Record]]] = []
        """The answers that gave records on screen, with those."""
        self.decoder: Decoder | None = None
        self.shown: list[Record] = []
        self._views = self._batch_size = 0

    @property
    def may_learn(self) -> bool:
        return self._route.failures_to_learn < MAX_FAILURES_TO_LEARN and self._views < _MAX_VIEWS

    # A list whose pages have URLs

    async def learn_numbered(
        self, result: PageResult, exchanges: Sequence[Exchange], served: Document | None
    ) -> NumberedSource | None:
        """`served` is the page as it came over plain HTTP, where that is at hand."""
        if not (self.may_learn and result.next_url and result.reading.records):
            return None
        if has_unread_tabs(result.document, result.reading) or (self._fetcher.details and lacks_links(result.reading)):
            return None
        source = (served and self._from_state(result, served)) or await self._from_exchanges(result, exchanges)
        if source is None:
            self._route.failures_to_learn += 1
            return None
        self._reader.routes.remember(self._task.url, source)
        self._announce(source.call, source.state)
        return source

    def _from_state(self, result: PageResult, served: Document) -> NumberedSource | None:
        linked = paging_of(served, Reading(result.reading.kind)).next_url == result.next_url
        for name, data in embedded_state(served).items():
            if (source := self._explain_page(result, "", data)) and (linked or source.numbering):
                return replace(source, state=name, numbering=None if linked else source.numbering)
        return None

    async def _from_exchanges(self, result: PageResult, exchanges: Sequence[Exchange]) -> NumberedSource | None:
        for exchange in _usable(exchanges):
            source = self._explain_page(result, exchange.text, parse_json(exchange.text))
            if not source or not (numbering := source.numbering) or is_followed_up(exchange, _usable(exchanges)):
                continue
            counter = find_counter(exchange, numbering.page(numbering.number), source.size)
            if counter and await self.agrees(exchange.call, source.decoder, result.reading.records, source.size):
                return replace(source, call=exchange.call, counter=counter)
        return None

    def _explain_page(self, result: PageResult, text: str, data: Any) -> NumberedSource | None:
        shown = result.reading.records
        found = explain(self._reader, self._task, result, shown, text, data)
        if not found or not same_values(found[1], shown) or not same_values(shown, found[1]):
            return None
        numbering = learn_numbering(result.document.url, result.next_url or "")
        flags = find_flags(data, page=numbering.page(numbering.number) if numbering else 1, size=len(shown))
        return NumberedSource(decoder=found[0], size=len(shown), flags=flags, numbering=numbering)

    def read_numbered(self, source: NumberedSource, answer: Response | Document) -> PageResult:
        """Raises Drift where only the browser can tell what the page holds."""
        task = self._task
        if isinstance(answer, Document):
            text, data = "", embedded_state(answer).get(source.state or "")
        else:
            text = answer_text(answer)
            data = parse_json(text)
        result = read_answer(source.decoder, self._reader, task, text, data, task.url)
        count = len(result.reading.records)
        if not count and is_error(data):
            raise Drift("it answered with an error")
        if not count and not task.guessed:
            raise Drift("it gave an empty page where more was expected")
        if source.numbering is None:
            assert isinstance(answer, Document)
            paging = paging_of(answer, result.reading)
            return make_result(answer, result.reading, paging, paging.next_url, first_page=task.role != "next")
        number = source.number_of(task.url)
        more = has_more(data, source.flags, page=source.numbering.page(number), size=source.size)
        if is_unsure := more is False and count >= source.size and are_vague(data, source.flags):
            more = None
        if count and more is not False:
            result.next_url = source.numbering.url(number + source.numbering.step)
            result.guessed, result.has_more = is_unsure or (more is None and count < source.size), more
        return result

    # A list that goes on by clicking or scrolling

    async def watch(
        self, result: PageResult, fresh: Sequence[Record], exchanges: Sequence[Exchange], step: int
    ) -> bool:
        """Take in one view. True when the task now holds the request for the next batch."""
        self._views += 1
        self.shown += fresh
        self.other_exchanges = [*self.other_exchanges, *_usable(exchanges)][-_KEPT_EXCHANGES:]
        if not self.may_learn:
            self.shown, self.batches = [], []
            return False
        for exchange in list(self.other_exchanges) if fresh else ():
            found = explain(self._reader, self._task, result, self.shown, exchange.text)
            if not found or not same_values(found[1], self.shown):
                continue
            self.other_exchanges.remove(exchange)
            self.batches.append((exchange, plain(found[1])))
            self.decoder = found[0]
            is_last = same_values(self.shown[-1:], found[1])
            # A batch shorter than the one before is most likely the list's end.
            is_full, self._batch_size = len(found[1]) >= self._batch_size, len(found[1])
            if is_last and is_full and step >= self._task.step and await self._hand_over(exchange, *found):
                return True
        return False

    async def _hand_over(self, exchange: Exchange, decoder: Decoder, records: list[Record]) -> bool:
        before = self._batch_before(exchange, records)
        if before is None or is_followed_up(exchange, self.other_exchanges):
            return False
        earlier, data, size = parse_json(before.text), parse_json(exchange.text), len(records)
        page = len(self.shown) // size
        flags = find_flags(earlier, page=page - 1, size=size)
        stepper = learn_stepper(before.call, earlier, exchange.call)
        following = stepper and stepper.next(exchange.call, data)
        if not stepper or not following or has_more(data, flags, page=page, size=size) is False:
            return False
        if not await self.agrees(exchange.call, decoder, self.shown, size):
            self._route.failures_to_learn += 1
            return False
        source = NumberedSource(decoder=decoder, size=size, flags=flags, numbering=None, call=following)
        self._task.call = batch_call(source, stepper, page + 1, self._state.rendered_because, self._state.total)
        self._announce(exchange, None)
        return True

    def _batch_before(self, exchange: Exchange, records: list[Record]) -> Exchange | None:
        """Only the batch right before this one will do: a step learned across a gap would skip as many each time."""
        last = next((record for record in reversed(self.shown) if not same_values([record], records)), None)
        for other, given in reversed(self.batches[:-1]):
            if last and other.endpoint == exchange.endpoint and same_values([last], given):
                return other
        return None

    def read_batch(self, response: Response) -> tuple[PageResult, dict[str, Any] | None]:
        """The batch, and the task's `call` for the one after. Raises Drift like `read_numbered`."""
        state = self._task.call
        assert state
        is_past_count = state.get("is_past_count")
        is_refused = is_past_count and (response.status >= 300 or is_error(parse_json(answer_text(response))))
        if is_refused or (state["may_end"] and response.status in (400, 404)):
            self._state.evidence = NO_MORE if is_refused else "the API has no batch after its last, short one"
            return PageResult(self._reader.parse("", self._task.url, self._task), Reading("listing")), None
        text = answer_text(response)
        data = parse_json(text)
        result = read_answer(Decoder.from_json(state["decoder"]), self._reader, self._task, text, data)
        count, flags = len(result.reading.records), [tuple(path) for path in state["signs"]]
        if count and is_past_count:  # The numbers that said where it ends were wrong.
            state, flags = state | {"signs": [], "total": None}, []
        result.total = state["total"] or stated_total(data, flags)
        more = has_more(data, flags, page=state["page"], size=state["size"])
        if not count and not state["may_end"] and (is_error(data) or (flags and not _has_any(data, flags))):
            raise Drift("it answered with something other than a batch")
        if not count and not state["may_end"] and more is not False:
            raise Drift("it gave an empty batch where more was expected")
        stepper = Stepper(**state["stepper"])
        if count and state.get("was_short") and any(step == state["size"] > 1 for _, step in stepper.counters):
            raise Drift("it went on after a short batch, so its offset may have skipped some records")
        following = stepper.next(Call(**state["call"]), data) if count else None
        if count and more and not following:
            raise Drift("it promised more, but not how to ask for it")
        is_past_count = more is False and count >= state["size"] and are_vague(data, flags)
        if not following or (more is False and not is_past_count):
            self._state.evidence = NO_MORE if count or more is False else EMPTY_BATCH
            return result, None
        is_enough = state["page"] * state["size"] >= result.total if result.total else count < state["size"]
        how = {"may_end": is_past_count or (more is None and is_enough), "is_past_count": is_past_count}
        how["was_short"] = count < state["size"]
        return result, state | how | {"call": asdict(following), "page": state["page"] + 1}

    async def look_past_gap(self) -> None:
        """The page's script takes an empty batch for the end. Where batches are counted, the next one tells."""
        task, state = self._task, self._task.call
        assert state
        stepper = Stepper(**state["stepper"])
        call = stepper.next(Call(**state["call"]), None) if not stepper.cursors else None
        if call and await self._records_of(call, Decoder.from_json(state["decoder"])):
            task.at_least = state["page"] * state["size"]

    def next_batch(self) -> Again:
        """Go on with the task's `call`, as a request of its own."""
        task = self._task
        assert task.call
        task.attempts, task.shortfall = 0, self._state.shortfall
        return Again(self._fetcher.api(self._state, Call(**task.call["call"])))

    def back_to_the_browser(self, why: str) -> Again:
        """Change the task so that its page is rendered, and its list walked past the batches that were read."""
        task = self._task
        task.step += bool(task.call)
        task.call, task.attempts, task.fallbacks = None, 0, task.fallbacks + 1
        task.render = f"the page's data source was not enough: {why}"
        self._state.to_cache.clear()
        return Again()

    async def agrees(
        self, call: Call, decoder: Decoder, shown: Sequence[Record], size: int, *, with_cookies: bool = True
    ) -> bool:
        """Whether plain HTTP gets what the browser got."""
        found = await self._records_of(call, decoder, with_cookies=with_cookies)
        return len(found) == size and same_values(found, shown)

    async def _records_of(self, call: Call, decoder: Decoder, *, with_cookies: bool = True) -> list[Record]:
        """Empty if the call fails."""
        try:
            text = answer_text(await self._fetcher.ask(self._state, call, with_cookies=with_cookies))
            return read_answer(decoder, self._reader, self._task, text, parse_json(text)).reading.records
        except self._fetcher.failures:
            self._state.to_cache = [entry for entry in self._state.to_cache if entry.way != "api"]
            return []

    def _announce(self, call: Call | None, state: str | None) -> None:
        where = f"{call.method} {call.url.partition('?')[0]}" if call else f"the page's embedded {state}"
        self._log.event("api", self._state.site, f"the items come from {where}; going on without the browser")


def _has_any(data: Any, flags: list[JsonPath]) -> bool:
    """A last batch may leave out its cursor, but hardly all that the others said of the list."""
    return any(isinstance(holder := dig(data, path[:-1]), dict) and path[-1] in holder for path in flags)


def _usable(exchanges: Sequence[Exchange]) -> list[Exchange]:
    return [exchange for exchange in exchanges if exchange.status == 200 and exchange.text and exchange.only_reads]
