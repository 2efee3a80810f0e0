"""What a request is for, in the crawl of a whole site. It travels with the request, as JSON."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from extractor.state.tasks import Task, digest, url_id

Kind = Literal["root", "menu", "category", "probe", "sample", "featured", "robots", "sitemap", "catalogue"]
"""
root       the seed's own page
menu       that page again, rendered for the sake of its menu
category   a link that is taken for a category, and is read to its end
probe      a link that may be one; its list is left after a first page with nothing new
sample     a page that is only read for its prices, to check a catalogue against
featured   a page read again, since no category had some of the items that it puts forward
"""
FILES: tuple[Kind, ...] = ("robots", "sitemap", "catalogue")


@dataclass(frozen=True, slots=True)
class Step:
    kind: Kind = "root"
    top: str = ""
    """The category that the crawl stays under; empty for the whole site."""
    language: str = ""
    locale: str = ""
    """The root's language, and the folder that its links have for it."""
    source: str = "categories"
    """What its items are counted under."""
    owner: int = 0
    """The id of its list's first page. An item belongs to the list that showed it first."""
    group: str = ""
    probe: int = 0
    """The group of held links that it was taken from, or its ancestor was; and the id of that probe."""
    idle: int = 0
    """Pages in a row, on the way here, that had no new item."""
    check: Literal["", "doubt", "prove"] = ""
    """Leave it if its breadcrumbs put it outside `top`; or unless they put it inside."""
    data: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, task: Task) -> Step:
        return cls(**task.discovery or {})

    def dump(self) -> dict[str, Any]:
        return {one.name: value for one in fields(self) if (value := getattr(self, one.name))}

    def to(self, url: str, kind: Kind, **changes: Any) -> Link:
        """The next step. A page that is read for another purpose than its items has an id of its own."""
        is_extra = kind in ("menu", "sample", "featured")
        own = digest(f"{kind} {url}") if is_extra else url_id(url)
        fresh: dict[str, Any] = {"kind": kind, "owner": own, "check": "", "data": {}}
        return Link(url, replace(self, **fresh | changes))

    def to_probe(self, url: str, group: str, **changes: Any) -> Link:
        """What comes of it counts for or against its group, if it has one."""
        return self.to(url, "probe", group=group, probe=url_id(url) if group else 0, idle=0, **changes)


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    step: Step

    def task(self, parent: Task) -> Task:
        render = "a script may draw the menu" if self.step.kind == "menu" else ""
        own = {"id": self.step.owner, "render": render, "is_file": self.step.kind in FILES}
        return parent.child(self.url, "link", discovery=self.step.dump(), **own)


@dataclass(frozen=True, slots=True)
class UrlFilter:
    """The arguments `include` and `exclude`."""

    include: re.Pattern[str] | None = None
    exclude: re.Pattern[str] | None = None

    def __bool__(self) -> bool:
        return bool(self.include or self.exclude)

    def excludes(self, url: str) -> bool:
        return bool(self.exclude and self.exclude.search(url))

    def refusal(self, url: str) -> str:
        """The argument that rules a URL out, if one does."""
        return "exclude" if self.excludes(url) else "include" if self.include and not self.include.search(url) else ""
