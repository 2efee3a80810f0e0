"""The chain's settings: their defaults, and their values checked."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from extractor.checked import Checked
from extractor.errors import InputError
from extractor.llm.config import MODES, ModelConfig
from extractor.llm.prices import price_of

DEFAULTS: dict[str, Any] = {
    "EXTRACTOR_STRATEGY": "auto",
    "EXTRACTOR_FIELD_SOURCES": False,
    "EXTRACTOR_MAX_TEMPLATES": 12,
    "EXTRACTOR_CHECK_EVERY": 100,
    "EXTRACTOR_PRODUCT_RULES": True,
    "EXTRACTOR_READ_PROCESSES": "auto",
    "EXTRACTOR_SLOTS": True,
    "EXTRACTOR_ENCODER": "auto",
    "EXTRACTOR_LLM_MODEL": "",
    "EXTRACTOR_LLM_MODE": "schema",
    "EXTRACTOR_LLM_TEMPERATURE": 0.0,
    "EXTRACTOR_LLM_EXTRA_BODY": {},
    "EXTRACTOR_LLM_CONCURRENCY": 4,
    "EXTRACTOR_LLM_TIMEOUT": 300.0,
    "EXTRACTOR_LLM_RETRIES": 2,
    "EXTRACTOR_LLM_CONTEXT": 4096,
    "EXTRACTOR_LLM_REPLY_TOKENS": 1024,
    "EXTRACTOR_LLM_RECORDS_PER_CALL": 10,
    "EXTRACTOR_LLM_PRICE_IN": 0.0,
    "EXTRACTOR_LLM_PRICE_OUT": 0.0,
    "EXTRACTOR_LLM_MAX_DOLLARS": 0.0,
    "EXTRACTOR_LLM_MAX_TOKENS": 0,
    "EXTRACTOR_LLM_CACHE": True,
}
_PROCESSES = "EXTRACTOR_READ_PROCESSES"
_OPENAI_URL = "https://api.openai.com/v1"
_ENDPOINT = re.compile(
    r"https?://(?:[^/@\s]+@)?(?:[\w.-]+|\[[\da-f:.]+\])(?::(?P<port>\d{1,5}))?(?:[/?]\S*)?", re.IGNORECASE
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """`model` is None when no model is named."""

    model_only: bool
    field_sources: bool
    max_templates: int
    check_every: int
    product_rules: bool
    read_processes: int | None
    """None for as many as there are cores to spare."""
    slots: bool
    encoder: str
    model: ModelConfig | None


def read_options(settings: Mapping[str, Any]) -> Options:
    """Values may be strings, as the command line and the environment give them. Raises InputError."""
    given = Checked(settings, DEFAULTS)
    options = Options(
        model_only=given.choice("EXTRACTOR_STRATEGY", ("auto", "llm")) == "llm",
        field_sources=given.flag("EXTRACTOR_FIELD_SOURCES"),
        max_templates=given.whole("EXTRACTOR_MAX_TEMPLATES", 1),
        check_every=given.whole("EXTRACTOR_CHECK_EVERY"),
        product_rules=given.flag("EXTRACTOR_PRODUCT_RULES"),
        read_processes=None if given.text(_PROCESSES) == "auto" else given.whole(_PROCESSES),
        slots=given.flag("EXTRACTOR_SLOTS"),
        encoder=given.text("EXTRACTOR_ENCODER") or "none",
        model=_model(given),
    )
    if options.model_only and options.model is None:
        raise InputError("EXTRACTOR_STRATEGY=llm needs a model: set EXTRACTOR_LLM_MODEL")
    return options


def _model(given: Checked) -> ModelConfig | None:
    if not (name := given.text("EXTRACTOR_LLM_MODEL")):
        return None
    base_url, api_key = _endpoint(given)
    state = given.text("EXTRACTOR_STATE_DIR")
    no_temperature = given.text("EXTRACTOR_LLM_TEMPERATURE").lower() in ("", "none")
    config = ModelConfig(
        model=name,
        base_url=base_url,
        api_key=api_key,
        mode=given.choice("EXTRACTOR_LLM_MODE", MODES),
        temperature=None if no_temperature else given.number("EXTRACTOR_LLM_TEMPERATURE"),
        extra_body=given.table("EXTRACTOR_LLM_EXTRA_BODY"),
        concurrency=given.whole("EXTRACTOR_LLM_CONCURRENCY", 1),
        timeout=given.number("EXTRACTOR_LLM_TIMEOUT", 0.1),
        retries=given.whole("EXTRACTOR_LLM_RETRIES"),
        context=given.whole("EXTRACTOR_LLM_CONTEXT", 2048),
        reply_tokens=given.whole("EXTRACTOR_LLM_REPLY_TOKENS", 64),
        records_per_call=given.whole("EXTRACTOR_LLM_RECORDS_PER_CALL", 1),
        price_in=given.number("EXTRACTOR_LLM_PRICE_IN"),
        price_out=given.number("EXTRACTOR_LLM_PRICE_OUT"),
        max_dollars=given.number("EXTRACTOR_LLM_MAX_DOLLARS"),
        max_tokens=given.whole("EXTRACTOR_LLM_MAX_TOKENS"),
        cache_dir=Path(state).expanduser() / "replies" if given.flag("EXTRACTOR_LLM_CACHE") and state else None,
    )
    if config.max_dollars and price_of(config, 1, 1) is None:
        advice = "set EXTRACTOR_LLM_PRICE_IN and _PRICE_OUT"
        raise InputError(f"EXTRACTOR_LLM_MAX_DOLLARS needs prices, and none are listed for {name!r}: {advice}")
    if config.reply_tokens * 2 > config.context:
        raise InputError("EXTRACTOR_LLM_REPLY_TOKENS may be half of EXTRACTOR_LLM_CONTEXT at most")
    return config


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
