"""A user's own word on one site: a field's selector, the currency, the rate, the render mode, the wait."""

from __future__ import annotations

import difflib
import json
import math
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from extractor.configuration import overrides_folder
from extractor.decoding import read_text
from extractor.dom.urls import site_of
from extractor.errors import InputError

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

RENDER_MODES = ("auto", "always", "never")
_SUFFIXES = (".toml", ".json")


@dataclass(frozen=True, slots=True)
class SiteOverride:
    """What one file pins. Whatever it leaves out is None, or empty."""

    selectors: dict[str, str] = field(default_factory=dict)
    currency: str | None = None
    rate: float | None = None
    render: str | None = None
    wait_for: str | None = None


_NOTHING = SiteOverride()


class Overrides:
    """Every site's override. The files are only ever read."""

    def __init__(self, sites: Mapping[str, SiteOverride] | None = None) -> None:
        self.sites = dict(sites or {})

    @classmethod
    def load(cls, folder: Path | None) -> Overrides:
        """Read SITE.toml and SITE.json in `folder`. Raises InputError that names every bad file."""
        if folder is None:
            return cls()
        try:
            paths = sorted(path for path in folder.iterdir() if _is_override(path))
        except OSError as error:
            raise InputError(f"the overrides folder {folder} cannot be read: {error.strerror}") from error
        sites: dict[str, SiteOverride] = {}
        problems = []
        for path in paths:
            try:
                if (site := _site(path)) in sites:
                    raise InputError(f"there is another file for {site}; keep one")
                sites[site] = _parse(_table(path))
            except (InputError, OSError) as error:
                problems.append(f"{path}: {error}")
        if problems:
            raise InputError("\n".join(problems))
        return cls(sites)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Overrides:
        return cls.load(overrides_folder(crawler.settings))

    def for_url(self, url: str) -> SiteOverride:
        """The override of the URL's site. A file that names no port holds for every port."""
        if not self.sites:
            return _NOTHING
        site = site_of(url)
        return self.sites.get(site) or self.sites.get(re.sub(r":\d+$", "", site), _NOTHING)


def _is_override(path: Path) -> bool:
    """Notepad adds ".txt" to a name; editors and macOS leave hidden companions."""
    return path.name.lower().removesuffix(".txt").endswith(_SUFFIXES) and not path.name.startswith((".", "~"))


def _site(path: Path) -> str:
    stem = Path(path.name.lower().removesuffix(".txt")).stem.strip()
    if not re.fullmatch(r"[\w.-]+(:\d{1,5})?", stem):
        raise InputError("name the file after its site, such as shop.example.toml or localhost_8080.toml")
    return site_of("http://" + re.sub(r"_(\d{1,5})$", r":\1", stem))


def _table(path: Path) -> dict[str, Any]:
    # Text copied from a web page brings no-break spaces.
    text = read_text(path).replace("\xa0", " ")
    is_json = path.name.lower().removesuffix(".txt").endswith(".json")
    try:
        table = json.loads(text, object_pairs_hook=_without_repeats) if is_json else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid {'JSON' if is_json else 'TOML'}: {error}") from error
    if not isinstance(table, dict):
        raise InputError('expected one object, such as {"currency": "EUR"}')
    return table


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table and table[key] != value:
            raise ValueError(f"{key!r} is given twice")
        table[key] = value
    return table


def _parse(table: dict[str, Any]) -> SiteOverride:
    values = {}
    for written, value in table.items():
        key = re.sub(r"[\s-]+", "_", written.strip().lower())
        if key not in _READERS:
            near = difflib.get_close_matches(key, _READERS, 1)
            hint = f"did you mean {near[0]}?" if near else f"the keys are {', '.join(_READERS)}"
            raise InputError(f"unknown key {written!r}; {hint}")
        if value not in (None, ""):
            values[key] = _READERS[key](value)
    return SiteOverride(**values)


def _selectors(value: Any) -> dict[str, str]:
    if not isinstance(value, dict):
        raise InputError('selectors must map field names to selectors, such as price = ".now"')
    for name, selector in value.items():
        if not isinstance(selector, str) or not selector.strip():
            raise InputError(f"the selector for {name!r} must be text, not {selector!r}")
    return {name.strip(): selector.strip() for name, selector in value.items()}


def _currency(value: Any) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"[A-Za-z]{3}", value.strip()):
        raise InputError(f"currency must be a three-letter code such as EUR, not {value!r}")
    return value.strip().upper()


def _rate(value: Any) -> float:
    try:
        rate = float(str(value))
    except ValueError:
        rate = math.nan
    if not 0 <= rate < math.inf:
        raise InputError(f"rate must be requests a second, such as 0.5, or 0 for no limit; not {value!r}")
    return rate


def _render(value: Any) -> str:
    mode = {True: "always", False: "never"}[value] if isinstance(value, bool) else str(value).strip().lower()
    if mode not in RENDER_MODES:
        raise InputError(f"render must be one of {', '.join(RENDER_MODES)}, not {value!r}")
    return mode


def _wait_for(value: Any) -> str:
    if not isinstance(value, str):
        raise InputError(f"wait_for must be a CSS selector or networkidle, not {value!r}")
    return value.strip()


_READERS: dict[str, Callable[[Any], Any]] = {
    "selectors": _selectors,
    "currency": _currency,
    "rate": _rate,
    "render": _render,
    "wait_for": _wait_for,
}
