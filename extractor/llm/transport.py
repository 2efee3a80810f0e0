"""One HTTP exchange with the server. The only module that knows the openai package, which is slow to import."""

from __future__ import annotations

import asyncio
import importlib
import ipaddress
import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlsplit

from extractor.llm.config import ModelConfig
from extractor.llm.failures import Failure

if TYPE_CHECKING:
    from openai import AsyncOpenAI

_MAX_COMPLAINT = 300
_SECONDS = r"[0-9]+(?:\.[0-9]+)?"
_NO_KEY = "none"
"""The package refuses an empty key, though local servers need none."""


@dataclass(frozen=True, slots=True)
class Completion:
    """A reply. The token counts are None if the server gives none."""

    text: str
    finish: str
    refusal: str
    tokens_in: int | None
    tokens_out: int | None
    """With the thinking, which is billed as output."""
    has_thought: bool = False


class Transport:
    """Posts to /chat/completions. The SDK's own retries are off, since each attempt must be booked under the cap."""

    def __init__(self, config: ModelConfig) -> None:
        self._config = config
        self._client: AsyncOpenAI | None = None

    async def post(self, body: dict[str, Any]) -> Completion | Failure:
        """Whatever the server does ends as one of the two."""
        client = await self._connect()
        import openai

        try:
            async with asyncio.timeout(self._config.timeout):
                raw = await client.post("/chat/completions", body=body, cast_to=bytes)
        except (TimeoutError, openai.APITimeoutError):
            late = f"the model server gave no answer in {self._config.timeout:g} s (EXTRACTOR_LLM_TIMEOUT)"
            return Failure(0, late, may_be_billed=True)
        except openai.APIStatusError as error:
            wait = _wait_in(error.response.headers, error.response.text)
            return Failure(error.status_code, self._words(error.body), wait)
        except openai.APIError as error:
            cause = self._words(str(error.__cause__ or error))
            return Failure(0, f"the model server (OPENAI_BASE_URL) cannot be reached: {cause}")
        return self._completion(raw)

    async def close(self) -> None:
        """Close the connections, if any were opened."""
        if self._client is not None:
            await self._client.close()

    async def _connect(self) -> AsyncOpenAI:
        if self._client is None:
            await asyncio.to_thread(importlib.import_module, "openai")
        if self._client is None:
            from openai import AsyncOpenAI, DefaultAsyncHttpxClient

            config, url = self._config, urlsplit(self._config.base_url)
            # A proxy that is set for crawling cannot reach this machine's loopback, and must not see the key.
            direct = {f"all://{url.netloc.rpartition('@')[2]}": None} if _is_loopback(url.hostname or "") else {}
            self._client = AsyncOpenAI(
                base_url=url._replace(query="", fragment="").geturl(),
                default_query=dict(parse_qsl(url.query, keep_blank_values=True)),
                api_key=config.api_key or _NO_KEY,
                max_retries=0,
                timeout=config.timeout,
                http_client=DefaultAsyncHttpxClient(mounts=direct),
            )
        return self._client

    def _completion(self, raw: bytes) -> Completion | Failure:
        try:
            body = json.loads(raw)
        except (ValueError, RecursionError):
            body = raw.decode("utf-8", "replace")
        match body:
            case {"choices": [{"error": error}, *_]} | {"error": error} | [{"error": error}, *_] if error:
                code = str(error.get("code")) if isinstance(error, dict) else ""
                status = int(code) if re.fullmatch("[45][0-9][0-9]", code) else 200
                return Failure(status, self._words(error), _wait_in({}, json.dumps(error)))
            case {"choices": [{"finish_reason": "error"}, *_]}:
                return Failure(200, "the provider failed in the middle of the reply")
            case {"choices": [{"message": dict(message)} as choice, *_]}:
                usage = body["usage"] if isinstance(body.get("usage"), dict) else {}
                sent, written, total = (_tokens(usage, f"{part}_tokens") for part in ("prompt", "completion", "total"))
                hidden = max(total - sent - written, 0) if sent else 0
                thought = hidden or _tokens(usage.get("completion_tokens_details"), "reasoning_tokens")
                return Completion(
                    _text(message.get("content")),
                    str(choice.get("finish_reason") or ""),
                    _text(message.get("refusal")),
                    sent or None,
                    written + hidden or None,
                    bool(thought or message.get("reasoning_content") or message.get("reasoning")),
                )
        return Failure(200, f"not a chat completion: {self._words(body)}")

    def _words(self, error: object) -> str:
        """A server's complaint on one line. Some servers repeat the key in it."""
        match error:
            case [{"error": inner}, *_]:
                error = inner
        if isinstance(error, dict):
            named = " ".join(dict.fromkeys(str(error[key]) for key in ("code", "type", "param") if error.get(key)))
            error = f"{named}: {error.get('message', '')}" if named else error.get("message") or error
        text = " ".join(str(error or "no reason given").split())
        return (text.replace(self._config.api_key, "[key]") if self._config.api_key else text)[:_MAX_COMPLAINT]


def _text(content: object) -> str:
    if isinstance(content, list):
        return "".join(_text(part.get("text")) for part in content if isinstance(part, dict) and _is_answer(part))
    return content if isinstance(content, str) else ""


def _is_answer(part: dict[str, Any]) -> bool:
    return part.get("type") not in ("thinking", "reasoning") and not part.get("thought")


def _tokens(usage: object, name: str) -> int:
    count = usage.get(name) if isinstance(usage, dict) else None
    return count if isinstance(count, int) and count > 0 else 0


def _wait_in(headers: Mapping[str, str], body: str) -> float | None:
    """The seconds that a server asks for, in a header or, as Google does, in the error's details."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(_SECONDS, value := headers.get(name, "").strip()):
            return float(value) * unit
    with suppress(ValueError, OverflowError):
        return max(parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time(), 0.0)
    found = re.search(rf"retryDelay\W+({_SECONDS})s", body)
    return float(found[1]) if found else None


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        return address.is_loopback or address.is_unspecified
    return host.rstrip(".").rpartition(".")[2] == "localhost"
