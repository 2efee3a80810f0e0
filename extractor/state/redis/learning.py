"""What the workers have learned, and what the model has cost them."""

from __future__ import annotations

import asyncio
import json
import logging
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from extractor.state.frontier import StorageError
from extractor.state.redis.link import Link

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.1


class RedisSiteStore:
    """One hash for each site. It belongs to no job, so later jobs start with the rules of earlier ones."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def _key(self, site: str) -> str:
        return f"{self._link.root}site:{site}"

    def load(self, site: str, name: str) -> dict[str, Any] | None:
        stored = self._link.command(lambda client: client.hget(self._key(site), name))
        if stored is None:
            return None
        with suppress(ValueError, RecursionError):
            if isinstance(data := json.loads(stored), dict):
                return data
        logger.warning("%s of %s in Redis is not a JSON object, so it is learned again", name, self._key(site))
        return None

    def save(self, site: str, name: str, data: dict[str, Any]) -> None:
        self._link.command(lambda client: client.hset(self._key(site), name, json.dumps(data)))

    @asynccontextmanager
    async def lock(self, site: str, name: str) -> AsyncIterator[None]:
        """The lock is a lease: it runs out unless its holder keeps renewing it."""
        key = f"{self._link.root}lesson:{site}:{name}"
        async with self._turns[key]:
            while not self._link.step("lock", key):  # noqa: ASYNC110 - the holder is another process
                await asyncio.sleep(_POLL_SECONDS)
            renewing = asyncio.create_task(self._keep_renewing(key))
            try:
                yield
            finally:
                renewing.cancel()
                self._link.step("unlock", key)

    async def _keep_renewing(self, key: str) -> None:
        with suppress(StorageError):  # the holder's next call meets it too
            while True:
                await asyncio.sleep(self._link.lease_seconds / 4)
                self._link.step("lock", key)


class RedisLedger:
    """One total for all workers of a job. The calls that a killed worker had booked stay on it."""

    def __init__(self, link: Link) -> None:
        self._link = link

    def spent(self) -> tuple[int, float]:
        tokens, dollars = self._link.read("HMGET", "job", "tokens", "dollars")
        return int(tokens or 0), float(dollars or 0)

    def add(self, tokens: int, dollars: float) -> None:
        self._link.step("spend", tokens, dollars)
