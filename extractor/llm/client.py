"""Asking the model: cached, bounded, within the budget, and in the server's dialect."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from extractor.llm.budget import Bill, Budget, Ledger
from extractor.llm.cache import ReplyCache
from extractor.llm.config import ModelConfig
from extractor.llm.dialect import Dialect
from extractor.llm.errors import BadReply, Filtered, ModelError, ModelStopped, TooLong
from extractor.llm.failures import Failure
from extractor.llm.question import Question, estimate_tokens
from extractor.llm.replies import parse_reply, without_thinking
from extractor.llm.transport import Completion, Transport

logger = logging.getLogger(__name__)

Count = Callable[[str, float], None]
Event = Callable[[str, str, str], None]

FIRST_WAIT = 1.0
MAX_WAIT = 60.0
FAILURES_BEFORE_REST = 3
REST_SECONDS = 30.0
"""A server that keeps failing is left alone for this long, so that pages fail at once and not after each timeout."""

_MIN_CONTEXT = 512
_KEPT_TOKENS = 8
"""About how many tokens Ollama keeps from the start of a prompt that it cuts."""


class ModelClient:
    """One model, shared by every page of a crawl."""

    def __init__(self, config: ModelConfig, ledger: Ledger, count: Count, event: Event) -> None:
        self.config = config
        self._count, self._event = count, event
        self._transport = Transport(config)
        self._cache = ReplyCache(config.cache_dir)
        self._budget = Budget(ledger, config.price_of, max_tokens=config.max_tokens, max_dollars=config.max_dollars)
        self._dialect = Dialect(config.mode, config.temperature)
        # One call goes alone until the server has answered, so that a refused dialect or key is met only once.
        self._slots = asyncio.Semaphore(1)
        self._has_answered = False
        self._most_tokens_out = 0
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
            text = self._whole_text(question, await self._complete(site, question))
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
        dialect, retries, keeps_mode = self._dialect, 0, False
        while True:
            outcome = await self._call(site, question, dialect)
            if isinstance(outcome, Completion):
                if _thought_too_long(outcome) and (roomier := dialect.with_more_room()):
                    dialect = roomier
                    continue
                self._answered(replace(dialect, mode=self._dialect.mode) if keeps_mode else dialect)
                return outcome
            self.count(site, "failures")
            self._raise_if_final(site, outcome)
            if outcome.is_about_request and (simpler := dialect.step_down(outcome)):
                # A mode that the server has taken before was refused for this question alone.
                is_one_off = outcome.is_invalid_generation or (self._has_answered and not outcome.names_format)
                keeps_mode |= simpler.mode != dialect.mode and is_one_off
                dialect = simpler
            elif outcome.is_transient and retries < self.config.retries:
                await asyncio.sleep(min(FIRST_WAIT * 2.0**retries if outcome.wait is None else outcome.wait, MAX_WAIT))
                retries += 1
            else:
                raise self._give_up(outcome)

    def _raise_if_final(self, site: str, failure: Failure) -> None:
        if advice := failure.account_advice:
            raise self._stop("model_stopped", site, f"{failure} ({advice})")
        if failure.is_filtered:
            raise Filtered(str(failure))
        if failure.is_too_long:
            raise TooLong(f"{failure} (lower EXTRACTOR_LLM_CONTEXT)")

    async def _call(self, site: str, question: Question, dialect: Dialect) -> Completion | Failure:
        config = self.config
        limit = config.reply_tokens if dialect.may_think else min(question.reply_tokens, config.reply_tokens)
        limit += dialect.thinking_tokens
        body = {"model": config.model} | dialect.parameters(question, limit) | config.extra_body
        # Hosted servers bill the reply's schema as part of the question.
        schema_tokens = len(str(question.reply_schema)) // 4 if dialect.mode == "schema" else 0
        bill = Bill(question.tokens + schema_tokens, max(limit, self._most_tokens_out))
        self._check_open()
        try:
            async with self._budget.hold(bill):
                self.count(site, "calls")
                outcome = await self._transport.post(body)
                bill.tokens_in, bill.tokens_out = _billed(outcome, bill)
        except ModelStopped as error:
            raise self._stop("budget", site, str(error)) from None
        if bill.tokens_out > limit:
            # Some servers do not hold thinking to the limit, so the worst case is what has been seen.
            self._most_tokens_out = max(self._most_tokens_out, bill.tokens_out)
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
            logger.info("The model server needs other parameters; going on with %s", dialect)
        self._dialect, self._failures = dialect, 0
        if not self._has_answered:
            self._has_answered = True
            for _ in range(self.config.concurrency - 1):
                self._slots.release()

    def _whole_text(self, question: Question, completion: Completion) -> str:
        if completion.refusal or completion.finish == "content_filter":
            raise BadReply(f"the model refused: {completion.refusal[:120] or 'content filter'!r}")
        if completion.finish == "length":
            raise TooLong("the model's reply was cut off (EXTRACTOR_LLM_REPLY_TOKENS)")
        if _was_cut(question, completion.tokens_in or 0, self.config.context):
            raise TooLong("the server cut the question to fit the model's context (lower EXTRACTOR_LLM_CONTEXT)")
        return completion.text


def _thought_too_long(completion: Completion) -> bool:
    """Whether the reply ran out because of thinking, and not because the answer is long."""
    answer = without_thinking(completion.text)
    return completion.finish == "length" and (completion.has_thought or answer != completion.text or not answer.strip())


def _was_cut(question: Question, tokens_read: int, context: int) -> bool:
    """Ollama cuts a long prompt to its context, or to half of it, and says so only in the count of tokens.

    Its context may be smaller than the configured one, so the usual sizes count too.
    """
    if tokens_read < _MIN_CONTEXT:
        return False
    words = sum(len(message["content"].split()) for message in question.messages)
    halves = (context // 2, 2 ** (tokens_read.bit_length() - 1))
    is_half = any(0 <= tokens_read - half <= _KEPT_TOKENS for half in halves) and question.tokens > 1.5 * tokens_read
    return tokens_read >= context - 1 or tokens_read < words or is_half


def _billed(outcome: Completion | Failure, worst: Bill) -> tuple[int, int]:
    if isinstance(outcome, Failure):
        return (worst.tokens_in, worst.tokens_out) if outcome.may_be_billed else (0, 0)
    return outcome.tokens_in or worst.tokens_in, outcome.tokens_out or estimate_tokens(outcome.text)
