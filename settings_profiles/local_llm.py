"""A small model on this machine, as `scrapy model` serves it."""

from extractor.settings import *  # noqa: F403

OPENAI_BASE_URL = "http://127.0.0.1:11434/v1"
EXTRACTOR_LLM_MODEL = "smollm2"
# The server answers one call at a time, and a small model mixes up records that it is shown together.
EXTRACTOR_LLM_CONCURRENCY = 1
EXTRACTOR_LLM_RECORDS_PER_CALL = 1
EXTRACTOR_LLM_TIMEOUT = 600
