"""A worker's connection to its job in Redis: each step happens once, and a short outage is waited out.

Calls block, as the frontier's interface does. During an outage the whole worker therefore stands still, which is
what it should do: it can neither take a page nor finish one.
"""

from __future__ import annotations

import hashlib
import itertools
import logging
import re
import secrets
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from importlib.resources import files
from typing import Any, TypeVar
from urllib.parse import urlsplit

import orjson
from redis import Redis, exceptions
from redis.backoff import NoBackoff
from redis.retry import Retry
from scrapy.settings import BaseSettings
from scrapy_redis.connection import get_redis_from_settings

from extractor.checked import Checked
from extractor.errors import InputError
from extractor.state.frontier import StorageError

logger = logging.getLogger(__name__)

VERSION = 1
SOCKET_SECONDS = 10
# A Redis that has never answered is more likely misnamed than restarting.
FIRST_CONTACT_SECONDS = 3
PAGE = 1_000

_PARTS = ("job.lua", "frontier.lua", "findings.lua", "uploads.lua")
_SCRIPT = "\n".join([*(files(__package__).joinpath(name).read_text("utf-8") for name in _PARTS), "return run()"])
_SHA = hashlib.sha1(_SCRIPT.encode(), usedforsecurity=False).hexdigest()
_PASSING = (exceptions.ConnectionError, exceptions.TimeoutError, exceptions.ReadOnlyError, exceptions.MasterDownError)
# A busy server, or one in a failover. Redis 6.2 wraps the code in "Error running script (call to ...): -CODE".
_PASSING_CODE = re.compile(r"(?:^|: -)(?:BUSY|READONLY|MASTERDOWN|NOREPLICAS)\b")
_REFUSED = (exceptions.AuthenticationError, exceptions.AuthorizationError)

T = TypeVar("T")


def connect(settings: BaseSettings, timeout: float) -> Redis:
    """By scrapy-redis's settings. Trying again is left to Link, which knows that it is safe."""
    ours = {"socket_timeout": timeout, "socket_connect_timeout": timeout, "retry_on_timeout": False}
    fixed = {"retry": Retry(NoBackoff(), 0), "decode_responses": False, "encoding_errors": "replace"}
    named = {name: settings[name] for name in ("REDIS_URL", "REDIS_HOST", "REDIS_PORT", "REDIS_DB")}
    params = ours | Checked(settings).table("REDIS_PARAMS") | fixed
    try:
        parts = urlsplit(named["REDIS_URL"] or "")
        if "@" in parts.path + parts.query + parts.fragment and parts.scheme != "unix":
            raise ValueError("a part of the password would be taken for the host")
        client: Redis = get_redis_from_settings(BaseSettings(named | {"REDIS_PARAMS": params}))
        client.connection_pool.make_connection()
    except (ValueError, TypeError):  # their messages may quote the password
        raise InputError(
            "REDIS_URL or REDIS_PARAMS is not valid: write redis://[USER:PASSWORD@]HOST[:PORT][/DB] or rediss://..., "
            "with any of / ? # @ in the password percent-encoded"
        ) from None
    return client


class Link:
    def __init__(self, settings: BaseSettings, job: str) -> None:
        given = Checked(settings)
        self.job = job
        self.worker = secrets.token_hex(6)
        self.lease_seconds = given.number("EXTRACTOR_LEASE_SECONDS", 1)
        self.root = f"{given.text('EXTRACTOR_REDIS_PREFIX')}:v{VERSION}:"
        self.prefix = f"{self.root}job:{job}:"
        self._outage_seconds = given.number("EXTRACTOR_REDIS_OUTAGE_SECONDS")
        self._keep_seconds = given.number("EXTRACTOR_KEEP_JOB_DAYS") * 24 * 3600
        self._client = connect(settings, min(max(self._outage_seconds, 1), SOCKET_SECONDS))
        where = self._client.connection_pool.connection_kwargs
        self.address = str(where.get("path") or f"{where.get('host')}:{where.get('port', 6379)}")
        self._token = b""
        self._serials = itertools.count(1)
        self._one_at_a_time = threading.Lock()
        self._broken: StorageError | None = None

    def join(self, record: dict[str, Any]) -> dict[str, Any]:
        """Begin the job as `record` describes it, unless it has begun. Gives the record that it began with."""
        stored, self._token = self.step("join", orjson.dumps(record), secrets.token_hex(8))
        found: dict[str, Any] = orjson.loads(stored)
        return found

    @property
    def token(self) -> str:
        """Tells this job from an earlier one of the same name."""
        return self._token.decode()

    def stay(self) -> None:
        """Count as one of the job's workers."""
        self.step("stay")
        with suppress(exceptions.RedisError):  # some hosts do not allow INFO
            memory: Any = self._client.info("memory")
            if memory.get("maxmemory") and str(memory.get("maxmemory_policy")).startswith("allkeys"):
                logger.warning("This Redis drops keys when full, and pages with them: set maxmemory-policy noeviction")

    def leave(self) -> None:
        with suppress(StorageError):  # then its place runs out as a dead worker's does
            self._outage_seconds = 0
            self.step("leave", self._keep_seconds)
        self._client.close()

    def step(self, name: str, *arguments: Any) -> Any:
        """Run one step of the script, atomically and once."""
        with self._one_at_a_time:
            head = (self.prefix, self._token, self.worker, next(self._serials), self.lease_seconds, name)
            return self.command(lambda client: _evaluate(client, *head, *arguments))

    def command(self, send: Callable[[Any], T]) -> T:
        """Call `send` with the client, again and again during an outage. It must be safe to repeat."""
        if self._broken:
            raise self._broken
        began = time.monotonic()
        for attempt in itertools.count():
            try:
                reply = send(self._client)
                break
            except exceptions.RedisError as error:
                self._wait_or_give_up(error, attempt, time.monotonic() - began)
        if attempt:
            logger.info("Redis answers again after %.1f s", time.monotonic() - began)
        return reply

    def _wait_or_give_up(self, error: exceptions.RedisError, attempt: int, waited: float) -> None:
        patience = self._outage_seconds if self._token else min(self._outage_seconds, FIRST_CONTACT_SECONDS)
        if isinstance(error, _REFUSED):
            problem = "refused the user or password of REDIS_URL"
        elif str(error).startswith("GONE"):
            problem = f"no longer holds the job {self.job!r}: it was emptied, or restarted without saving"
        elif not isinstance(error, _PASSING) and not _PASSING_CODE.search(str(error)):
            problem = f"refused a command: {error}"
        elif waited >= patience:
            problem = f"has been out of reach for {waited:.0f} s: {error}"
        else:
            if not attempt:
                logger.warning("Redis at %s is out of reach; trying for up to %g s", self.address, patience)
            self._client.connection_pool.disconnect()
            time.sleep(min(0.05 * (attempt + 1), 0.5))
            return
        self._broken = StorageError(f"Redis at {self.address} {problem}")
        raise self._broken from None

    def read(self, command: str, name: str, *arguments: Any) -> Any:
        """A command that changes nothing, on one of the job's keys."""
        return self.command(lambda client: client.execute_command(command, self.prefix + name, *arguments))

    def pages_of(self, name: str, command: str = "LRANGE", size: int = PAGE) -> Iterator[list[bytes]]:
        """A list or a sorted set, a part at a time."""
        for start in itertools.count(0, size):
            self.step("beat")
            if part := self.read(command, name, start, start + size - 1):
                yield part
            if len(part) < size:
                return

    def entries_of(self, name: str, command: str = "LRANGE") -> Iterator[bytes]:
        return itertools.chain.from_iterable(self.pages_of(name, command))


def in_parts(values: Iterable[T]) -> Iterator[list[T]]:
    """Redis serves nobody else during a step, so a long list takes several."""
    rest = iter(values)
    while part := list(itertools.islice(rest, PAGE)):
        yield part


def _evaluate(client: Any, *arguments: Any) -> Any:
    try:
        return client.evalsha(_SHA, 0, *arguments)
    except exceptions.NoScriptError:
        return client.eval(_SCRIPT, 0, *arguments)
