"""Servers differ in the parameters that they take. A dialect is one guess, and knows the next."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from extractor.llm.config import MODES
from extractor.llm.failures import Failure
from extractor.llm.question import Message, Question

_TOKEN_PARAMETERS = ("max_tokens", "max_completion_tokens", None)
_THINKING_TOKENS = (2048, 8192, 32768)


@dataclass(frozen=True, slots=True)
class Dialect:
    """`max_tokens` comes first because some servers ignore its successor without a word."""

    mode: str
    temperature: float | None
    token_parameter: str | None = _TOKEN_PARAMETERS[0]
    has_system_role: bool = True
    thinking_tokens: int = 0
    """Room for a reasoning model's thinking, on top of the reply."""

    @property
    def may_think(self) -> bool:
        """Servers refuse `max_tokens` for models that spend reply tokens on thinking."""
        return self.token_parameter != _TOKEN_PARAMETERS[0]

    def parameters(self, question: Question, reply_tokens: int) -> dict[str, Any]:
        """The request's body, but for the model's name."""
        parameters: dict[str, Any] = {"messages": self._messages(question.messages)}
        if self.temperature is not None:
            parameters["temperature"] = self.temperature
        if self.token_parameter:
            parameters[self.token_parameter] = reply_tokens
        if self.mode == "schema":
            strict = {"name": "reply", "strict": True, "schema": question.reply_schema}
            parameters["response_format"] = {"type": "json_schema", "json_schema": strict}
        elif self.mode == "json":
            parameters["response_format"] = {"type": "json_object"}
        return parameters

    def _messages(self, messages: list[Message]) -> list[Message]:
        """Without a system role, the instructions open the first question."""
        if self.has_system_role or messages[0]["role"] != "system":
            return messages
        system, first, *rest = messages
        return [first | {"content": f"{system['content']}\n\n{first['content']}"}, *rest]

    def step_down(self, failure: Failure) -> Dialect | None:
        """The dialect to try after the server refused this one, or None when nothing is left to give up."""
        if self.has_system_role and failure.names_system_role:
            return replace(self, has_system_role=False)
        if self.temperature is not None and failure.says("temperature"):
            return replace(self, temperature=None)
        if self.token_parameter and failure.says(self.token_parameter):
            following = _TOKEN_PARAMETERS[_TOKEN_PARAMETERS.index(self.token_parameter) + 1]
            return replace(self, token_parameter=following)
        if self.mode != MODES[-1]:
            return replace(self, mode=MODES[MODES.index(self.mode) + 1])
        return None

    def with_more_room(self) -> Dialect | None:
        """The dialect to try after thinking used up the reply, or None at the ceiling."""
        room = next((room for room in _THINKING_TOKENS if room > self.thinking_tokens), None)
        return replace(self, thinking_tokens=room) if room and self.token_parameter else None
