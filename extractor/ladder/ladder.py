"""Reading a page by the cheapest rung that can."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from pydantic import BaseModel

from extractor.ladder.options import read_options
from extractor.llm.budget import Ledger
from extractor.overrides import Overrides
from extractor.reading.document import Document
from extractor.reading.page import read
from extractor.reading.result import Reading
from extractor.state.sites import SiteStore


class Ladder:
    has_model = False
    can_fill = True

    def __init__(self, schema: type[BaseModel]) -> None:
        self._schema = schema

    async def read(self, document: Document, *, provisional: bool = False) -> Reading:
        return self.peek(document)

    def peek(self, document: Document) -> Reading:
        return read(document, self._schema)

    async def choose_next(self, document: Document, paging: Any) -> str | None:
        return paging.next_url  # type: ignore[no-any-return]

    async def teach(self, examples: list[tuple[Document, list[dict[str, Any]]]]) -> None:
        raise NotImplementedError

    async def close(self) -> None:
        pass


def build_ladder(
    schema: type[BaseModel],
    settings: Mapping[str, Any],
    *,
    store: SiteStore,
    overrides: Overrides,
    ledger: Ledger,
    count: Callable[[str, float], None],
    event: Callable[[str, str, str], None],
) -> Ladder:
    read_options(settings)
    return Ladder(schema)
