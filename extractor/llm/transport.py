"""One HTTP exchange with the server. The only module that knows the openai package, which is slow to import."""

from __future__ import annotations

import asyncio
import importlib
import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from extractor.llm.config import ModelConfig

if TYPE_CHECKING:
    from openai import AsyncOpenAI

_MAX_COMPLAINT = 300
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


@dataclass(frozen=True, slots=True)
class Failure:
    """No reply. `status` is 0 when the server did not answer at all."""

    status: int
    complaint: str
    retry_after: str = ""
    may_be_billed: bool = False

    def __str__(self) -> str:
        return f"the model server answered {self.status}: {self.complaint}" if self.status else self.complaint


class Transport:
    """Posts to /chat/completions, with no retries of its own."""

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
            return Failure(error.status_code, self._words(error.body), error.response.headers.get("retry-after", ""))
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
            from openai import AsyncOpenAI

            config = self._config
            self._client = AsyncOpenAI(
                base_url=config.base_url, api_key=config.api_key or _NO_KEY, max_retries=0, timeout=config.timeout
            )
        return self._client

    def _completion(self, raw: bytes) -> Completion | Failure:
        try:
            body = json.loads(raw)
        except (ValueError, RecursionError):
            body = raw.decode("utf-8", "replace")
        match body:
            case {"choices": [{"message": dict(message)} as choice, *_]}:
                usage = body.get("usage")
                return Completion(
                    _text(message.get("content")),
                    str(choice.get("finish_reason") or ""),
                    _text(message.get("refusal")),
                    _tokens(usage, "prompt_tokens"),
                    _tokens(usage, "completion_tokens"),
                )
            case {"error": {"code": int(status)} as error} if 400 <= status < 600:
                return Failure(status, self._words(error))
            case {"error": error}:
                return Failure(200, self._words(error))
        return Failure(200, f"not a chat completion: {self._words(body)}")

    def _words(self, error: object) -> str:
        """A server's complaint on one line. Some servers repeat the key in it."""
        if isinstance(error, dict):
            named = " ".join(dict.fromkeys(str(error[key]) for key in ("code", "type", "param") if error.get(key)))
            error = f"{named}: {error.get('message', '')}" if named else error.get("message") or error
        text = " ".join(str(error or "no reason given").split())
        return (text.replace(self._config.api_key, "[key]") if self._config.api_key else text)[:_MAX_COMPLAINT]


def _text(content: object) -> str:
    if isinstance(content, list):
        return "".join(_text(part.get("text")) for part in content if isinstance(part, dict))
    return content if isinstance(content, str) else ""


def _tokens(usage: object, name: str) -> int | None:
    count = usage.get(name) if isinstance(usage, dict) else None
    return count if isinstance(count, int) and count > 0 else None
