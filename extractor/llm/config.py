"""Which model to ask, and within what limits."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

MODES = ("schema", "json", "plain")
"""How the form of a reply is asked for, strictest first."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelConfig:
    """The EXTRACTOR_LLM_ settings, checked."""

    model: str
    base_url: str
    api_key: str = field(repr=False)
    mode: str
    temperature: float | None
    extra_body: dict[str, Any]
    concurrency: int
    timeout: float
    retries: int
    context: int
    reply_tokens: int
    records_per_call: int
    price_in: float
    price_out: float
    max_dollars: float
    max_tokens: int
    cache_dir: Path | None
