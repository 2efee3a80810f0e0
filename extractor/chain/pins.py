"""The selectors of the overrides, laid over the reading of any extractor."""

from __future__ import annotations

import logging

from pydantic import BaseModel

from extractor.dom.document import Document
from extractor.errors import InputError
from extractor.extractors.result import Reading
from extractor.overrides import Overrides
from extractor.rules import pin
from extractor.schemas import describe
from extractor.schemas.fields import derived_fields

logger = logging.getLogger(__name__)


class Pins:
    """Checks every selector at the start, so that a bad one stops the crawl and not each page."""

    def __init__(self, overrides: Overrides, schema: type[BaseModel]) -> None:
        self._overrides, self._schema = overrides, schema
        self._names = {
            name: spec.name for spec in describe(schema) + derived_fields(schema) for name in (spec.key, spec.name)
        }
        for site, override in overrides.sites.items():
            # One file serves a site's products and its jobs, so an unknown field is no error.
            if unknown := [name for name in override.selectors if name not in self._names]:
                logger.warning("The override for %s pins %s, which %s lacks", site, unknown, schema.__name__)
            try:
                pin(Reading("other"), Document("", f"http://{site}/"), schema, self._own(override.selectors))
            except InputError as error:
                raise InputError(f"the override for {site}: {error}") from error

    def selectors(self, document: Document) -> dict[str, str]:
        """The page's selectors, by field."""
        return self._own(self._overrides.for_url(document.url).selectors)

    def over(self, reading: Reading, document: Document) -> Reading:
        selectors = self.selectors(document)
        return pin(reading, document, self._schema, selectors) if selectors and reading.records else reading

    def _own(self, selectors: dict[str, str]) -> dict[str, str]:
        return {self._names[name]: selector for name, selector in selectors.items() if name in self._names}
