"""The chain's settings: their defaults, and their values checked."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from extractor.checked import Checked
from extractor.errors import InputError
from extractor.llm.config import ModelConfig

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


class Options:
    """Values may be strings, as the command line and the environment give them. Raises InputError."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        given = Checked(settings, DEFAULTS)
        self.model_only = given.choice("EXTRACTOR_STRATEGY", ("auto", "llm")) == "llm"
        self.field_sources = given.flag("EXTRACTOR_FIELD_SOURCES")
        self.max_templates = given.whole("EXTRACTOR_MAX_TEMPLATES", 1)
        self.check_every = given.whole("EXTRACTOR_CHECK_EVERY")
        self.product_rules = given.flag("EXTRACTOR_PRODUCT_RULES")
        self.read_processes = None if given.text(_PROCESSES) == "auto" else given.whole(_PROCESSES)
        """None for as many as there are cores to spare."""
        self.slots = given.flag("EXTRACTOR_SLOTS")
        self.encoder = given.text("EXTRACTOR_ENCODER") or "none"
        self.model = ModelConfig(given) if given.text("EXTRACTOR_LLM_MODEL") else None
        if self.model_only and self.model is None:
            raise InputError("EXTRACTOR_STRATEGY=llm needs a model: set EXTRACTOR_LLM_MODEL")
