"""Layering the settings: the defaults, then the project's, a profile, the environment and the command line."""

from __future__ import annotations

import os
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from scrapy.settings import BaseSettings

from extractor import settings as defaults
from extractor.checked import Checked
from extractor.errors import InputError

# Between Scrapy's own priorities: add-on 15, project 20, spider 30, command line 40.
PROFILE_PRIORITY = 25
ENVIRONMENT_PRIORITY = 35

# What makes the checkout a Scrapy project. A project that adopts the add-on keeps its own.
_OF_THE_PROJECT = {"BOT_NAME", "ADDONS", "COMMANDS_MODULE", "ASYNCIO_EVENT_LOOP", "LOG_LEVEL", "LOG_VERSIONS"}


def configure(settings: BaseSettings) -> None:
    """Fill in the defaults, the profiles that EXTRACTOR_PROFILE names, and the environment."""
    base = _names(defaults)
    settings.setdict({name: value for name, value in base.items() if name not in _OF_THE_PROJECT}, "addon")
    outside = {name: value for name, value in os.environ.items() if name.startswith(("EXTRACTOR_", "REDIS_URL"))}
    settings.setdict(outside, ENVIRONMENT_PRIORITY)
    for profile in settings.getlist("EXTRACTOR_PROFILE"):
        changes = {name: value for name, value in _names(_profile(profile.strip())).items() if value != base.get(name)}
        settings.setdict(changes, PROFILE_PRIORITY)


def has_the_addon(settings: BaseSettings) -> bool:
    return any("extractor" in str(addon) for addon in settings["ADDONS"])


def add_the_addon(settings: BaseSettings) -> None:
    """Our commands are offered wherever the package is installed, also in a project that does not name the add-on."""
    if not has_the_addon(settings):
        settings["ADDONS"].update(defaults.ADDONS)


def state_folder(settings: BaseSettings) -> Path:
    return Path(Checked(settings).text("EXTRACTOR_STATE_DIR")).expanduser().absolute()


def overrides_folder(settings: BaseSettings) -> Path | None:
    if named := Checked(settings).text("EXTRACTOR_OVERRIDES"):
        return Path(named).expanduser()
    return folder if (folder := state_folder(settings) / "overrides").is_dir() else None


def _profile(name: str) -> ModuleType:
    module = f"settings_profiles.{name}"
    if not name.isidentifier() or find_spec(module) is None:
        raise InputError(f"EXTRACTOR_PROFILE: no profile {name!r}; there are fast, local_llm, deepseek and distributed")
    return import_module(module)


def _names(module: ModuleType) -> dict[str, Any]:
    return {name: value for name, value in vars(module).items() if name.isupper()}
