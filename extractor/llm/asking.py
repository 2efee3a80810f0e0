"""Getting an answer for every record: in batches, halved when one does not fit, with one more try for a bad one."""

from __future__ import annotations

import asyncio
import math
from collections.abc import Awaitable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from extractor.llm import prompts
from extractor.llm.client import ModelClient
from extractor.llm.errors import BadReply, TooLong
from extractor.llm.question import Question
from extractor.llm.tracing import Traced, trace
from extractor.llm.view import View
from extractor.schemas import FieldSpec
from extractor.slots.links import is_asked

T = TypeVar("T")

INVENTED = "nothing that the model wrote is on the page"

_MIN_PART_TOKENS = 100
_MAX_PROBLEMS = 8
_MAX_FAILURES = 5
"""Records without an answer, beyond those with one, after which the page is given up."""


@dataclass
class Interview:
    """The questions about one page. `retries` is how many records may be asked about again for a wrong value."""

    client: ModelClient
    site: str
    fields: Sequence[FieldSpec]
    retries: float = math.inf
    minds_inventions: bool = True
    """Whether a dropped value alone earns a second try. In a list's samples it mostly stands for an absent one."""
    _answered: int = 0
    _failed: int = 0

    @property
    def part_tokens(self) -> int:
        """How much page text one question holds. Small models lose track long before their context is full."""
        return self.client.config.context // 4

    async def each(self, views: Sequence[View]) -> list[Traced | BadReply | TooLong]:
        """One outcome for each record, in order. A fault of the server is raised."""
        batches = list(self._batches(views))
        # The first goes alone: a model that fails on it is not asked about all the rest.
        answers = [await self._batch(batch) for batch in batches[:1]]
        answers += await together(self._batch(batch) for batch in batches[1:])
        return [outcome for batch in answers for outcome in batch]

    async def one(self, view: View, max_parts: float = math.inf) -> Traced:
        """One record, in parts if it is long. Later parts are asked only for what is still missing."""
        whole, parts = Traced(view, in_parts=True), view.parts(self.part_tokens)
        asked = 0
        while parts and asked < max_parts and (fields := self._wanted(whole)):
            part = parts.pop(0)
            try:
                traced = await self._part(part, fields)
            except TooLong:
                halves = part.parts(part.tokens * 2 // 3) if part.tokens >= _MIN_PART_TOKENS else []
                if len(halves) < 2:
                    raise
                parts[:0] = halves
                continue
            if not asked and not parts:
                return traced
            _absorb(whole, traced)
            asked += 1
        whole.unread = len(parts) if self._wanted(whole) else 0
        return whole

    def _wanted(self, whole: Traced) -> list[FieldSpec]:
        return [spec for spec in self.fields if is_asked(spec) and (spec.many or not whole.has(spec.name))]

    def _batches(self, views: Sequence[View]) -> Iterator[list[View]]:
        config = self.client.config
        batch: list[View] = []
        text = reply = 0
        for view in views:
            size = prompts.reply_size(view, self.fields)
            full = text + view.tokens > self.part_tokens or reply + size > config.reply_tokens
            if batch and (full or len(batch) == config.records_per_call):
                yield batch
                batch, text, reply = [], 0, 0
            batch.append(view)
            text, reply = text + view.tokens, reply + size
        if batch:
            yield batch

    async def _batch(self, views: Sequence[View]) -> list[Traced | BadReply | TooLong]:
        if len(views) == 1:
            try:
                return [await self.one(views[0])]
            except (BadReply, TooLong) as error:
                self._note_failure(error)
                return [error]
        question = prompts.about_records(views, self.fields)
        try:
            rows = _rows(await self._ask_twice(question, len(views)), len(views))
        except TooLong:
            rows = {}
        outcomes: dict[int, Traced | BadReply | TooLong] = {}
        for index, row in rows.items():
            outcomes[index] = await self._mended(trace(row, self.fields, views[index]), row, self.fields)
        missing = [index for index in range(len(views)) if index not in outcomes]
        middle = len(missing) // 2 if len(missing) == len(views) else 0
        for indices in filter(None, (missing[:middle], missing[middle:])):
            outcomes |= zip(indices, await self._batch([views[index] for index in indices]), strict=True)
        return [outcomes[index] for index in range(len(views))]

    async def _ask_twice(self, question: Question, count: int) -> Any:
        """A model that refuses or garbles twice fails the page: smaller batches would only multiply the cost."""
        try:
            return await self._ask(question, count)
        except BadReply as error:
            return await self._ask(prompts.once_more(question, None, [str(error)]), count)

    async def _part(self, view: View, fields: Sequence[FieldSpec]) -> Traced:
        question = prompts.about_records([view], fields)
        try:
            row = _row(await self._ask(question, 1), fields)
        except (BadReply, TooLong) as error:
            row = _row(await self._ask(prompts.once_more(question, None, [str(error)]), 1), fields)
            return self._counted(trace(row, fields, view))
        return await self._mended(trace(row, fields, view), row, fields)

    async def _mended(self, traced: Traced, row: dict[str, Any], fields: Sequence[FieldSpec]) -> Traced:
        """One more try, for this record alone, with what was wrong. It only fills what the first left open."""
        self._counted(traced)
        is_wrong = bool(traced.problems) and (self.minds_inventions or traced.lacks_a_value or not traced.size)
        if not is_wrong or self.retries < 1:
            return traced
        self.retries -= 1
        question = prompts.about_records([traced.view], fields)
        try:
            again = _row(await self._ask(prompts.once_more(question, row, traced.problems[:_MAX_PROBLEMS]), 1), fields)
        except (BadReply, TooLong):
            return traced
        settled = {spec.key: row.get(spec.key, row.get(spec.name)) for spec in fields if spec.name in traced.found}
        second = self._counted(trace(again | settled, fields, traced.view))
        return second if second.size > traced.size else traced

    async def _ask(self, question: Question, count: int) -> Any:
        return await self.client.ask(self.site, question, keep=lambda answer: self._is_whole(answer, count))

    def _is_whole(self, answer: Any, count: int) -> bool:
        try:
            return len(_rows(answer, count)) == count if count > 1 else bool(_row(answer, self.fields))
        except BadReply:
            return False

    def _counted(self, traced: Traced) -> Traced:
        if traced.dropped:
            self.client.count(self.site, "values_dropped", traced.dropped)
        if traced.size:
            self._answered += 1
        elif traced.dropped and self.retries == math.inf:
            self._note_failure(BadReply(INVENTED))
        return traced

    def _note_failure(self, error: BadReply | TooLong) -> None:
        self._failed += 1
        if self._failed >= _MAX_FAILURES + self._answered:
            raise error


async def together(work: Iterable[Awaitable[T]]) -> list[T]:
    """Like `gather`, but the first failure stops the rest, so that a failed page costs no further calls."""
    tasks = [asyncio.ensure_future(one) for one in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


def _absorb(whole: Traced, part: Traced) -> None:
    whole.found |= part.found
    whole.dropped += part.dropped
    for name, (value, evidence) in part.other.items():
        earlier = whole.other.get(name)
        if earlier and isinstance(value, list):
            value = earlier[0] + [member for member in value if member not in earlier[0]]
        whole.other[name] = value, evidence


def _row(answer: Any, fields: Sequence[FieldSpec]) -> dict[str, Any]:
    """The object about one record, also inside a list or under a name of the model's own."""
    names = {name for spec in fields for name in (spec.key, spec.name)}
    for _ in range(3):
        if isinstance(answer, dict) and not names.isdisjoint(answer):
            return answer
        if not isinstance(answer, dict | list) or len(answer) != 1:
            break
        answer = next(iter(answer.values() if isinstance(answer, dict) else answer))
    raise BadReply("the model's reply has none of the fields that were asked for")


def _rows(answer: Any, count: int) -> dict[int, dict[str, Any]]:
    """The objects about a batch, by their record's index. A list has no numbers, so it counts only if whole."""
    if isinstance(answer, dict) and len(answer) == 1 and not next(iter(answer)).isdigit():
        answer = next(iter(answer.values()))
    if isinstance(answer, list):
        answer = {str(number): row for number, row in enumerate(answer, 1)} if len(answer) == count else {}
    rows = {index: answer.get(str(index + 1)) for index in range(count)} if isinstance(answer, dict) else {}
    return {index: row for index, row in rows.items() if isinstance(row, dict) and row}
