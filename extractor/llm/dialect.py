"""Servers differ in the parameters that they take. A dialect is one guess, and knows the next."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Any

from extractor.llm.config import MODES

_TOKEN_PARAMETERS = ("max_tokens", "max_completion_tokens", None)
_TOO_LONG = re.compile(r"context[ _](length|size|window)|too (long|large|many tokens)|exceed_context|maximum context")


@dataclass(frozen=True, slots=True)
class Dialect:
    """`max_tokens` comes first because some servers ignore its successor without a word."""

    mode: str
    temperature: float | None
    token_parameter: str | None = _TOKEN_PARAMETERS[0]

    @property
    def may_think(self) -> bool:
        """Servers refuse `max_tokens` for models that spend reply tokens on thinking."""
        return self.token_parameter != _TOKEN_PARAMETERS[0]

    def parameters(self, reply_schema: dict[str, Any], reply_tokens: int) -> dict[str, Any]:
        """The request's optional parameters."""
        parameters: dict[str, Any] = {}
        if self.temperature is not None:
            parameters["temperature"] = self.temperature
        if self.token_parameter:
            parameters[self.token_parameter] = reply_tokens
        if self.mode == "schema":
            strict = {"name": "reply", "strict": True, "schema": reply_schema}
            parameters["response_format"] = {"type": "json_schema", "json_schema": strict}
        elif self.mode == "json":
            parameters["response_format"] = {"type": "json_object"}
        return parameters

    def step_down(self, complaint: str) -> Dialect | None:
        """The dialect to try after the server refused this one, or None when nothing is left to give up."""
        complaint = complaint.lower()
        if self.temperature is not None and "temperature" in complaint:
            return replace(self, temperature=None)
        if self.token_parameter and self.token_parameter in complaint:
            following = _TOKEN_PARAMETERS[_TOKEN_PARAMETERS.index(self.token_parameter) + 1]
            return replace(self, token_parameter=following)
        if self.mode != MODES[-1]:
            return replace(self, mode=MODES[MODES.index(self.mode) + 1])
        return None


def says_too_long(complaint: str) -> bool:
    """Whether a refusal is about the question's length, which no dialect helps."""
    return bool(_TOO_LONG.search(complaint.lower()))
