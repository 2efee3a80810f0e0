"""Joining a job that many workers share."""

from __future__ import annotations

import hashlib
import re
from typing import TYPE_CHECKING, Any

from scrapy.settings import BaseSettings

from extractor.arguments import Arguments
from extractor.checked import Checked
from extractor.errors import ExtractorError, InputError
from extractor.sources import local_path, scheme_of

if TYPE_CHECKING:
    from extractor.state.redis.link import Link

# Version 2 adds fields to tasks and tallies. Those of version 1 are read with their defaults, under the same keys.
VERSION = 2
_JOB_NAME = re.compile(r"[\w.-]{1,100}")


def is_distributed(settings: BaseSettings) -> bool:
    return Checked(settings).flag("EXTRACTOR_DISTRIBUTED")


def check_call(settings: BaseSettings, arguments: Arguments) -> None:
    """Workers that each crawled everything alone would look like a distributed crawl that works."""
    if not is_distributed(settings):
        if arguments.job and settings["REDIS_URL"]:
            raise InputError("job=NAME is shared through REDIS_URL only with the profile EXTRACTOR_PROFILE=distributed")
        return
    if not (settings["REDIS_URL"] or settings["REDIS_HOST"]):
        raise InputError("a distributed crawl needs REDIS_URL, such as redis://HOST:6379/0")
    if not arguments.job:
        raise InputError("a distributed crawl needs -a job=NAME, the same for all of its workers")
    if not _JOB_NAME.fullmatch(arguments.job):
        raise InputError("job must be up to 100 letters, digits, dots, hyphens and underscores")


def join_job(settings: BaseSettings, arguments: Arguments, run: dict[str, Any], derived: set[str]) -> Link:
    """`run` describes this worker's crawl, as its record does. An earlier release had no `derived` fields."""
    from extractor.state.redis.link import Link

    own = {name: run[name] for name in ("spider", "schema", "fields", "seeds", "rerun_of")}
    own |= {"digest": _digest(arguments.seeds), "details": arguments.details, "arguments": arguments.selection or None}
    own["fields"] = [name for name in own["fields"] if name not in derived]
    link = Link(settings, arguments.job)
    first = link.join(own | {"version": VERSION})
    if (version := first.get("version", 1)) > VERSION:
        raise ExtractorError(f"the job {arguments.job!r} has format {version}, and this release reads up to {VERSION}")
    # The same seeds may lie under another path on each machine.
    if different := [name for name in own if name != "seeds" and own[name] != first.get(name)]:
        what = {"digest": "seeds", "fields": "schema", "rerun_of": "rerun"}.get(different[0], different[0])
        raise InputError(
            f"the job {arguments.job!r} is another crawl ({first['spider']} on {first['seeds']}), which differs in its "
            f"{what}: repeat its command, or choose a new job name"
        )
    link.stay()
    return link


def _digest(seeds: str) -> str:
    try:
        if scheme_of(seeds) in ("", "file") and (path := local_path(seeds)).is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError):  # inline seeds are too long for a file's name
        pass
    return hashlib.sha256(seeds.encode("utf-8", "replace")).hexdigest()
