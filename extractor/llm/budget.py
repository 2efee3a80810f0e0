"""What the model has cost, and the cap on it."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from extractor.llm.errors import ModelStopped


class Spent(NamedTuple):
    """Tokens in and out together, and their price."""

    tokens: int = 0
    dollars: float = 0.0


class Ledger(Protocol):
    """The running total that the cap is checked against. It may outlive a process, or be shared by several."""

    def spent(self) -> tuple[int, float]:
        """Tokens and dollars so far."""

    def add(self, tokens: int, dollars: float) -> None:
        """Add to the total. A call's worst case is added before it is made, so a correction can be negative."""


class MemoryLedger:
    """The total of one process."""

    def __init__(self) -> None:
        self._spent = Spent()

    def spent(self) -> Spent:
        return self._spent

    def add(self, tokens: int, dollars: float) -> None:
        self._spent = Spent(self._spent.tokens + tokens, self._spent.dollars + dollars)


@dataclass(slots=True)
class Bill:
    """The tokens of one call: the worst case until the caller knows better."""

    tokens_in: int
    tokens_out: int


class Budget:
    """Lets a call start only if its worst case fits under the cap, beside the calls in flight."""

    def __init__(
        self, ledger: Ledger, price: Callable[[int, int], float | None], *, max_tokens: int = 0, max_dollars: float = 0
    ) -> None:
        """A cap of 0 is no cap. `price` gives the dollars for tokens in and out."""
        self._ledger = ledger
        self._max_tokens, self._max_dollars = max_tokens, max_dollars
        self._price = price
        self._in_flight = 0
        self._settled = asyncio.Event()

    def cost(self, bill: Bill) -> Spent:
        """What a call comes to."""
        return Spent(bill.tokens_in + bill.tokens_out, self._price(bill.tokens_in, bill.tokens_out) or 0.0)

    @asynccontextmanager
    async def hold(self, bill: Bill) -> AsyncIterator[None]:
        """Book `bill` for the length of a call, then what it says by then. Raises ModelStopped at the cap."""
        worst = self.cost(bill)
        while reason := self._book(worst):
            if not self._in_flight:
                raise ModelStopped(reason)
            # Calls in flight mostly cost less than was booked for them.
            self._settled.clear()
            await self._settled.wait()
        self._in_flight += 1
        try:
            yield
        finally:
            self._in_flight -= 1
            self._settled.set()
            real = self.cost(bill)
            self._ledger.add(real.tokens - worst.tokens, real.dollars - worst.dollars)

    def _book(self, worst: Spent) -> str | None:
        """Adds first and looks afterwards, so that two workers cannot both take the last of a shared budget."""
        self._ledger.add(*worst)
        tokens, dollars = self._ledger.spent()
        if self._max_tokens and tokens > self._max_tokens:
            cap = f"{self._max_tokens} tokens (EXTRACTOR_LLM_MAX_TOKENS)"
        elif self._max_dollars and dollars > self._max_dollars:
            cap = f"${self._max_dollars:g} (EXTRACTOR_LLM_MAX_DOLLARS)"
        else:
            return None
        self._ledger.add(-worst.tokens, -worst.dollars)
        return f"the model's budget is used up: another call could pass the cap of {cap}"
