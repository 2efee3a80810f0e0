"""What the exporters share: the crawl's schema, and a look at the file that a run appends to."""

from __future__ import annotations

import bz2
import gzip
import logging
import lzma
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, Self

from itemadapter import ItemAdapter
from pydantic import BaseModel
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter
from scrapy.extensions.postprocessing import PostProcessingManager

from extractor.feeds.columns import Columns
from extractor.schemas.fields import describe_output, is_model

logger = logging.getLogger(__name__)

_OPENERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}


class Exporter(BaseItemExporter):
    """An exporter that knows the schema. Under a spider that has none, the first item's fields stand in for it."""

    def __init__(self, file: IO[bytes], *, schema: type[BaseModel] | None = None, **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self.file = file
        self.schema = schema
        self._warned: set[str] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **options: Any) -> Self:
        schema = getattr(crawler.spider, "schema", None)
        return cls(file, schema=schema if is_model(schema) else None, **options)

    def as_dict(self, item: Any) -> dict[str, Any]:
        """Our own items are dicts already; another spider's may be of any of Scrapy's item types."""
        return item if isinstance(item, dict) else ItemAdapter(item).asdict()

    def columns(self, first_item: dict[str, Any], *, flat: bool = True) -> Columns:
        fields = describe_output(self.schema) if self.schema else None
        return Columns.build(fields, first_item, self.fields_to_export, flat=flat)

    def warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            logger.warning("%s", message)

    def earlier_start(self) -> bytes:
        """The first bytes that earlier runs wrote to this feed, unzipped; empty if it is new."""
        path = self._appended_path()
        if path is None:
            return b""
        with path.open("rb") as raw:
            start = raw.read(1 << 16)
        opener = next((opener for magic, opener in _OPENERS.items() if start.startswith(magic)), None)
        if opener is None:
            return start
        try:
            with opener(path) as unzipped:
                return bytes(unzipped.readline(1 << 16))
        except (EOFError, OSError, lzma.LZMAError, zlib.error):
            return b""

    def end_torn_line(self, newline: bytes) -> None:
        """A killed run may have left half a line, which must not spoil this run's first."""
        path = self._appended_path()
        if path and not isinstance(self.file, PostProcessingManager):
            with path.open("rb") as earlier:
                earlier.seek(-1, os.SEEK_END)
                if earlier.read(1) != b"\n":
                    self.file.write(newline)

    def _appended_path(self) -> Path | None:
        file: object = self.file
        raw = file.file if isinstance(file, PostProcessingManager) else file
        name = getattr(raw, "name", None)
        if "a" not in str(getattr(raw, "mode", "")) or not isinstance(name, str):
            return None
        path = Path(name)
        return path if path.is_file() and path.stat().st_size else None
