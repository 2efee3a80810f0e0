"""A quicker way to announce an item.

Scrapy starts a task for every receiver of every item, and works out anew which arguments it takes. That costs as much
as reading the item. Here the receivers are called in turn, and only those that return an awaitable are waited for.
"""

from __future__ import annotations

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
    async def send_catch_log_async(self, signal: Any, **kwargs: Any) -> list[tuple[Any, Any]]:
        if signal is not signals.item_scraped:
            return await super().send_catch_log_async(signal, **kwargs)
        kwargs.update(signal=signal, sender=self.sender)
        results = []
        for receiver in liveReceivers(getAllReceivers(self.sender, signal)):
            names = _parameters(getattr(receiver, "__func__", receiver))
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
