"""What tokens cost: the user's prices, or else the provider's list prices from genai-prices."""

from __future__ import annotations

from contextlib import suppress
from urllib.parse import urlsplit

from extractor.llm.config import ModelConfig

OLLAMA_PORT = 11434


def price_of(config: ModelConfig, tokens_in: int, tokens_out: int) -> float | None:
    """Dollars for one call. None when neither the settings nor the bundled price list know the model."""
    if config.price_in or config.price_out:
        return (tokens_in * config.price_in + tokens_out * config.price_out) / 1e6
    if urlsplit(config.base_url).port == OLLAMA_PORT:
        # Open models have list prices at the providers that host them, which say nothing about one's own machine.
        return None
    from genai_prices import Usage, calc_price

    usage = Usage(input_tokens=tokens_in, output_tokens=tokens_out)
    # A gateway's URL names no provider, but the model's name may.
    for url in (config.base_url, None):
        with suppress(LookupError):
            return float(calc_price(usage, config.model, provider_api_url=url).total_price)
    return None
