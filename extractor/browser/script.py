"""The script that every frame runs before its own."""

from __future__ import annotations

import json
from functools import cache
from importlib.resources import files

from extractor.locales import consent

LIMITS = {
    "answer": 8_000_000,  # characters kept of one answer
    "answers": 24_000_000,  # and of all between two views
    "exchanges": 200,
    "errors": 20,
    "depth": 1_000,
    "parts": 3_000_000,  # tags and texts of a snapshot
    "rows": 200,  # a longer list is sent in part
}
_PARTS = ("watch.js", "snapshot.js", "dialogs.js", "cards.js", "actions.js")


@cache
def page_script(accept_language: str) -> str:
    languages = [part.partition(";")[0].strip() for part in accept_language.split(",")]
    words = {"reject": consent.REJECT, "accept": consent.ACCEPT, "topics": consent.TOPICS}
    words |= {"never": consent.NEVER, "detours": consent.DETOURS, "close": consent.CLOSE}
    parts = "\n".join(files(__package__).joinpath(name).read_text("utf-8") for name in _PARTS)
    constants = f"const LIMITS = {json.dumps(LIMITS)}, CONSENT = {json.dumps(words)};"
    constants += f"const LANGUAGES = {json.dumps(languages)};"
    return f"(() => {{\nif (window.__extractor) return;\n{constants}\n{parts}\n}})();"
