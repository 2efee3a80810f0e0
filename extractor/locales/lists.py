"""Reading the language files. A list is plain text, with its phrases between "|" and line ends.

A page may mix languages or declare the wrong one, so a list is the union of what all the files say.
"""

from __future__ import annotations

import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from extractor.errors import InputError

TEMPLATE = "en"
"""Its file has every key that another may have."""


def word_set(text: str) -> frozenset[str]:
    """The words between white space."""
    return frozenset(text.split())


def phrases(text: str) -> tuple[str, ...]:
    """The phrases between "|" and line ends, in order."""
    return tuple(dict.fromkeys(filter(None, map(str.strip, text.replace("\n", "|").split("|")))))


def list_text(key: str) -> str:
    """A list such as "stock.negations", in all languages, as it is written."""
    return _merged()[key]


def phrases_of(key: str) -> tuple[str, ...]:
    return phrases(list_text(key))


def set_of(key: str) -> frozenset[str]:
    return frozenset(phrases_of(key))


def table_of(section: str) -> dict[str, str]:
    """Each list of a section such as "stock.states", by its name, in the template's order."""
    prefix = f"{section}."
    return {key.removeprefix(prefix): text for key, text in _merged().items() if key.startswith(prefix)}


def in_language(language: str, key: str) -> tuple[str, ...]:
    """A list in the one language of a tag such as "de-ch"; empty if it has no file, or the file no such list."""
    return phrases(languages().get(language.partition("-")[0], {}).get(key, ""))


@cache
def languages() -> dict[str, dict[str, str]]:
    """Each file's lists by the file's name, the template first. Raises InputError for a file that is not valid."""
    found = {}
    paths = (path for path in (files(__package__) / "languages").iterdir() if path.name.endswith(".toml"))
    for path in sorted(paths, key=lambda path: (path.name != f"{TEMPLATE}.toml", path.name)):
        try:
            lists = dict(_flatten(tomllib.loads(path.read_text("utf-8-sig"))))
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise InputError(f"the language file {path.name} is not TOML in UTF-8: {error}") from error
        found[path.name.removesuffix(".toml")] = lists
        for key, text in lists.items():
            if key not in found[TEMPLATE] or not isinstance(text, str):
                raise InputError(f"language file {path.name}: {key} is no string, or no key of {TEMPLATE}.toml")
    return found


@cache
def _merged() -> dict[str, str]:
    every = languages().values()
    return {key: "|".join([lists[key] for lists in every if key in lists]) for key in languages()[TEMPLATE]}


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
