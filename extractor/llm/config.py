"""Which model to ask, within what limits, and at what price."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from extractor.checked import Checked
from extractor.errors import InputError

MODES = ("schema", "json", "plain")
"""How the form of a reply is asked for, strictest first."""

_OLLAMA_PORT = 11434
_OPENAI_URL = "https://api.openai.com/v1"
_ENDPOINT = re.compile(
    r"https?://(?:[^/@\s]+@)?(?:[\w.-]+|\[[\da-f:.]+\])(?::(?P<port>\d{1,5}))?(?:[/?]\S*)?", re.IGNORECASE
)


class ModelConfig:
    """The EXTRACTOR_LLM_ settings, checked. Raises InputError."""

    def __init__(self, given: Checked) -> None:
        self.model = given.text("EXTRACTOR_LLM_MODEL")
        self.base_url, self.api_key = _endpoint(given)
        self.mode = given.choice("EXTRACTOR_LLM_MODE", MODES)
        no_temperature = given.text("EXTRACTOR_LLM_TEMPERATURE").lower() in ("", "none")
        self.temperature = None if no_temperature else given.number("EXTRACTOR_LLM_TEMPERATURE")
        self.extra_body = given.table("EXTRACTOR_LLM_EXTRA_BODY")
        self.concurrency = given.whole("EXTRACTOR_LLM_CONCURRENCY", 1)
        self.timeout = given.number("EXTRACTOR_LLM_TIMEOUT", 0.1)
        self.retries = given.whole("EXTRACTOR_LLM_RETRIES")
        self.context = given.whole("EXTRACTOR_LLM_CONTEXT", 2048)
        self.reply_tokens = given.whole("EXTRACTOR_LLM_REPLY_TOKENS", 64)
        self.records_per_call = given.whole("EXTRACTOR_LLM_RECORDS_PER_CALL", 1)
        self.price_in = given.number("EXTRACTOR_LLM_PRICE_IN")
        self.price_out = given.number("EXTRACTOR_LLM_PRICE_OUT")
        self.max_dollars = given.number("EXTRACTOR_LLM_MAX_DOLLARS")
        self.max_tokens = given.whole("EXTRACTOR_LLM_MAX_TOKENS")
        state = given.text("EXTRACTOR_STATE_DIR")
        self.cache_dir = Path(state).expanduser() / "replies" if given.flag("EXTRACTOR_LLM_CACHE") and state else None
        if self.max_dollars and self.price_of(1, 1) is None:
            problem = f"EXTRACTOR_LLM_MAX_DOLLARS needs prices, and none are listed for {self.model!r}"
            raise InputError(f"{problem}: set EXTRACTOR_LLM_PRICE_IN and _PRICE_OUT")
        if self.reply_tokens * 2 > self.context:
            raise InputError("EXTRACTOR_LLM_REPLY_TOKENS may be half of EXTRACTOR_LLM_CONTEXT at most")

    def price_of(self, tokens_in: int, tokens_out: int) -> float | None:
        """Dollars for one call. None when neither the settings nor the bundled price list know the model."""
        if self.price_in or self.price_out:
            return (tokens_in * self.price_in + tokens_out * self.price_out) / 1e6
        if urlsplit(self.base_url).port == _OLLAMA_PORT:
            # Open models have list prices at the providers that host them, which say nothing about one's own machine.
            return None
        from genai_prices import Usage, calc_price

        usage = Usage(input_tokens=tokens_in, output_tokens=tokens_out)
        # A gateway's URL names no provider, but the model's name may.
        for url in (self.base_url, None):
            with suppress(LookupError):
                return float(calc_price(usage, self.model, provider_api_url=url).total_price)
        return None


def _endpoint(given: Checked) -> tuple[str, str]:
    base_url, api_key = (
        given.text(name) or os.environ.get(name, "").strip() for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY")
    )
    if not base_url and not api_key:
        raise InputError("EXTRACTOR_LLM_MODEL needs OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own")
    if base_url and not ((found := _ENDPOINT.fullmatch(base_url)) and int(found["port"] or 0) < 2**16):
        raise InputError("OPENAI_BASE_URL must be an http or https address, such as http://127.0.0.1:11434/v1")
    if not (api_key.isascii() and api_key.isprintable()):
        raise InputError("OPENAI_API_KEY holds characters that no key has; copy it again")
    return base_url or _OPENAI_URL, api_key
