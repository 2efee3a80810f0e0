"""A quicker way to announce an item.

Scrapy starts a task for every receiver of every item, and works out anew which arguments it takes. That costs as much
as reading the item. Here the receivers are called in turn, and only those that return an awaitable are waited for.
"""

from __future__ import annotations

import asyncio
import inspect
import logging
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from pydispatch.dispatcher import getAllReceivers, liveReceivers
from scrapy import signals
from scrapy.signalmanager import SignalManager
from scrapy.utils.defer import ensure_awaitable

logger = logging.getLogger(__name__)


class Signals(SignalManager):
    _receivers: list[tuple[Callable[..., Any], tuple[str, ...] | None]] | None = None
    """Those of `item_scraped` with their parameters, looked up once for each stretch of items."""

    def connect(self, receiver: Any, signal: Any, **kwargs: Any) -> None:
        self._forget_receivers()
        super().connect(receiver, signal, **kwargs)

    def disconnect(self, receiver: Any, signal: Any, **kwargs: Any) -> None:
        self._forget_receivers()
        super().disconnect(receiver, signal, **kwargs)

    def _forget_receivers(self) -> None:
        self._receivers = None

    async def send_catch_log_async(self, signal: Any, **kwargs: Any) -> list[tuple[Any, Any]]:
        if signal is not signals.item_scraped:
            return await super().send_catch_log_async(signal, **kwargs)
        if self._receivers is None:
            live = liveReceivers(getAllReceivers(self.sender, signal))
            self._receivers = [(one, _parameters(getattr(one, "__func__", one))) for one in live]
            asyncio.get_running_loop().call_soon(self._forget_receivers)
        kwargs["signal"], kwargs["sender"] = signal, self.sender
        results = []
        for receiver, names in self._receivers:
            try:
                result = receiver(**kwargs if names is None else {n: kwargs[n] for n in names if n in kwargs})
                if result is not None:
                    result = await ensure_awaitable(result)
            except Exception as error:  # as Scrapy does: one receiver's fault must not keep the item from the others
                logger.exception("Error caught on signal handler: %r", receiver)
                result = error
            results.append((receiver, result))
        return results


@lru_cache(maxsize=64)
def _parameters(function: Callable[..., Any]) -> tuple[str, ...] | None:
    """None if it takes any keyword."""
    parameters = inspect.signature(function).parameters
    return None if any(p.kind is p.VAR_KEYWORD for p in parameters.values()) else tuple(parameters)
