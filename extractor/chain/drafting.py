"""A schema drafted by the model from a sentence, and stored, so that later runs give the same columns."""

from __future__ import annotations

import asyncio
import hashlib
import json
import logging
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from extractor.chain.options import Options
from extractor.errors import ExtractorError, InputError
from extractor.files import write_atomically
from extractor.llm import ModelError, prompts
from extractor.llm.budget import MemoryLedger
from extractor.llm.client import ModelClient
from extractor.llm.config import ModelConfig
from extractor.schemas import describe, load_schema
from extractor.schemas.inline import TYPES, Column, json_schema
from extractor.slots.words import tokens

logger = logging.getLogger(__name__)

VERSION = 1
_MAX_FIELDS = 40


def drafted_schema(prompt: str, settings: Mapping[str, Any]) -> Path:
    """The JSON Schema file for a prompt. The model is asked only if there is none yet. Raises ExtractorError."""
    if not (prompt := " ".join(prompt.split())):
        raise InputError('prompt is empty; say what to collect, as in prompt="the tours, with town and price"')
    digest = hashlib.sha256(prompt.casefold().encode("utf-8", "replace")).hexdigest()[:12]
    path = Path(settings["EXTRACTOR_STATE_DIR"]).expanduser() / "schemas" / f"prompt-{digest}.json"
    if not path.exists():
        _draft(prompt, path, settings)
    columns = ", ".join(f"{spec.key} ({spec.kind})" for spec in describe(load_schema(str(path))))
    logger.info("The schema for the prompt has %s. To change it, edit %s", columns, path)
    return path


def _draft(prompt: str, path: Path, settings: Mapping[str, Any]) -> None:
    if (config := Options(settings).model) is None:
        raise InputError('prompt needs a model: set EXTRACTOR_LLM_MODEL, or name the fields, as in fields="title,town"')
    try:
        # In a thread, since the caller may be inside an event loop that is not ours to run.
        with ThreadPoolExecutor(1) as pool:
            schema = pool.submit(lambda: asyncio.run(_ask(config, prompt))).result()
        stored = {"x-version": VERSION, "x-prompt": prompt, **schema}
        write_atomically(path, json.dumps(stored, indent=2, ensure_ascii=False) + "\n")
    except ModelError as error:
        raise ExtractorError(f"the model could not draft a schema: {error}") from error
    except OSError as error:
        raise ExtractorError(f"the drafted schema cannot be stored as {path}: {error.strerror}") from error


async def _ask(config: ModelConfig, prompt: str) -> dict[str, Any]:
    client = ModelClient(config, MemoryLedger(), lambda name, amount: None, lambda kind, site, detail: None)
    try:
        answer = await client.ask("", prompts.about_schema(prompt, list(TYPES)), keep=lambda one: bool(_columns(one)))
    finally:
        await client.close()
    if not (columns := _columns(answer)):
        raise ModelError("its reply names no fields")
    # A small model may run on in the item's kind, and then leave out the name that it was told to put first.
    kind = words if len(words := tokens(str(answer.get("item") or ""))) <= 3 else ()
    if {"name", "title", "headline", *kind}.isdisjoint(word for column in columns for word in tokens(column.name)):
        columns.insert(0, Column("name", "string", ""))
    return json_schema(" ".join(kind) or "Item", columns)


def _columns(answer: Any) -> list[Column]:
    """Only names, types and descriptions are taken, each made plain."""
    fields = answer.get("fields") if isinstance(answer, dict) else None
    columns: dict[str, Column] = {}
    for field in fields[:_MAX_FIELDS] if isinstance(fields, list) else ():
        if isinstance(field, dict) and (name := "_".join(tokens(str(field.get("name") or ""))[:5])):
            kind = kind if (kind := str(field.get("type"))) in TYPES else "string"
            columns.setdefault(name, Column(name, kind, " ".join(str(field.get("description") or "").split())[:200]))
    return list(columns.values())
