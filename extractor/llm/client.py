"""Asking the model: cached, bounded, within the budget, and in the server's dialect."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Callable
from typing import Any

from extractor.llm.budget import Bill, Budget, Ledger
from extractor.llm.cache import ReplyCache
from extractor.llm.config import ModelConfig
from extractor.llm.dialect import Dialect, says_too_long
from extractor.llm.errors import BadReply, ModelError, ModelStopped, TooLong
from extractor.llm.question import Question, estimate_tokens
from extractor.llm.replies import parse_reply
from extractor.llm.transport import Completion, Failure, Transport

logger = logging.getLogger(__name__)

Count = Callable[[str, float], None]
Event = Callable[[str, str, str], None]

FIRST_WAIT = 1.0
MAX_WAIT = 60.0
FAILURES_BEFORE_REST = 3
REST_SECONDS = 30.0
"""A server that keeps failing is left alone for this long, so that pages fail at once and not after each timeout."""

_ADVICE = {
    401: "check OPENAI_API_KEY",
    402: "the account has no credit",
    404: "check EXTRACTOR_LLM_MODEL, and that OPENAI_BASE_URL ends in /v1",
}


class ModelClient:
    """One model, shared by every page of a crawl."""

    def __init__(self, config: ModelConfig, ledger: Ledger, count: Count, event: Event) -> None:
        self.config = config
        self._count, self._event = count, event
        self._transport = Transport(config)
        self._cache = ReplyCache(config.cache_dir)
        self._budget = Budget(
            ledger,
            max_tokens=config.max_tokens,
            max_dollars=config.max_dollars,
            price_in=config.price_in,
            price_out=config.price_out,
        )
        self._dialect = Dialect(config.mode, config.temperature)
        # One call goes alone until the server has answered, so that a refused dialect or key is met only once.
        self._slots = asyncio.Semaphore(1)
        self._slots_withheld = config.concurrency - 1
        self._stopped = ""
        self._failures = 0
        self._rest_until = 0.0
        self._last_failure = ""

    async def ask(self, site: str, question: Question, *, keep: Callable[[Any], bool] = bool) -> Any:
        """The reply as parsed JSON. It is cached if `keep` approves. Raises ModelError."""
        config = self.config
        key = ReplyCache.key(config.model, config.temperature, config.extra_body, question.messages)
        if (answer := self._cached(key, site)) is not None:
            return answer
        if question.tokens + min(question.reply_tokens, config.reply_tokens) > config.context:
            raise TooLong("the question does not fit the model's context (EXTRACTOR_LLM_CONTEXT)")
        async with self._slots:
            if (answer := self._cached(key, site)) is not None:
                return answer
            text = self._whole_text(await self._complete(site, question))
        answer = parse_reply(text)
        if keep(answer):
            self._cache.put(key, text)
        return answer

    def count(self, site: str, name: str, amount: float = 1) -> None:
        """Add to a figure of the crawl and to the same figure of the site."""
        self._count(f"llm/{name}", amount)
        self._count(f"llm/site/{site}/{name}", amount)

    async def close(self) -> None:
        """Close the connections."""
        await self._transport.close()

    def _cached(self, key: str, site: str) -> Any:
        try:
            answer = parse_reply(self._cache.get(key) or "")
        except ModelError:
            return None
        self.count(site, "cache_hits")
        return answer

    async def _complete(self, site: str, question: Question) -> Completion:
        """Call until the server answers: stepping down when it refuses, waiting when it is busy."""
        dialect, retries = self._dialect, 0
        while isinstance(outcome := await self._call(site, question, dialect), Failure):
            self.count(site, "failures")
            if outcome.status in _ADVICE or "insufficient_quota" in outcome.complaint:
                advice = _ADVICE.get(outcome.status, _ADVICE[402])
                raise self._stop("model_stopped", site, f"{outcome} ({advice})")
            if outcome.status == 413 or (outcome.status in (400, 422, 500) and says_too_long(outcome.complaint)):
                raise TooLong(f"{outcome} (lower EXTRACTOR_LLM_CONTEXT)")
            if _is_about_form(outcome) and (simpler := dialect.step_down(outcome.complaint)):
                dialect = simpler
            elif _may_pass(outcome) and retries < self.config.retries:
                await asyncio.sleep(_wait(outcome, retries))
                retries += 1
            else:
                raise self._give_up(outcome)
        self._answered(dialect)
        return outcome

    async def _call(self, site: str, question: Question, dialect: Dialect) -> Completion | Failure:
        config = self.config
        limit = config.reply_tokens if dialect.may_think else min(question.reply_tokens, config.reply_tokens)
        body = {"model": config.model, "messages": question.messages}
        body |= dialect.parameters(question.reply_schema, limit) | config.extra_body
        # Hosted servers bill the reply's schema as part of the question.
        schema_tokens = len(str(question.reply_schema)) // 4 if dialect.mode == "schema" else 0
        bill = Bill(question.tokens + schema_tokens, limit)
        self._check_open()
        try:
            async with self._budget.hold(bill):
                self.count(site, "calls")
                outcome = await self._transport.post(body)
                bill.tokens_in, bill.tokens_out = _billed(outcome, bill)
        except ModelStopped as error:
            raise self._stop("budget", site, str(error)) from None
        self.count(site, "tokens_in", bill.tokens_in)
        self.count(site, "tokens_out", bill.tokens_out)
        self.count(site, "dollars", self._budget.cost(bill).dollars)
        return outcome

    def _check_open(self) -> None:
        if self._stopped:
            raise ModelStopped(self._stopped)
        if time.monotonic() < self._rest_until:
            raise ModelError(f"not asked, after {self._failures} failures in a row; the last: {self._last_failure}")

    def _stop(self, kind: str, site: str, reason: str) -> ModelStopped:
        if not self._stopped:
            self._stopped = reason
            self._event(kind, site, f"{reason}; the crawl goes on with rules and the built-in readers")
        return ModelStopped(self._stopped)

    def _give_up(self, failure: Failure) -> ModelError:
        self._failures += 1
        self._last_failure = str(failure)
        if self._failures >= FAILURES_BEFORE_REST:
            self._rest_until = time.monotonic() + REST_SECONDS
        return ModelError(str(failure))

    def _answered(self, dialect: Dialect) -> None:
        """Only a dialect that worked is remembered: a refusal may have been about one question alone."""
        if dialect != self._dialect:
            logger.info("The model server refused some parameters; going on with %s", dialect)
        self._dialect, self._failures = dialect, 0
        for _ in range(self._slots_withheld):
            self._slots.release()
        self._slots_withheld = 0

    def _whole_text(self, completion: Completion) -> str:
        if completion.refusal or completion.finish == "content_filter":
            raise BadReply(f"the model refused: {completion.refusal[:120] or 'content filter'!r}")
        if completion.finish == "length":
            raise TooLong("the model's reply was cut off (EXTRACTOR_LLM_REPLY_TOKENS)")
        if (completion.tokens_in or 0) >= self.config.context - 1:
            raise TooLong("the question filled the model's context, so the server may have cut it")
        return completion.text


def _is_about_form(failure: Failure) -> bool:
    named = any(word in failure.complaint.lower() for word in ("response_format", "schema", "grammar"))
    return failure.status in (400, 422) or (failure.status in (500, 501) and named)


def _may_pass(failure: Failure) -> bool:
    return failure.status in (0, 200, 408, 409, 429) or failure.status >= 500


def _wait(failure: Failure, retries: int) -> float:
    asked = failure.retry_after.strip()
    return min(float(asked) if asked.isascii() and asked.isdigit() else FIRST_WAIT * 2.0**retries, MAX_WAIT)


def _billed(outcome: Completion | Failure, worst: Bill) -> tuple[int, int]:
    if isinstance(outcome, Failure):
        return (worst.tokens_in, worst.tokens_out) if outcome.may_be_billed else (0, 0)
    return outcome.tokens_in or worst.tokens_in, outcome.tokens_out or estimate_tokens(outcome.text)
