"""Settings and arguments, which may come as strings, as checked values."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from typing import Any

from extractor.errors import InputError

_FLAGS = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(("0", "false", "no", "off", ""), False)


class Checked:
    """Typed access, with errors that name the setting."""

    def __init__(self, settings: Mapping[str, Any], defaults: Mapping[str, Any] | None = None) -> None:
        self._settings = settings
        self._defaults = defaults or {}

    def _get(self, name: str) -> Any:
        value = self._settings.get(name)
        return self._defaults.get(name, "") if value is None else value

    def text(self, name: str) -> str:
        return str(self._get(name)).strip()

    def choice(self, name: str, choices: tuple[str, ...]) -> str:
        if (value := self.text(name).lower()) not in choices:
            raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
        return value

    def flag(self, name: str) -> bool:
        if (value := self.text(name).lower()) not in _FLAGS:
            raise InputError(f"{name} must be true or false, not {value!r}")
        return _FLAGS[value]

    def number(self, name: str, least: float = 0) -> float:
        try:
            value = float(self.text(name))
        except ValueError:
            value = math.nan
        if not least <= value < math.inf:
            raise InputError(f"{name} must be a number of {least:g} or more, not {self.text(name)!r}")
        return value

    def whole(self, name: str, least: int = 0) -> int:
        if not (value := self.number(name, least)).is_integer():
            raise InputError(f"{name} must be a whole number, not {self.text(name)!r}")
        return int(value)

    def table(self, name: str) -> dict[str, Any]:
        value = self._get(name)
        try:
            value = json.loads(value or "{}") if isinstance(value, str) else value
        except ValueError as error:
            raise InputError(f"{name} is not valid JSON: {error}") from error
        if not isinstance(value, Mapping):
            raise InputError(f"{name} must be a JSON object")
        return dict(value)
