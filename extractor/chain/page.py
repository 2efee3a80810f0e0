"""One page's state while the chain reads it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import ParamSpec, TypeVar

from pydantic import BaseModel

from extractor.chain.site_rules import SiteRules
from extractor.chain.templates import Template
from extractor.dom.document import Document
from extractor.dom.urls import template_of
from extractor.extractors.page import read
from extractor.extractors.result import Reading
from extractor.rules import Drift
from extractor.threads import off_the_loop

P = ParamSpec("P")
T = TypeVar("T")

Trust = Callable[[Reading], bool]


@dataclass(eq=False)
class Page:
    """`drifts` has what each template that was `tried` objected to."""

    document: Document
    schema: type[BaseModel]
    site: SiteRules
    provisional: bool = False
    trust: Trust | None = None
    tried: tuple[Template, ...] = ()
    drifts: dict[Template, Drift] = field(default_factory=dict)
    template: Template | None = None
    """The one whose rules read it."""
    by_slots: Reading | None = None
    """Its reading, once the batch that it waits in has been read."""
    was_compared: bool = False
    disagreement: tuple[Template, str] | None = None
    """The edited template that read it, and what a fresh reading has otherwise."""
    to_recheck: Template | None = None
    """The template that read it, if the page may show a field that the template's training examples lacked."""

    def is_trusted(self, reading: Reading) -> bool:
        """Whether a page that reads like this may change what is known about its site."""
        return self.trust is None or self.trust(reading)

    @cached_property
    def url_pattern(self) -> str:
        """The shape of its URL."""
        return template_of(self.document.url)

    @property
    def builtin(self) -> Reading:
        """What structured data and the built-in readers make of it."""
        readings = self.document.memo(_builtin_readings)
        if self.schema not in readings:
            readings[self.schema] = read(self.document, self.schema)
        return readings[self.schema]

    def drifted(self, kind: str) -> tuple[Template, Drift] | None:
        """The template that pages of this URL pattern and kind had until now, and why it failed here."""
        own = ((one, drift) for one, drift in self.drifts.items() if one.rules.kind == kind)
        own = (pair for pair in own if self.url_pattern in pair[0].url_patterns)
        # A template that names a record at fault has at least found the records.
        return max(own, key=lambda pair: bool(pair[1].nodes), default=None)

    async def work(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Call a function whose time grows with the page."""
        return await off_the_loop(len(self.document.html), lambda: function(*args, **kwargs))


def _builtin_readings(_: Document) -> dict[type[BaseModel], Reading]:
    return {}
