"""DeepSeek's hosted model. Put the key in OPENAI_API_KEY."""

from extractor.settings import *  # noqa: F403

OPENAI_BASE_URL = "https://api.deepseek.com/v1"
EXTRACTOR_LLM_MODEL = "deepseek-flash"
# It takes json_object but no schema, and would spend the reply's tokens on thinking.
EXTRACTOR_LLM_MODE = "json"
EXTRACTOR_LLM_EXTRA_BODY = {"thinking": {"type": "disabled"}}
EXTRACTOR_LLM_CONTEXT = 32768
EXTRACTOR_LLM_REPLY_TOKENS = 8192
EXTRACTOR_LLM_RECORDS_PER_CALL = 25
EXTRACTOR_LLM_CONCURRENCY = 8
# Peak prices, so that a cap errs on the safe side.
EXTRACTOR_LLM_PRICE_IN = 0.30
EXTRACTOR_LLM_PRICE_OUT = 1.20
