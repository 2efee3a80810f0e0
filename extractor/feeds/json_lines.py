"""JSON Lines: every value exactly as it was extracted, always in UTF-8."""

from __future__ import annotations

from typing import Any

from orjson import OPT_APPEND_NEWLINE

from extractor.feeds.base import Exporter
from extractor.feeds.columns import Columns
from extractor.feeds.values import to_json


class JsonLinesExporter(Exporter):
    """One item a line."""

    _chosen: Columns | None = None

    def start_exporting(self) -> None:
        self.end_torn_line(b"\n")

    def export_item(self, item: Any) -> None:
        values = self.as_dict(item)
        if self.fields_to_export is not None:
            chosen = self._chosen = self._chosen or self.columns(values)
            values = dict(zip(chosen.titles, chosen.values(values), strict=True))
        self.file.write(to_json(values, OPT_APPEND_NEWLINE))
