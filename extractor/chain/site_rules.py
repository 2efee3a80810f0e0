"""Each site's templates: read from the store once, and again only when there is something to learn."""

from __future__ import annotations

import hashlib
import logging
from collections import OrderedDict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from pydantic import BaseModel

from extractor.chain.backoff import Backoff
from extractor.chain.templates import EXAMPLES, LABEL_SOURCES, Template
from extractor.errors import InputError
from extractor.schemas import FieldSpec, describe
from extractor.state.sites import SiteStore

logger = logging.getLogger(__name__)

VERSION = 1
MAX_SITES = 500


class SiteRules:
    """What is known about one site under one schema."""

    def __init__(self, name: str, store: SiteStore, document_name: str, max_templates: int) -> None:
        self.name = name
        self.templates: tuple[Template, ...] = ()
        """A new tuple after every change, so that a reader can tell whether it is worth trying again."""
        self.learning = Backoff()
        """By URL pattern: attempts that gave no rules, or rules that did not last."""
        self.asking = Backoff()
        """By kind of page: questions to the model that brought nothing. Stored, because each was paid for."""
        self.productive: set[str] = set()
        self._store, self._document_name, self._max_templates = store, document_name, max_templates
        self._stored: list[tuple[Any, Template]] = []
        self._problem = ""
        self._refresh()

    @asynccontextmanager
    async def lock(self) -> AsyncIterator[None]:
        """The sole right to learn about this site, with whatever others have learned meanwhile."""
        async with self._store.lock(self.name, self._document_name):
            self._refresh()
            yield

    def add(self, template: Template, replacing: Sequence[Template] = ()) -> None:
        """Keep and store a template. Over the limit, the least used goes, but never one learned from examples."""
        kept = [old for old in self.templates if old not in replacing]
        spare = sorted((old for old in reversed(kept) if old.label_source != EXAMPLES), key=lambda old: old.pages)
        dropped = spare[: max(len(kept) + 1 - self._max_templates, 0)]
        self.templates = _ranked([template, *(old for old in kept if old not in dropped)])
        self.save()

    def save(self) -> None:
        """Only inside `lock`. A document that could not be read in full is left for its owner to mend."""
        if not self._problem:
            entries = [template.to_json() for template in self.templates]
            data = {"version": VERSION, "templates": entries, "pages_without_items": self.asking.misses}
            self._store.save(self.name, self._document_name, data)

    def _refresh(self) -> None:
        data = self._store.load(self.name, self._document_name)
        if data is None:
            return
        entries, misses = data.get("templates"), data.get("pages_without_items")
        if data.get("version") != VERSION or not isinstance(entries, list):
            self._complain(f'it is not of version {VERSION}, or has no list of "templates"')
            return
        before = [template for _, template in self._stored]
        self._stored = [(entry, template) for entry in entries if (template := self._parsed(entry))]
        stored = [template for _, template in self._stored]
        ids = {template.id for template in stored}
        unsaved = [template for template in self.templates if template not in before and template.id not in ids]
        if (templates := _ranked(unsaved + stored)) != self.templates:
            self.templates = templates
        for kind, count in misses.items() if isinstance(misses, dict) else ():
            if isinstance(count, int) and kind not in self.productive:
                self.asking.misses[kind] = max(count, self.asking.misses.get(kind, 0))

    def _parsed(self, entry: Any) -> Template | None:
        """A template that is already in use is kept, with all that it has compiled and seen."""
        if known := next((template for stored, template in self._stored if stored == entry), None):
            return known
        try:
            template = Template.from_json(entry)
        except InputError as error:
            self._complain(str(error))
            return None
        same = (old for old in self.templates if old.id == template.id and old.rules == template.rules)
        return next(same, template)

    def _complain(self, problem: str) -> None:
        if not self._problem:
            self._problem = problem
            where = f"{self._document_name} of {self.name}"
            logger.warning("The stored %s is not used in full, and is left as it is: %s", where, problem)


class SiteRulesCache:
    """The sites that were met most recently."""

    def __init__(self, store: SiteStore, schema: type[BaseModel], max_templates: int) -> None:
        self._store, self._max_templates = store, max_templates
        self._document_name = document_name(schema)
        self._sites: OrderedDict[str, SiteRules] = OrderedDict()

    @property
    def has_rules(self) -> bool:
        return any(site.templates for site in self._sites.values())

    def site(self, name: str) -> SiteRules:
        if name not in self._sites:
            self._sites[name] = SiteRules(name, self._store, self._document_name, self._max_templates)
            if len(self._sites) > MAX_SITES:
                self._sites.popitem(last=False)
        self._sites.move_to_end(name)
        return self._sites[name]


def document_name(schema: type[BaseModel]) -> str:
    """Rules belong to a set of fields: a schema that gains or changes one starts afresh."""
    digest = hashlib.sha256(repr(_outline(describe(schema))).encode()).hexdigest()
    return f"rules-{schema.__name__.lower()}-{digest[:8]}"


def _outline(fields: Sequence[FieldSpec]) -> list[Any]:
    return sorted([spec.name, spec.kind, spec.many, spec.choices, _outline(spec.fields)] for spec in fields)


def _ranked(templates: Sequence[Template]) -> tuple[Template, ...]:
    """The strongest label source first, and lists before single items: rules for one item may fit a list's first."""
    return tuple(
        sorted(templates, key=lambda one: (LABEL_SOURCES.index(one.label_source), one.rules.kind != "listing"))
    )
